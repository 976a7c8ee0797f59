"""Questions in the columns of a CSV.

A row keeps the text that it was read from, and is written back as that text in its own encoding,
with the new cells after it. So the user's cells, quotes and line ends stay as they were.
"""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from shortlex._batch.columns import Chosen, Header, names_of, pick_columns
from shortlex._batch.questions import Lone, half_a_pair, read_as, read_scramble, visible
from shortlex._batch.records import csv_text, encoded, quoted_cell
from shortlex._batch.source import decode_line
from shortlex._formats.kaggle import SUBMISSION_COLUMNS, TYPE, WILDCARDS, PuzzleInfo
from shortlex._model.board_text import split_labels
from shortlex._model.errors import InputError, counted, quoted
from shortlex._model.limits import MAX_LINE_BYTES
from shortlex._model.pieces import Board
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Query, Terms
from shortlex._runtime.reading import naming

SAMPLE_ROWS = 50  # that tell whether a column is full of boards


class Row(NamedTuple):
    """A row, which may span lines."""

    line: int
    cells: list[str]
    text: str
    encoding: str


def rows(header: Header, lines: Iterable[tuple[int, bytes]]) -> Iterator[Row]:
    """The rows from the header on."""
    held: list[tuple[int, str, str]] = []
    padding = re.compile(f'" +(?={header.delimiter}|\r?$)')

    def texts() -> Iterator[str]:
        size = 0
        for number, line in lines:
            size = len(line) + (size if held else 0)
            if size > MAX_LINE_BYTES:
                raise csv.Error("the row is over 1 MB long")
            held.append((number, *decode_line(line)))
            yield padding.sub('"', held[-1][1])

    reader = csv.reader(texts(), delimiter=header.delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            encoding = next((code for _, text, code in held if not text.isascii()), "utf-8")
            yield Row(held[0][0], cells, "".join(text for _, text, _ in held), encoding)
            held.clear()
    except csv.Error as error:
        raise InputError(f"line {held[0][0]}: check the quotes in this row ({error})") from None


class Sheet:
    """A CSV's rows, and the question in each."""

    def __init__(
        self,
        puzzles: Puzzle | PuzzleInfo,
        header: Header,
        ahead: bytes,
        lines: Iterator[tuple[int, bytes]],
        lone: Lone = "target",
        chosen: Chosen | None = None,
    ) -> None:
        """`ahead` is what has come of `lines`: its first rows show what the columns hold."""
        self._puzzles, self._header, self._lone = puzzles, header, lone
        self._places = {name.replace(" ", "_"): at for at, name in enumerate(header.names)}
        sample: list[Row] = []
        with suppress(InputError):  # a bad row is told in its turn
            early = islice(enumerate(ahead.splitlines(keepends=True), 1), header.line - 1, None)
            sample += islice(rows(header, early), 1, SAMPLE_ROWS)
        self.titles = [line for _, line in islice(lines, header.line - 1)]
        table = rows(header, lines)
        self.head = next(table)
        waited = [] if sample else list(islice(table, 1))  # a pipe may have sent just the header
        self.rows = chain(waited, table)
        sample = [row for row in sample or waited if not self.is_idle(row)]

        def has_boards(at: int) -> bool | None:
            texts = [text for row in sample for text in map(_value, row.cells[at : at + 1]) if text]
            return 2 * sum(map(self._is_board, texts)) >= len(texts) if texts else None

        with naming(f"line {header.line}"):
            self._columns = pick_columns(header.names, lone, chosen or {}, has_boards)
            if not (
                isinstance(puzzles, Puzzle) or (TYPE in self._places and len(self._columns) > 1)
            ):
                raise InputError(
                    f"a table of puzzles needs a {TYPE!r}, a start and a target column"
                )

    def _is_board(self, text: str) -> bool:
        """Whether it is a board, or would be but for its grouping or one slip."""
        if not isinstance(puzzle := self._puzzles, Puzzle):
            return False
        with suppress(InputError):
            return bool(puzzle.read(text, target=True))
        labels = Counter(str(label) for one in puzzle.pieces.sets for label in one.labels)
        typed = Counter(split_labels(puzzle.pieces, text))
        return labels.total() > 4 and max((labels - typed).total(), (typed - labels).total()) <= 1

    def is_idle(self, row: Row) -> bool:
        """Whether the row is empty, or the header once more."""
        return not any(names := names_of(row.cells)) or names == self._header.names

    @cached_property
    def id_column(self) -> str:
        """The name of the column by which a submission knows the rows."""
        for name in reversed(SUBMISSION_COLUMNS):
            if name in self._places:
                return name
        raise InputError("a submission needs a column named 'id' or 'initial_state_id'")

    def start_text(self, row: Row) -> str:
        """The row's cell in the column of starts or scrambles, if there is one."""
        return _value(self._cells(row)[self._columns["start"]]) if "start" in self._columns else ""

    def id_of(self, row: Row) -> str:
        """The row's cell in that column."""
        return self._cell(self._cells(row), self.id_column)

    def question(self, row: Row, terms: Terms) -> tuple[Puzzle, Query] | None:
        """The question in a row; None where its cells for one are empty."""
        cells, puzzle = self._cells(row), self._puzzles
        texts = {role: _value(cells[column]) for role, column in self._columns.items()}
        if not any(texts.values()):
            return None
        if empty := [role for role, text in texts.items() if not text]:
            raise half_a_pair(empty[0])
        if not isinstance(puzzle, Puzzle):
            puzzle = puzzle.puzzle(self._cell(cells, TYPE), texts.pop("target"))
        if self._lone != "scramble":
            puzzle = puzzle.for_start(texts.get("start"))
        if wildcards := self._cell(cells, WILDCARDS):
            if not re.fullmatch("[0-9]{1,9}", wildcards):
                raise InputError(f"{WILDCARDS}: {quoted(wildcards)} is not a number of cells")
            terms = terms._replace(wrong=int(wildcards))
        boards = {role: self._board(puzzle, role, text) for role, text in texts.items()}
        return puzzle, Query(boards.get("start", puzzle.pieces.solved), boards.get("target"), terms)

    def _cell(self, cells: list[str], name: str) -> str:
        return _value(cells[self._places[name]]).removesuffix(".0") if name in self._places else ""

    def _board(self, puzzle: Puzzle, role: str, text: str) -> Board:
        if role == "start" and self._lone == "scramble":
            return read_scramble(puzzle, text)
        try:
            return read_as(puzzle, role, text)
        except InputError as error:
            name, hint = self._header.names[self._columns[role]], ""
            if TYPE in self._places and puzzle is self._puzzles:
                hint = "; if each row names its puzzle, give -p puzzle_info.csv"
            elif name != role:
                hint = f" (in column {quoted(name)}; --{role}-column names another, or none)"
            raise InputError(f"{error}{hint}") from None

    def _cells(self, row: Row) -> list[str]:
        """One cell for each column."""
        width = len(self._header.names)
        if not any(map(str.strip, row.cells[width:])):
            return row.cells + [""] * (width - len(row.cells))
        if width == 1:  # a list under a heading: its commas part labels
            return [self._header.delimiter.join(row.cells)]
        raise InputError(
            f"the row has {counted(len(row.cells), 'cell')} and the header {width}: "
            f"put quotes round a cell that holds {self._header.delimiter!r}"
        )

    def written(self, row: Row, added: Sequence[str]) -> bytes:
        """The row as it was, with cells added beyond the header's last column."""
        delimiter, text = self._header.delimiter, row.text.rstrip("\r\n")
        ending = row.text[len(text) :] or "\n"
        spare = max(len(row.cells), 1) - len(self._header.names)
        if spare > 0 and any(map(str.strip, row.cells[-spare:])):
            text = quoted_cell(text)
        elif spare > 0:
            text = text.rsplit(delimiter, spare)[0]
        text += delimiter * (1 - min(spare, 0)) + csv_text(added, delimiter)
        return encoded(text + ending, row.encoding)


def _value(cell: str) -> str:
    """A cell without what spreadsheets put round digits: `="01234567"`, `12345678.0`."""
    text = visible(cell).strip()
    if (match := re.fullmatch(r"(\d)[.,](\d+)E\+(\d\d)", text)) and len(match[2]) == int(match[3]):
        return match[1] + match[2]  # no digit has been rounded away
    match = re.fullmatch(r'="(.*)"|([0-9]{3,})[.,]0{1,2}', text)
    return (match[1] or match[2] or "") if match else text
