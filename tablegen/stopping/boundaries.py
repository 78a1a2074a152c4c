"""What the stopping tables for independent and for paired runs have in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

import numpy as np


class State(IntEnum):
    GO_ON = 0
    GIVE_UP = 1
    A_WINS = 2
    B_WINS = 3


class Outlook(NamedTuple):
    """What to expect from following a table to the letter, giving up included."""

    power: float
    looks: float  # the mean n at which it ends
    runs: float  # of each method; more than the looks where pairs agree


@dataclass(frozen=True, eq=False)
class Boundaries(ABC):
    """At look n, A wins if b ≤ b_max[n, a], and gives up if b ≥ b_quit[n, a].

    A two-sided table is the one-sided one at half the level, read for whichever method leads.
    """

    paired: ClassVar[bool]

    n_max: int
    alpha: Fraction
    two_sided: bool

    @property
    def level(self) -> Fraction:
        """The chance that is allowed to each side."""
        return self.alpha / 2 if self.two_sided else self.alpha

    @abstractmethod
    def limits(self, n: Any, a: Any) -> tuple[Any, Any]:
        """b_max and b_quit, for numbers or arrays."""

    @property
    @abstractmethod
    def true_size(self) -> float:
        """The greatest chance of ever reaching a verdict at equal rates, if nobody gives up."""

    @abstractmethod
    def outlook(self, p_a: float, p_b: float) -> Outlook:
        """The chances are of a success or, with paired runs, of winning a pair alone."""

    def states(self, n: Any, a: Any, b: Any) -> np.ndarray:
        """The `State` after n looks, for numbers or arrays."""
        turned = self.two_sided & (np.asarray(b) > a)
        a, b = np.where(turned, b, a), np.where(turned, a, b)
        b_max, b_quit = self.limits(n, a)
        return np.where(b <= b_max, State.A_WINS + turned, b >= b_quit)

    def state(self, n: int, a: int, b: int) -> State:
        return State(int(self.states(n, a, b)))
