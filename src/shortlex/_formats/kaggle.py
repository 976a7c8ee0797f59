"""The files of Kaggle's contests: Santa 2023's `puzzle_info.csv`, and submissions.

`puzzle_info.csv` has a row for each type of puzzle, whose moves are a Python dict of pull lists.
It has no solved boards: each question brings its own. `-name` undoes a move, and costs 1 too.
A submission has a row for each question: its id, and its moves joined by `.`.
"""

from __future__ import annotations

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Collection, Iterable

from shortlex._model.errors import InputError, quoted, suggestion
from shortlex._model.limits import MAX_FILE_BYTES
from shortlex._model.moves import Move
from shortlex._model.puzzle import Puzzle
from shortlex._runtime.reading import FileError, at, naming, read_bounded, read_file, read_text

TYPE, WILDCARDS = "puzzle_type", "num_wildcards"
SUBMISSION_COLUMNS = {"id": "moves", "initial_state_id": "path"}  # Santa's, and CayleyPy's

_TITLE_LINES = 50
_PLAIN = re.compile(r"-?\w+", re.ASCII)


class PuzzleInfo:
    """The types of puzzle in a file. Their moves are parsed when they are first asked for."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._last: tuple[tuple[str, str | None], Puzzle] | None = None
        with naming(path):
            self._rows = _keyed_rows(path, [(TYPE, "allowed_moves")])
            if not self._rows:
                raise InputError("the file holds no puzzle")

    def first(self) -> Puzzle:
        """The first type, with distinct pieces."""
        return self.puzzle(next(iter(self._rows)), None)

    def puzzle(self, name: str, solved: str | None) -> Puzzle:
        """That type with this solved board. Rows in a run get one and the same object."""
        if self._last is None or self._last[0] != (name, solved):
            if name not in self._rows:
                hint = suggestion(name, self._rows)
                raise InputError(f"{quoted(self._path, 200)} has no puzzle {quoted(name)}{hint}")
            line, text = self._rows[name]
            with naming(self._path), at(line):
                puzzle = Puzzle(_moves(text), name=name)
            labels = None if solved is None else re.findall(r"[^\s,;]+", solved)
            self._last = (name, solved), _with_inverses(puzzle, labels)
        return self._last[1]


def _moves(text: str) -> dict[str, list[int]]:
    try:
        moves = json.loads(text.replace("'", '"'))
    except (ValueError, RecursionError):
        moves = None
    if not isinstance(moves, dict):
        raise InputError("allowed_moves must be a dict of lists, as in {'l': [1, 2, 0]}")
    return moves


def _with_inverses(puzzle: Puzzle, labels: list[str] | None) -> Puzzle:
    """Each move and then its inverse. That of an involution may be typed, but is never played."""
    definition, played, extras = puzzle.definition, list[Move](), list[Move]()
    for name, action in definition.moves:
        played.append(Move(name, action))
        if not name.startswith("-") and "-" + name not in puzzle.moves:
            inverse = action.power(-1)
            (extras if inverse == action else played).append(Move("-" + name, inverse))
    if labels is not None:
        if len(labels) != puzzle.cells:
            cells = f"{quoted(puzzle.name)} has {puzzle.cells:,}"
            raise InputError(f"the goal has {len(labels):,} cells, but {cells}")
        definition = definition._replace(sets=(definition.sets[0]._replace(labels=tuple(labels)),))
    return Puzzle.of(definition._replace(moves=tuple(played), extras=tuple(extras)))


def read_submission(path: str) -> dict[str, list[str]]:
    """The names of the moves, by id."""
    with naming(path):
        rows = _keyed_rows(path, SUBMISSION_COLUMNS.items())
    return {key: moves.split(".") if moves else [] for key, (_, moves) in rows.items()}


def check_plain(texts: Iterable[str], what: str) -> None:
    """Refuse text that a submission cannot hold: its format leaves no room for a guard."""
    for text in texts:
        if not _PLAIN.fullmatch(text):
            raise InputError(
                f"{what} {quoted(text)} cannot stand in a submission, which takes only letters, "
                "digits, '_' and a leading '-'"
            )


def _keyed_rows(path: str, headers: Collection[tuple[str, str]]) -> dict[str, tuple[int, str]]:
    """The line and the value for each key, from a CSV with one of these pairs of columns."""
    data = read_file(path)
    if path.lower().endswith(".gz"):
        try:
            data = read_bounded(gzip.GzipFile(fileobj=io.BytesIO(data)).read)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"cannot unpack it: {error}") from None
    lines = read_text(path, data).split("\n")
    csv.field_size_limit(MAX_FILE_BYTES)
    first, delimiter, columns = _header(lines, headers)
    reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True)
    found: dict[str, tuple[int, str]] = {}
    for cells in reader:
        line = first + reader.line_num
        key, value = ("".join(cells[column : column + 1]).strip() for column in columns)
        key = key.removesuffix(".0")  # as a data frame may write an id
        if key in found or (value and not key):
            raise FileError(line, f"{quoted(key)} has two rows" if key else "the row has no name")
        if key:
            found[key] = line, value
    return found


def _header(lines: list[str], headers: Collection[tuple[str, str]]) -> tuple[int, str, list[int]]:
    """The header's line, the delimiter, and the places of the two columns."""
    for number, line in enumerate(lines[:_TITLE_LINES], 1):
        for delimiter in ",;\t":
            names = [
                cell.strip(' "').lower().replace(" ", "_") for cell in line[:1000].split(delimiter)
            ]
            for wanted in headers:
                if set(wanted) <= set(names):
                    return number, delimiter, list(map(names.index, wanted))
    raise InputError("expected a header with " + " or ".join(quoted(",".join(h)) for h in headers))
