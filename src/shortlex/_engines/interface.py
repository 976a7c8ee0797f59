"""What the planner asks of an engine, and the one shape in which every engine answers."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property

from shortlex._model.errors import NoAnswerError
from shortlex._model.hints import TYPE_CHECKING, Any, NamedTuple, Protocol
from shortlex._model.modes import ModeReader
from shortlex._model.moves import Word
from shortlex._model.query import Part, Terms
from shortlex._model.question import pose
from shortlex._runtime.run import Run
from shortlex._tables.space import Space

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from shortlex._tables.outcomes import Words


class Request:
    """A question, which is one of so many `parts` that are searched side by side.

    `expected` questions like it are to come, itself and the other parts included.
    """

    def __init__(
        self, space: Space, part: Part, terms: Terms, expected: int = 1, parts: int = 1
    ) -> None:
        self._space, self.part, self.expected, self.parts = space, part, expected, parts
        self.question = pose(space.puzzle.pieces, part.start, part.target, terms.wrong, part.pooled)
        self.longest = terms.max_length  # no longer word is wanted
        self.states: dict[Engine, Any] = {}  # what each has kept from its search, for its listing
        self.has_word = False  # the user gave one, so no proof of reach is needed
        self.work = 0.0  # for a word without proof, in seconds of one core

    @cached_property
    def _obstacle(self) -> str | None:
        if self.has_word or self.question.wrong:
            return None
        if not self.part.pooled:
            return self._space.reach.why_unreachable(*self.part[:2])
        try:
            self._space.reach.element(self.question.start, self.question.goal, ModeReader())
        except NoAnswerError:
            return "the subgroup solves no board that the moves reach"
        return None

    def check_reachable(self, run: Run) -> None:
        """Raise if the puzzle's group shows that there is no word. Call it before a long search."""
        with run.preparing():
            if self._obstacle:
                raise self.unreachable()

    def unreachable(self) -> NoAnswerError:
        """The error for an engine that has proved that there is no word."""
        reason = self._obstacle or "no board that the moves reach is the target"
        return NoAnswerError(f"unreachable: {reason}")


class Known(NamedTuple):
    """How far a question has come."""

    lower_bound: int = 0  # no shorter word exists
    word: Word | None = None  # the best so far
    final: bool = False  # it is the shortlex word; to be as short as the bound is not enough

    @classmethod
    def answer(cls, word: Word) -> Known:
        """The end of a search."""
        return cls(len(word), word, True)


class Listing(Protocol):
    """The words of one length."""

    def words(self) -> Iterator[Word]:
        """All of them, in order."""

    def count(self) -> int:
        """How many there are."""


class Bulk(Protocol):
    """A look-up for many questions at once, which threads may share."""

    def look_up(self, starts: NDArray[np.uint8], targets: NDArray[np.uint8]) -> Words:
        """The word for each row of valid, exact colours."""


class Engine:
    """One way of answering, which keeps its tables between questions. By default it declines."""

    def __init__(self, space: Space) -> None:
        self.space, self.puzzle = space, space.puzzle

    def search(self, request: Request, known: Known, run: Run) -> Iterator[Known]:
        """Yield each advance. Return to decline or give up; raise NoAnswerError only with a proof.

        The start is not a target. The planner may leave the search at any yield.
        """
        return iter(())

    def words(self, request: Request, length: int, run: Run) -> Listing | None:
        """The shortest words, which have this length; None to decline."""
        return None

    def longer_words(self, request: Request, length: int, run: Run) -> Iterator[Word] | None:
        """The words of any length that end on the goal, in order; None to decline.

        It may leave out any that meet a board twice, or have a short run that is not shortlex.
        """
        return None

    def bulk(self, modes: Collection[int], expected: int, run: Run) -> Bulk | None:
        """A compiled look-up for targets in these modes, if so many questions pay for it."""
        return None
