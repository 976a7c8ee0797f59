"""Many questions at once, from lists or from NumPy arrays of labels."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence, Set, Sized
from functools import partial
from typing import TYPE_CHECKING, Any, overload

from shortlex._model.board_arrays import each_board
from shortlex._model.errors import InputError, LimitError
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Query, Terms
from shortlex._runtime.run import Run
from shortlex._solver.dispatch import Dispatcher, Outcome
from shortlex._solver.planner import Planner
from shortlex._solver.results import Answer
from shortlex._tables.outcomes import NONE, OK, STATUS_NAMES, UNKNOWN, UNPROVED, Words

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Rows = list[Board] | NDArray[np.uint8]

_TASK_ROWS = 2**15
_LISTED_A_QUESTION = 1000  # an estimate of the boards that a census lists in one question's time


class Answers(Sequence[Answer | None]):
    """One item a question: its answer, or None where `statuses` tells why there is none."""

    def __init__(
        self, codes: list[int], answer: Callable[[int], Any], unproved: Set[int] = frozenset()
    ) -> None:
        """A code is a length or a status. `answer` serves the rows with a length, and pickles."""
        self._codes, self._answer, self._unproved = codes, answer, unproved

    @property
    def lengths(self) -> list[int | None]:
        """Each answer's length."""
        return [None if code < 0 else code for code in self._codes]

    @property
    def statuses(self) -> list[str]:
        """Each is `ok`, `unproved`, `unreachable`, `none` (within `max_length`) or `unknown`."""
        names = [STATUS_NAMES.get(code, OK) for code in self._codes]
        for row in self._unproved:
            names[row] = UNPROVED
        return names

    def __len__(self) -> int:
        return len(self._codes)

    @overload
    def __getitem__(self, row: int) -> Answer | None: ...
    @overload
    def __getitem__(self, row: slice) -> list[Answer | None]: ...
    def __getitem__(self, row: int | slice) -> Answer | list[Answer | None] | None:
        if isinstance(row, slice):
            return [self[each] for each in range(len(self))[row]]
        return None if self._codes[row] < 0 else self._answer(row)

    def __repr__(self) -> str:
        return f"<Answers to {len(self):,} questions>"


def solve_many(dispatcher: Dispatcher, starts: Any, targets: Any, terms: Terms) -> Answers:
    """Every board is checked first."""
    puzzle = dispatcher.puzzle
    if starts is None and targets is None:
        raise InputError("give targets, starts or both")
    begins, ends = _read(puzzle, starts, "start"), _read(puzzle, targets, "target")
    if starts is None:
        begins = _solved_rows(puzzle, ends)
    elif targets is None:
        ends = _solved_rows(puzzle, begins)
    _check_counts(begins, ends)
    one_target = targets is not None or puzzle.goals == (puzzle.pieces.solved,)
    if one_target and (found := _as_arrays(dispatcher, begins, ends, terms)):
        return found
    queries = [
        Query(_row(begins, at), None if targets is None else _row(ends, at), terms)
        for at in range(len(ends))
    ]
    return _collected(list(dispatcher.outcomes(queries, len(queries))))


def solve_levels(
    ask: Callable[[Any, Any], tuple[Planner, Query]], starts: Any, targets: Any, time: float | None
) -> Answers:
    """Each start is a level of sliding blocks, to which `ask` gives a planner of its own."""
    listed = partial(each_board, lambda board: board)
    levels = listed(starts, "start")
    ends = [None] * len(levels) if targets is None else listed(targets, "target")
    _check_counts(levels, ends)
    asked = each_board(lambda pair: ask(*pair), zip(levels, ends, strict=True), "level")[::-1]
    taken = (asked.pop() for _ in levels)  # so that a level's tables go once it is answered
    return _collected([Dispatcher(planner, time).search(query) for planner, query in taken])


def _check_counts(starts: Sized, targets: Sized) -> None:
    if len(starts) != len(targets):
        raise InputError(f"there are {len(starts):,} starts but {len(targets):,} targets")


def _collected(outcomes: list[Outcome]) -> Answers:
    codes = [one if isinstance(one, int) else len(one) for one in outcomes]
    unproved = {at for at, one in enumerate(outcomes) if not (isinstance(one, int) or one.optimal)}
    return Answers(codes, outcomes.__getitem__, unproved)


