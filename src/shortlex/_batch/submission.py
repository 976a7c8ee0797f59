"""Replaying a contest's submission on its questions, as strictly as the contest does."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from shortlex._batch.columns import find_header
from shortlex._batch.spreadsheet import Sheet
from shortlex._formats.kaggle import PuzzleInfo, read_submission
from shortlex._model.errors import InputError, counted, quoted
from shortlex._model.given import in_play
from shortlex._model.moves import Move
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Query, Terms
from shortlex._runtime.reading import at, naming, read_text
from shortlex._tables.replay import played


class Replay(NamedTuple):
    """How one question fared. The fields are the keys of `--json`."""

    id: str
    status: Literal["ok", "unsolved", "illegal", "missing"]
    length: int | None = None
    reason: str | None = None


class Earlier:
    """A submission to improve on. `unasked` holds the ids that no question has had yet."""

    def __init__(self, path: str, note: Callable[[str], None]) -> None:
        self._words, self._note = read_submission(path), note
        self.unasked = set(self._words)

    def given(self, key: str, puzzle: Puzzle, query: Query) -> Query:
        """The query with its row's word, if it has one that answers it."""
        self.unasked.discard(key)
        replay = _replay(key, puzzle, query, self._words.get(key))
        if replay.status == "ok":
            word = in_play(puzzle, " ".join(self._words[key]))
            return query._replace(terms=query.terms._replace(given=word))
        if replay.reason:
            self._note(f"shortlex: the earlier word for {key} is not used: {replay.reason}")
        return query


def replays(puzzles: Puzzle | PuzzleInfo, questions: str, submission: str) -> list[Replay]:
    """One for each row of the file of questions."""
    words = read_submission(submission)
    with naming(questions):
        found = [_replay(*asked, words.get(asked[0])) for asked in _questions(puzzles, questions)]
    if strange := words.keys() - {replay.id for replay in found}:
        with naming(submission):
            raise InputError(f"no question has the id {quoted(min(strange))}")
    return found


def _questions(puzzles: Puzzle | PuzzleInfo, path: str) -> Iterator[tuple[str, Puzzle, Query]]:
    data = read_text(path).encode()
    if (header := find_header(data, {})) is None:
        raise InputError("expected a CSV of questions, with an 'id' and an 'initial_state' column")
    sheet = Sheet(puzzles, header, data, enumerate(data.splitlines(keepends=True), 1))
    for row in sheet.rows:
        with at(row.line):
            if not sheet.is_idle(row) and (asked := sheet.question(row, Terms())):
                yield sheet.id_of(row), *asked


def _replay(key: str, puzzle: Puzzle, query: Query, names: Sequence[str] | None) -> Replay:
    if names is None:
        return Replay(key, "missing")
    pieces, actions = puzzle.pieces, dict([*puzzle.in_play, *puzzle.definition.extras])
    numbers = {name: number for number, name in enumerate(actions)}
    word = tuple(numbers[name] for name in takewhile(numbers.__contains__, names))
    table = puzzle.move_table.of_moves(list(map(Move._make, actions.items())))
    made, board = played(table, query.start, pieces.mode_of(query.start), word)
    if made < len(names):
        reason = f"move {made + 1:,} cannot be {quoted(names[made])}"
        return Replay(key, "illegal", len(names), reason)
    wrong = min(
        sum(colour not in pieces.accepted(code) for colour, code in zip(board, goal, strict=True))
        for goal in (puzzle.goals if query.target is None else [query.target])
    )
    if wrong > query.terms.wrong:
        reason = f"it leaves {counted(wrong, 'cell')} wrong, and may leave {query.terms.wrong}"
        return Replay(key, "unsolved", len(names), reason)
    return Replay(key, "ok", len(names))
