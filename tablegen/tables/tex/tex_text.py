"""The model's text in LaTeX, with no package and in any font encoding."""

import re
import unicodedata
from functools import cache, lru_cache

from tablegen.tables.model import Math, Raw, Strong, Superscript, Text
from tablegen.tables.shells import snippet
from tablegen.tables.text import is_interval, one_line, split_words

STAND_IN = r"\standin{"


def _spelled(letter: str, tex: str) -> str:
    """Tell PDF readers which character this is, where the font does not."""
    return rf"\spelled{{{letter.encode('utf-16-be').hex()}}}{{{tex}}}"


def _from_t1(letter: str, tex: str) -> str:
    return _spelled(letter, f"{STAND_IN}{tex}}}")


def _pairs(listed: str) -> dict[str, str]:
    return {item[0]: item[1:] for item in listed.split()}


_MATH = _pairs(
    r"""α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta
    ι\iota κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ϖ\varpi ρ\rho ϱ\varrho σ\sigma ς\varsigma
    τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta ∆\Delta Θ\Theta Λ\Lambda
    Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega Α\mathrm{A} Β\mathrm{B} Ε\mathrm{E}
    Ζ\mathrm{Z} Η\mathrm{H} Ι\mathrm{I} Κ\mathrm{K} Μ\mathrm{M} Ν\mathrm{N} Ο\mathrm{O}
    Ρ\mathrm{P} Τ\mathrm{T} Χ\mathrm{X} ≤\le ≥\ge ≠\ne ≈\approx ∼\sim ≡\equiv ±\pm ∓\mp ×\times
    ÷\div −- ·\cdot ⋅\cdot •\bullet ∞\infty √\surd ✓\surd ∗* ★\star ⋆\star °^\circ ∘\circ ′'
    →\rightarrow ←\leftarrow ↑\uparrow ↓\downarrow ↔\leftrightarrow ⇒\Rightarrow ∈\in ∩\cap ∪\cup
    ∂\partial ∇\nabla ∑\Sigma ∅\emptyset ℓ\ell ¬\neg ∧\wedge ∨\vee ⊕\oplus ⊗\otimes ≪\ll ≫\gg
    †\dagger ‡\ddagger §\mathsection ¶\mathparagraph ▲\bigtriangleup △\bigtriangleup
    ▼\bigtriangledown ▽\bigtriangledown ⟨\langle ⟩\rangle ‖\| << >> || \\backslash {\{ }\}"""
)
_TEXT = {
    **{c: f"${tex}$" for c, tex in _MATH.items()},
    **_pairs(
        r"""&\& %\% #\# ${\char36} [{[} ]{]} *{*} –-- —--- ‐- ‑- ‘{`} ’{'} “{``} ”{''}
        …\ldots{} ß\ss{} æ\ae{} Æ\AE{} œ\oe{} Œ\OE{} ø\o{} Ø\O{} ı\i{} ¡{!`} ¿{?`} ⁄/"""
    ),
    # The default text font has none of these as a character of its own.
    **{c: rf"\texttt{{\char{ord(c)}}}" for c in '_~^"'},
    "`": _spelled("`", r"\`{}"),
    **{
        c: _from_t1(c, tex)
        for c, tex in _pairs(
            r"""þ\th Þ\TH ð\dh Ð\DH đ\dj Đ\DJ ŋ\ng Ŋ\NG «\guillemotleft »\guillemotright
            „\quotedblbase ‚\quotesinglbase ‹\guilsinglleft ›\guilsinglright
            £\textsterling €\texteuro ¥\textyen ¢\textcent ©\textcopyright ®\textregistered
            ™\texttrademark ‰\textperthousand"""
        ).items()
    },
    **{c: _spelled(c, tex) for c, tex in _pairs(r"ł\l Ł\L").items()},
    "\u00a0": "~",
    "\u2009": r"\,",
    "\u202f": r"\,",
    **dict.fromkeys("\u00ad\u200b\ufeff\ufe0f", ""),
}
_ACCENTS = _pairs(
    "\u0300` \u0301' \u0302^ \u0303~ \u0304= \u0306u \u0307. \u0308\" \u030ar \u030bH \u030cv "
    "\u0323d \u0326textcommabelow \u0327c \u0328k \u0331b"
)
_MATH_ACCENTS = _pairs("\u0300grave \u0301acute \u0302hat \u0303tilde \u0304bar \u0308ddot")
LUALATEX = (
    "LuaLaTeX: the command is lualatex, and it needs a font for that script "
    "(on Debian or Ubuntu, texlive-luatex with fonts-dejavu-core or fonts-noto)"
)
UNBROKEN = 10**6
_LETTER = re.compile(r".[\u0300-\u036f]*")
_ORDINARY = re.compile(r"[A-Za-z0-9 .:;()/+=?!@]*")
# Words that run from right to left must share one group, or they would stand in reverse order.
_LEFTWARD_PHRASE = re.compile(r"\{TRT\}\{[^{}]*(\} \\anyscript\{\d+\}\{\w+\}\{TRT\}\{[^{}]*)+")
_NEXT_WORD = re.compile(r"\} \\anyscript\{\d+\}\{\w+\}\{TRT\}\{")
_SHAPED = {"ARABIC": "arab", "HEBREW": "hebr", "DEVANAGARI": "dev2", "THAI": "thai"}
_FOREIGN = re.compile(r"\\anyscript\{(\d+)\}")