def distances(boards: Any, planner: Planner, run: Run, max_length: int | None) -> NDArray[np.int32]:
    """From the solved board to each of these, or -1: by its layers if that is quicker."""
    import numpy as np

    from shortlex._engines.census.graph import colour_layers, distances_in

    puzzle, space, dispatcher = planner.puzzle, planner.space, Dispatcher(planner, run.timeout)
    boards = list(boards) if isinstance(boards, Iterator) else boards  # it is read twice
    rows, solved = _read(puzzle, boards, "board"), puzzle.pieces.solved
    if puzzle.rules or not puzzle.pieces.distinct:  # or else a complete table is quicker still
        size = space.reach.boards() if space.covers(solved) else 0
        if size is not None and size <= _LISTED_A_QUESTION * len(rows):
            return distances_in(colour_layers(space, run, max_length), rows)
    # A word to the solved board is as long, if moves have inverses, and a table has it at once.
    is_back = None not in puzzle.move_table.inverses and puzzle.goals == (solved,)
    starts, targets = (boards, None) if is_back else (None, boards)
    codes = np.array(solve_many(dispatcher, starts, targets, Terms(max_length))._codes, np.int32)
    if (codes == UNKNOWN).any():
        raise LimitError(f"a limit stopped the search for boards[{(codes == UNKNOWN).argmax()}]")
    return np.maximum(codes, -1)


def _as_arrays(dispatcher: Dispatcher, starts: Rows, targets: Rows, terms: Terms) -> Answers | None:
    """Arrays go to the compiled look-up as they are, which spares a Python object for each row."""
    pieces = dispatcher.puzzle.pieces
    if isinstance(targets, list) or not dispatcher.tables_serve(terms):
        return None
    import numpy as np

    modes = [0] if pieces.blank is None else np.unique((targets == pieces.blank).argmax(1)).tolist()
    if not (bulk := dispatcher.bulk(len(targets), frozenset(modes))):
        return None
    begins = np.asarray(starts, np.uint8)
    spans = [slice(first, first + _TASK_ROWS) for first in range(0, len(targets), _TASK_ROWS)]
    parts = dispatcher.planner.run().map(lambda at: bulk.look_up(begins[at], targets[at]), spans)
    moves, lengths = map(np.concatenate, zip(*parts, strict=True))
    if terms.max_length is not None:
        lengths[lengths > terms.max_length] = NONE
    found = Words(moves, lengths)
    answer = partial(_answer, dispatcher.puzzle, starts, targets, terms, found)
    return Answers(lengths.tolist(), answer)


def _answer(
    puzzle: Puzzle, starts: Rows, targets: Rows, terms: Terms, found: Words, at: int
) -> Answer:
    word = tuple(found.moves[at, : found.lengths[at]].tolist())
    return Answer(puzzle, Query(_row(starts, at), _row(targets, at), terms), word)


def _row(rows: Rows, at: int) -> Board:
    return rows[at] if isinstance(rows, list) else tuple(rows[at].tolist())


def _solved_rows(puzzle: Puzzle, like: Rows) -> Rows:
    if isinstance(like, list):
        return [puzzle.pieces.solved] * len(like)
    solved = like.copy()
    solved[:] = puzzle.pieces.solved
    return solved


def _read(puzzle: Puzzle, boards: Any, role: str) -> Rows:
    if boards is None:
        return []
    if hasattr(boards, "__array__"):
        array = _as_labels(boards)
        colours: Rows | None = puzzle.read_rows(array)
        if colours is not None:
            return colours
        boards = array.tolist()
    return each_board(partial(puzzle.read, target=role == "target"), boards, role)


def _as_labels(boards: Any) -> NDArray[Any]:
    """An array or a data frame, with bytes as text, whole floats as integers, masked as `?`."""
    import numpy as np

    given = np.asarray(boards)
    if given.dtype.kind == "S":
        given = np.char.decode(given, "utf-8", "replace")
    elif given.dtype.kind == "f" and (np.abs(given) < np.float64(2**53)).all():
        whole = given.astype(np.int64)
        given = whole if (whole == given).all() else given
    if np.ma.isMaskedArray(boards) and boards.mask.any():
        given = np.where(boards.mask, np.array(None), given)
    return given
