"""How much room text takes in Computer Modern, in ems, erring on the wide side.

The widths are those of the 8 pt design, which is wider than the larger ones and than Times.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate

from tablegen.tables.model import Math, Raw, Strong, Superscript, Text
from tablegen.tables.text import is_interval, split_words, terminal_width

_WIDTHS = {
    character: width
    for width, characters in {
        0.30: "il.,:;!'|[]‘’",
        0.36: " fj-\u00a0",
        0.43: "Irst()",
        0.48: "cez",
        0.532: '0123456789ago/*$?\\{}_~^"`–',
        0.60: "Jbdhknpquvxy",
        0.70: "FLSZ",
        0.78: "BCEPRTw",
        0.84: "ADGHKNOQUVXY+=<>&@−±×≤≥",
        0.98: "Mm%#",
    }.items()
    for character in characters
}
_WIDEST = 1.1
_BOLD = 1.17
_SPACE = 0.41  # in bold


@lru_cache(maxsize=4096)
def words(text: Text) -> tuple[float, ...]:
    """The widths of the stretches between the spaces at which a line may break."""
    match text:
        case str():
            return tuple(map(_width, split_words(text)))
        case Math():
            # TeX spaces a formula by its signs, and its italic letters are wider than in text.
            signs = len(re.findall(r"[-+=<>≤≥−×±,√]|\w \w", text.plain))
            letters = sum(map(str.isalpha, text.plain))
            return (_width(re.sub("[_ ]", "", text.plain)) + 0.6 * signs + 0.04 * letters,)
        case Raw():
            shown = re.sub(r"\\[A-Za-z]+\{|[${}^_]", "", text.text)
            return tuple(_BOLD * w for w in words(re.sub(r"\\[A-Za-z]+ ?", "M", shown)))
        case Strong():
            return tuple(w * (1 if text.boxed else _BOLD) for w in words(text.text))
        case Superscript():
            return (width(text.text),)
    joined = [0.0]
    for first, *others in map(words, text):
        joined[-1] += first
        joined += others
    return tuple(joined)


def width(text: Text) -> float:
    stretches = words(text)
    return sum(stretches) + _SPACE * (len(stretches) - 1)


def width_in_two_lines(text: Text) -> float:
    """The least room in which `text` takes two lines."""
    stretches = [each + _SPACE for each in words(text)]
    whole = sum(stretches)
    halves = (max(first, whole - first) for first in accumulate(stretches))
    return min(width(text), min(halves) - _SPACE + 1e-6)


@lru_cache(maxsize=4096)
def firm_width(text: Text) -> float:
    """The width of the widest interval in `text`, which cannot break."""
    match text:
        case str():
            return max(map(_width, filter(is_interval, split_words(text))), default=0)
        case Strong():
            return _BOLD * firm_width(text.text)
        case tuple():
            return max(map(firm_width, text), default=0)
    return 0


@lru_cache(maxsize=4096)
def lines(text: Text, room: float) -> int:
    """The number of lines that `text` takes when wrapped."""
    if width(text) <= room + 1e-6:
        return 1
    count, used = 1, 0.0
    for word in words(text):
        if used and used + word > room:
            count, used = count + 1, 0.0
        # A word longer than the line is broken, at a joint if it has one, which wastes room.
        extra, rest = divmod(word, 0.8 * room) if word > room else (0, word)
        count += int(extra)
        used += rest + _SPACE
    return count


def _width(word: str) -> float:
    if not word.isascii():
        word = unicodedata.normalize("NFKD", word)
    return sum(_WIDTHS.get(c, _WIDEST * min(terminal_width(c), 1)) for c in word)