@lru_cache(maxsize=4096)
def inline(text: Text, longest: int | None = 20) -> str:
    """`text` in LaTeX. A word of more than `longest` letters may break; None is for one line."""
    match text:
        case str():
            words = split_words(unicodedata.normalize("NFC", text))
            written = " ".join(_kept(word, longest) for word in words)
            return _LEFTWARD_PHRASE.sub(lambda m: _NEXT_WORD.sub(" ", m[0]), written)
        case Math():
            return f"${text.tex}$"
        case Raw():
            return f"{{{one_line(text.text)}}}"
        case Strong(boxed=True):
            # The frame takes no room, so the column stays in line.
            framed = rf"\smash{{\fbox{{{inline(text.text, None)}}}}}"
            return rf"{{\fboxsep=1.3pt\kern-1.7pt{framed}\kern-1.7pt}}"
        case Strong():
            return rf"\textbf{{{inline(text.text, longest)}}}"
        case Superscript():
            return rf"\textsuperscript{{{inline(text.text, None)}}}"
    return _joined([inline(part, longest) for part in text])


def definitions(source: str) -> str:
    """Those of our own commands that `source` uses."""
    used = (name for name in ("spelled", "standin", "anyscript") if f"\\{name}{{" in source)
    return "".join(snippet(f"{name}.tex") for name in used)


def portable(source: str) -> str:
    """`source` without our own commands."""
    source = source.replace(STAND_IN, r"{\fontencoding{T1}\fontfamily{lmr}\selectfont")
    return re.sub(r"\\spelled\{\w+\}|\\anyscript\{\d+\}\{\w+\}\{\w+\}", "", source)


def beyond_pdflatex(source: str) -> str | None:
    """Name the first character in LaTeX of our making that only LuaLaTeX can set."""
    if not (found := _FOREIGN.search(source)):
        return None
    character = chr(int(found[1]))
    return f"{character} (U+{ord(character):04X}, {unicodedata.name(character, 'unnamed')})"


def _kept(word: str, longest: int | None) -> str:
    if longest is None:
        return _word(word, False)
    if is_interval(word):
        return rf"\mbox{{{_word(word, False)}}}"
    return _word(word, len(word) > longest)


def _word(word: str, breakable: bool) -> str:
    if not breakable and _ORDINARY.fullmatch(word):
        return word
    parts = []
    run = ""  # of a script that needs a font of its own, kept whole so that its letters join
    for letter in _LETTER.findall(word):
        written = _letter(letter)
        if written is None:
            run += letter
            if not (breakable and len(run) >= 4):
                continue
        if run:
            parts.append(_foreign(run))
            run = ""
        if written is not None:
            parts.append(written)
    if run:
        parts.append(_foreign(run))
    if breakable:
        joints = {_letter(c) for c in "_-/.,:;=+"}
        parts[:-1] = [rf"{p}\penalty{50 if p in joints else 900}{{}}" for p in parts[:-1]]
    return _joined(parts)


def _joined(parts: list[str]) -> str:
    """With no ligature across a joint."""
    parts = [part for part in parts if part]
    return "".join(
        part + "{}" * (part[-1] == after[:1] and part[-1] in "-',")
        for part, after in zip(parts, [*parts[1:], ""], strict=False)
    )


def _foreign(run: str) -> str:
    leftwards = unicodedata.bidirectional(run[0]) in ("R", "AL")
    script = _SHAPED.get(unicodedata.name(run[0], "?").split()[0], "dflt")
    return rf"\anyscript{{{ord(run[0])}}}{{{script}}}{{{'TRT' if leftwards else 'TLT'}}}{{{run}}}"


@cache
def _letter(letter: str) -> str | None:
    """One character with its accents, or None if pdflatex has no way to set it."""
    if letter in _TEXT or letter.isascii():
        return _TEXT.get(letter, letter)
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if marks and base.isascii() and base.isalpha() and set(marks) <= set(_ACCENTS):
        written = r"\i" if base == "i" and unicodedata.combining(marks[0]) == 230 else base
        for mark in marks:
            written = rf"\{_ACCENTS[mark]}{{{written}}}"
        return _from_t1(letter, written) if "\u0328" in marks else written
    if marks and base in _MATH and set(marks) <= set(_MATH_ACCENTS):
        accents = "".join(rf"\{_MATH_ACCENTS[mark]}{{" for mark in marks)
        return f"${accents}{_MATH[base]}{'}' * len(marks)}$"
    # Raised and lowered digits, fractions, ligatures and odd spaces have simpler spellings.
    simpler = unicodedata.normalize("NFKC", letter)
    parts = [_letter(c) for c in simpler] if simpler != letter else [None]
    if None in parts:
        return None
    written = "".join(filter(None, parts))
    shift = {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(letter[0]).split(" ")[0])
    return rf"${shift}{{\mbox{{{written}}}}}$" if shift else written
