"""Text that `print` can write, whatever the encoding of standard output."""

import sys
import unicodedata

_PLAIN = {
    **dict.fromkeys("−–—‑", "-"),
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≈": "~",
    "±": "+/-",
    "×": "x",
    "·": ".",
    "∞": "inf",
    "↑": "^",
    "↓": "v",
    "→": "->",
    "√": "sqrt",
    "†": "+",
    "‡": "++",
    "⁻": "^-",
    "²": "^2",
    "‘": "'",
    "’": "'",
    "“": '"',
    "”": '"',
}


def for_console(text: str) -> str:
    """Spell out the characters that standard output lacks, as `alpha <= 0.05` in Windows-1252."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    lacking = (each for each in set(text) if not each.encode(encoding, "ignore"))
    return text.translate({ord(each): _spelled(each) for each in lacking})


def _spelled(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    kind, _, letter = unicodedata.name(character, "").partition(" LETTER ")
    if kind.startswith("GREEK") and letter.isalpha():
        return letter.lower() if "SMALL" in kind else letter.title()
    bare = unicodedata.normalize("NFKD", character).encode("ascii", "ignore")
    return (bare or character.encode("ascii", "backslashreplace")).decode()
