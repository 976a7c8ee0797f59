"""Questions answered from a complete table: one that is stored, or that the questions pay for.

The table has, for every board, the lowest move that gets closer to the goal. Following those moves
spells the shortlex word, with no search. It is what cubers call God's algorithm.

table     a table in the cache, its price, and one question's way through it
distinct  the tables for distinct pieces
walk      many questions' ways through those, compiled
coloured  the tables for repeated colours
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property

from shortlex._engines.interface import Bulk, Engine, Known, Listing, Request
from shortlex._model.errors import InputError, LimitError
from shortlex._model.hints import TYPE_CHECKING
from shortlex._model.moves import Word
from shortlex._runtime.run import Run
from shortlex._tables.small import BYTE_CELLS
from shortlex._tables.space import COMPILED_START, PLAIN_QUESTION, PLAIN_STEP

if TYPE_CHECKING:
    from shortlex._engines.complete.coloured import ColouredTables
    from shortlex._engines.complete.distinct import ChainTables
    from shortlex._engines.complete.table import Route
    from shortlex._runtime.store import StoredTable

_PLAIN_WALKS = 600  # an estimate: so many in plain Python take as long as loading compiled code


class CompleteEngine(Engine):
    """It declines a question unless it has a table for it, or builds one."""

    def search(self, request: Request, known: Known, run: Run) -> Iterator[Known]:
        """The word, if there is a table."""
        try:
            if route := self._route(request, run):
                if (word := route.word()) is None:
                    raise request.unreachable()
                yield Known.answer(word)
        except LimitError:  # with no room to build a damaged table again, the next engine goes on
            if not run.may_go_on():
                raise

    def words(self, request: Request, length: int, run: Run) -> Listing | None:
        """The words, if there is a table."""
        return route.paths() if (route := self._route(request, run)) else None

    def longer_words(self, request: Request, length: int, run: Run) -> Iterator[Word] | None:
        """The words, if there is a table to the goal."""
        if (route := self._route(request, run)) is None or route.from_root:
            return None
        from shortlex._tables.paths import words_of_length

        return words_of_length(self.puzzle, route.question, length, route.distance, run)

    def bulk(self, modes: Collection[int], expected: int, run: Run) -> Bulk | None:
        """The compiled walk, unless the tables are ready and the questions are few."""
        tables = None if self.space.is_ranked else self._paying(modes, expected, run)
        if not tables or (expected < _PLAIN_WALKS and all(tables[m].is_ready() for m in modes)):
            return None
        return tables.walker(modes, run)

    def build(self, run: Run) -> StoredTable:
        """Build and store the table for the solved board, or check the stored one."""
        pieces, chain = self.puzzle.pieces, self.space.reach.chain
        if self._distinct:
            return self._distinct[pieces.mode_of(pieces.solved)].verified(run)
        if self.puzzle.rules:
            raise LimitError("a puzzle whose moves have conditions has no complete table")
        if not pieces.distinct:
            return self.coloured.build(run)
        if chain and (chain.order == 1 or not chain.reversible):
            raise InputError("a complete table needs moves that change the board and can be undone")
        raise LimitError("this puzzle has far too many boards for a complete table")

    @cached_property
    def coloured(self) -> ColouredTables:
        """The tables for repeated colours."""
        from shortlex._engines.complete.coloured import ColouredTables

        return ColouredTables(self.space)

    @cached_property
    def _distinct(self) -> ChainTables | None:
        from shortlex._tables.dense.layout import MAX_NUMBERS

        chain = self.space.reach.chain if self.puzzle.pieces.distinct else None
        if chain is None or not chain.reversible or not 1 < chain.order < MAX_NUMBERS:
            return None
        from shortlex._engines.complete.distinct import ChainTables

        return ChainTables(self.puzzle, chain.tidied())

    def _route(self, request: Request, run: Run) -> Route | None:
        """Where plain Python can list all the boards, that is left to the next engine."""
        space, question, mode_of = self.space, request.question, self.puzzle.pieces.mode_of
        if question.target is None or mode_of.shapes:  # no numbering has the boards of all shapes
            return None
        if not question.distinct:
            if self.puzzle.cells > BYTE_CELLS or space.small_size(question.target) is not None:
                return None
            return self.coloured.route(request, run)
        if space.has_one_table or question.mode_of != mode_of:
            return None
        tables = self._paying([mode_of(question.target)], request.expected, run)
        is_many = space.asked + request.expected > _PLAIN_WALKS
        return tables.route(question, is_many, run) if tables else None

    def _paying(self, modes: Collection[int], expected: int, run: Run) -> ChainTables | None:
        """The tables for targets in these modes, if they are stored, or pay and fit."""
        space, moves = self.space, self.puzzle.move_table
        questions, listing = space.asked + expected - 1, 0
        if space.small is not None:  # plain Python would list the boards once for each mode
            listing = min(questions, moves.modes) * space.small * moves.moves * PLAIN_STEP
            if questions * PLAIN_QUESTION + listing < COMPILED_START:
                return None
        if not (tables := self._distinct) or not all(mode in tables for mode in modes):
            return None
        from shortlex._engines.complete.table import pay

        return (
            tables
            if pay([tables[mode] for mode in modes], questions, space, run, listing)
            else None
        )
