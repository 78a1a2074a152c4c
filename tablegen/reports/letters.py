"""The compact letter display: two methods share a letter unless they differ significantly."""

from collections.abc import Iterable
from string import ascii_letters


def letters(size: int, differing: Iterable[tuple[int, int]]) -> list[str]:
    """The letters of `size` methods, numbered from the best, given the pairs that differ.

    Each letter is a group, grown as far as it goes, in which no two differ. Groups are added until
    every other pair is in one. Sets of methods are the bits of an integer.
    """
    alike = [(1 << size) - 1] * size
    for i, j in differing:
        alike[i] &= ~(1 << j)
        alike[j] &= ~(1 << i)
    unshared = alike.copy()
    groups: list[list[int]] = [[] for _ in range(size)]
    count = 0
    for first in range(size):
        while unshared[first]:
            others = unshared[first] & ~(1 << first)
            second = _lowest(others) if others else first
            members, group = {first, second}, 1 << first | 1 << second
            room = alike[first] & alike[second] & ~group
            while room:
                members.add(next_ := _lowest(room))
                group |= 1 << next_
                room &= alike[next_] & ~group
            for member in members:
                unshared[member] &= ~group
                groups[member].append(count)
            count += 1
    if count > len(ascii_letters):
        return [",".join(str(number + 1) for number in own) for own in groups]
    return ["".join(ascii_letters[number] for number in own) for own in groups]


def _lowest(bits: int) -> int:
    return (bits & -bits).bit_length() - 1
