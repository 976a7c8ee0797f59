"""Questions answered in plain Python, which starts in a tenth of the time that compiled code does.

A small space gets its whole table. In a large one, the first layers still settle short questions,
since the search goes from both ends and meets in the middle (Pohl, "Bi-directional search", 1971).
So 12 moves on the Square-1 take 2 times 19,400 boards. With distinct pieces and one mode, the table
back from the target is the one from the start relabelled, and only that one has to grow.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import partial
from itertools import groupby, islice

from shortlex._engines.interface import Bulk, Engine, Known, Listing, Request
from shortlex._model.moves import Word
from shortlex._model.pieces import Board
from shortlex._model.question import Question
from shortlex._runtime.run import Run
from shortlex._tables.small import BYTE_CELLS, SmallTable, relabelled
from shortlex._tables.space import COMPILED_START, PLAIN_QUESTION, Space

_BLIND_WORDS = 50_000
# With conditions, compiled code must first list the shapes and find their group. On the Square-1
# that takes 3 s, so plain Python may go on for this many times its usual work.
_SHAPES_START = 32
_FEW_QUESTIONS = 16  # more repay the whole of a small table


class _Meeting:
    """One question's two tables: ahead from its start, and back from its target if it has one.

    Later questions share the table of one end, whose colours are renamed in the order in which they
    stand. Unless the search is `two_sided`, the other table stays at its root.
    """

    def __init__(self, space: Space, question: Question, two_sided: bool) -> None:
        puzzle = self._puzzle = space.puzzle
        relabels = question.distinct and puzzle.move_table.has_one_mode
        to_solved = question.target == puzzle.pieces.solved and not relabels
        self._question = question = question.renamed(by_start=not to_solved)
        start, self._target = bytes(question.start), bytes(question.target or ())
        own, mode_of = partial(SmallTable, puzzle), question.mode_of
        self._ahead = self._back = (own if to_solved else space.table)(start, mode_of)
        if not (relabels and two_sided):
            self._back = (space.table if to_solved else own)(self._target, mode_of, True)
        ends = (self._back, self._ahead) if to_solved else (self._ahead, self._back)
        self.growing = list(dict.fromkeys(ends if two_sided and self._target else ends[:1]))

    @property
    def depth(self) -> int:
        """The longest word that the tables can find."""
        return self._ahead.depth + self._back.depth

    @property
    def smaller(self) -> SmallTable:
        """The table to grow next."""
        return min(self.growing, key=lambda table: len(table.words))

    def ways(self, least: int) -> Iterator[tuple[bytes, str, str]]:
        """Each board where the tables meet, with the words to it and from it, the answer first.

        It is known that no word has fewer than `least` moves.
        """
        ahead, back, target = self._ahead, self._back, self._target
        if back is ahead:
            return ahead.halves(target, least)
        far = islice(ahead.words, sum(ahead.counts[: max(0, least - back.depth)]), None)
        if not target:
            return ((board, ahead.words[board], "") for board in filter(self._question.is_met, far))
        met = filter(back.words.__contains__, far) if back.depth else {target} & ahead.words.keys()
        return ((board, ahead.words[board], back.way_back(board)) for board in met)

    def paths(self, length: int, run: Run) -> Listing:
        """All the shortest words, which have this length."""
        from shortlex._tables.paths import ShortestPaths

        ahead, back, target = self._ahead, self._back, self._target

        def left(board: Board) -> int | None:
            return back.distance(relabelled(bytes(board), target) if back is ahead else board)

        _, nearest = next(groupby(self.ways(length), key=lambda way: len(way[1])))
        middle = (tuple(board) for board, _, _ in nearest)
        return ShortestPaths(
            self._puzzle, self._question.mode_of, middle, run, ahead.distance, left
        )


class PlainEngine(Engine):
    """Breadth-first search in a dict."""

    _outrun = False  # a question has gone on to compiled code, whose start is now paid for
    _ranked: Bulk | None = None

    def search(self, request: Request, known: Known, run: Run) -> Iterator[Known]:
        """A small space is searched to the end, which tells `unreachable` from `too far`."""
        size, has_shapes = self._small_size(request), self.puzzle.rules is not None
        if size is not None:
            self.space.say(run, f"using a table in plain Python: there are at most {size:,} boards")
        elif has_shapes:
            self.space.say(run, "searching in plain Python, board by board")
        elif self._outrun or self.puzzle.cells > BYTE_CELLS:
            return
        else:
            request.check_reachable(run)
            self.space.say(run, "trying a short search in plain Python, which needs no start-up")
        few = self.space.asked + request.expected <= _FEW_QUESTIONS
        meeting = request.states[self] = _Meeting(self.space, request.question, size is None or few)
        times = self._times(request, len(meeting.growing))
        has_many = times > len(meeting.growing)  # so many parts that even a scan may cost too much
        if size is None and has_many and self._gives_up(request, meeting, times, run):
            return
        while (way := next(meeting.ways(known.lower_bound), None)) is None:
            if any(table.complete for table in meeting.growing):
                raise request.unreachable()
            yield (known := Known(meeting.depth + 1))
            if meeting.depth >= known.lower_bound:  # another part has added a layer
                continue
            if size is None and self._gives_up(request, meeting, times, run):
                self._outrun = not has_many and run.fits(0, compiled=True)
                return
            if run.memory is not None and not run.fits(meeting.smaller.next_bytes):
                self.space.forget()
            meeting.smaller.grow(run)
        yield Known.answer(tuple(map(ord, way[1] + way[2])))

    def _times(self, request: Request, tables: int) -> float:
        """How many times over a query does the work of one table, for its parts and their ends."""
        if request.question.distinct and self.puzzle.move_table.has_one_mode:
            return max(1, request.parts / len(self.puzzle.in_play))  # they only scan a shared one
        return request.parts * tables / (_SHAPES_START if self.puzzle.rules else 1)

    def _gives_up(self, request: Request, meeting: _Meeting, times: float, run: Run) -> bool:
        """Whether to leave it to the next engines, which need the start's mode in the table."""
        if meeting.smaller.is_cheap(run, times):
            return False
        request.check_reachable(run)
        return self.space.covers(request.part.start)

    def words(self, request: Request, length: int, run: Run) -> Listing | None:
        """The words, where this engine's own search has gone far enough."""
        meeting = request.states.get(self)
        return meeting.paths(length, run) if meeting and length <= meeting.depth else None

    def longer_words(self, request: Request, length: int, run: Run) -> Iterator[Word] | None:
        """Through a table round the goal, if it is small or leaves few words to try blindly."""
        if self.puzzle.cells > BYTE_CELLS:
            return None
        from shortlex._tables.paths import words_of_length

        question, small = request.question.renamed(), self._small_size(request) is not None
        is_last = not self.space.covers(request.part.start)  # no other engine could go on

        def wanted(table: SmallTable) -> bool:
            return table.depth < length and (small or is_last or table.is_cheap(run, request.parts))

        if question.target is not None:
            table = self.space.table(bytes(question.target), question.mode_of, backward=True)
        else:
            ahead = self.space.table(bytes(question.start), question.mode_of).grow_while(
                wanted, run
            )
            if not ahead.complete and ahead.depth < length:
                return None
            first, *others = filter(question.is_met, ahead.words)
            table = SmallTable(self.puzzle, first, question.mode_of, backward=True)
            table.add_roots(others)
        table.grow_while(wanted, run)
        blind = 0 if table.complete else max(0, length - table.depth)
        many = request.parts * len(self.puzzle.in_play) ** blind > _BLIND_WORDS
        if many and run.fits(0, compiled=True):
            return None
        beyond = None if table.complete else table.depth + 1

        def bound(board: Board) -> int | None:
            return beyond if (distance := table.distance(board)) is None else distance

        return words_of_length(self.puzzle, question, length, bound, run)

    def bulk(self, modes: Collection[int], expected: int, run: Run) -> Bulk | None:
        """The one small table, as an array by Cantor rank."""
        pays = self.space.is_ranked and expected * PLAIN_QUESTION > COMPILED_START
        if self._ranked is None and pays:
            table = self.space.lane_table(run)
            if table and run.fits(0, compiled=True):
                from shortlex._tables.ranked import RankedTable

                self._ranked = RankedTable(table)
        return self._ranked

    def _small_size(self, request: Request) -> int | None:
        """The size of the whole table that answers the question, where one is worth having."""
        question = request.question
        if question.distinct:
            return self.space.small
        size = self.space.small_size(question.start)
        if size is None or self.puzzle.pieces.solved in (question.start, question.target):
            return size
        work = min(request.expected, size) * size * len(self.puzzle.in_play)  # a table a start
        return size if work <= 4 * self.space.small_work else None
