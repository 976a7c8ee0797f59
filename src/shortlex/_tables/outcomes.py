"""What engines hand back to the solver."""

from __future__ import annotations

from collections.abc import Callable, Generator

from shortlex._model.board_text import PublicBoard
from shortlex._model.hints import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

UNREACHABLE, NONE, UNKNOWN = -1, -2, -3  # in place of a length
OK, UNPROVED = "ok", "unproved"  # the statuses of a word: the shortest, or perhaps not
STATUS_NAMES = {UNREACHABLE: "unreachable", NONE: "none", UNKNOWN: "unknown"}


class Layers(NamedTuple):
    """A census so far. `least(n)` gives the n least boards of its last layer, as rows in order.

    A search holds only its latest layers, so `least` serves only until the search goes on.
    """

    counts: list[int]
    complete: bool
    least: Callable[[int], Any]


Counting = Generator[Layers, None, None]  # after each layer, from distance 0 on


class Census(NamedTuple):
    """The number of boards at each distance from the solved board."""

    counts: tuple[int, ...]
    complete: bool  # false where `max_length` cut it short
    farthest: tuple[PublicBoard, ...]  # the least boards of the last layer

    @property
    def total(self) -> int:
        """How many boards were counted."""
        return sum(self.counts)

    @property
    def diameter(self) -> int | None:
        """God's number; None where the census was cut short."""
        return len(self.counts) - 1 if self.complete else None

    @property
    def mean(self) -> float:
        """The mean distance of the boards counted."""
        return sum(distance * count for distance, count in enumerate(self.counts)) / self.total


class Words(NamedTuple):
    """The answers to many questions. Row k's word is `moves[k, :lengths[k]]`."""

    moves: NDArray[np.uint8] | NDArray[np.uint16]  # uint16 only with over 256 moves in play
    lengths: NDArray[np.int32]  # or UNREACHABLE, NONE, UNKNOWN
