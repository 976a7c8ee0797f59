"""A whole batch: tell a list of questions from a CSV or a scramble file, and answer it."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import islice

from shortlex._batch import records
from shortlex._batch.forms import Forms, has_forms
from shortlex._batch.questions import bare_scramble, read_as, read_line, read_scramble, visible
from shortlex._batch.queue import Record
from shortlex._batch.reader import Reader
from shortlex._batch.records import added_cells, added_columns, csv_text, encoded
from shortlex._batch.source import decode_line
from shortlex._model.board_text import board_text
from shortlex._model.errors import InputError, quoted
from shortlex._model.hints import TYPE_CHECKING, Literal, NamedTuple
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Query, Terms
from shortlex._runtime.reading import read_bounded
from shortlex._solver.dispatch import Outcome

if TYPE_CHECKING:
    from shortlex._batch.columns import Header
    from shortlex._batch.questions import Lone, Pair
    from shortlex._batch.spreadsheet import Row, Sheet
    from shortlex._batch.submission import Earlier
    from shortlex._formats.kaggle import PuzzleInfo


Output = Literal["text", "length", "csv", "json", "submission"]

TITLE_PATIENCE = 1.0  # seconds to wait on a pipe for a header, before refusing its first line
_ADD_SCRAMBLES = "if the lines are words to undo, add --scrambles"


class Options(NamedTuple):
    """How to read the questions and write the answers."""

    lone: Lone = "target"
    output: Output = "text"
    terms: Terms = Terms()
    columns: Mapping[str, str] = {}  # by role, those of a CSV that the user named
    limit: int | None = None  # on the words of one question, where its slack allows several
    puzzles: PuzzleInfo | None = None  # where each row of a CSV names its own
    metric: str | None = None  # the user's, which wins over a scramble file's
    seed: int | None = None  # of a scramble file's random positions
    earlier: Earlier | None = None  # a submission to improve on


class BatchJob:
    """Answers all the questions of a source."""

    def __init__(self, reader: Reader, options: Options, note: Callable[[str], None]) -> None:
        self._reader, self._options, self._note = reader, options, note
        self._note_once = cache(note)
        # Where a question may have many words, each line of text says whose it is.
        self._labelled = options.terms.slack is not None or options.limit is not None
        self._as_text = options.output in ("text", "length")
        self._added = added_columns(options.terms)
        self._source, self._queue = reader.source, reader.queue
        self._puzzle = reader.queue.dispatcher.puzzle
        self._parse = partial(read_line, self._puzzle, options.lone)

    def run(self) -> None:
        """Write every answer. Bad input raises, once the answers before it are written."""
        options = self._options
        needs_header = options.columns or options.puzzles or options.output == "submission"
        with self._reader:
            if not needs_header and self._begins_with_question():
                self._list()
            elif (header := self._header()) and (needs_header or not self._has_end()):
                self._sheet(header)
            elif needs_header:
                wanted = " or ".join(map(quoted, options.columns.values() or ["initial_state"]))
                raise InputError(f"the input has no header with a column {wanted}")
            elif not self._positions():
                self._list(titles=self._timer_titles())

    def _timer_titles(self) -> int:
        """How many lines, such as a session's averages, stand above a list that begins `1.`."""
        from shortlex._batch.columns import TITLE_LINES

        lines = self._source.peek().splitlines()[:TITLE_LINES]
        titles = next((at for at, line in enumerate(lines) if re.match(rb" *1[.)]\s", line)), 0)
        if titles and self._options.lone != "scramble":
            raise InputError(f"line {titles + 1} begins a numbered list: {_ADD_SCRAMBLES}")
        return titles

    def _begins_with_question(self) -> bool:
        lines = self._source.peek().splitlines()
        try:
            return any(self._parse(decode_line(line)[0]) for line in lines)
        except InputError:
            return False

    def _has_end(self) -> bool:
        """Whether a line says `End`. Then a line `Scramble` opens a block, and is no header."""
        return b"End" in map(bytes.strip, self._source.peek().splitlines())

    def _header(self) -> Header | None:
        from shortlex._batch.columns import find_header

        for patience in (0, 0 if self._source.is_terminal else TITLE_PATIENCE):
            if header := find_header(self._source.peek(patience=patience), self._options.columns):
                return header
        return None

    def _ask(self, query: Query, origin: Mapping[str, object], cells: Sequence[str] = ()) -> None:
        """`origin` says where it stands, and `cells` begin its row, should the output be a CSV."""
        self._queue_up(
            query, partial(self._record, self._queue.dispatcher.puzzle, query, origin, cells)
        )

    def _queue_up(self, query: Query, record: Record) -> None:
        if query.terms.slack is None and self._options.limit is None:
            self._queue.ask(query, record)
        else:
            self._reader.drain()
            query = query._replace(terms=query.terms._replace(slack=query.terms.slack or 0))
            outcomes = self._queue.dispatcher.listing(query, self._options.limit)
            self._queue.write_each(outcomes, record)

    def _record(
        self,
        puzzle: Puzzle,
        query: Query,
        origin: Mapping[str, object],
        cells: Sequence[str],
        outcome: Outcome,
    ) -> bytes:
        if self._as_text:
            (place,) = origin.values()
            label = encoded(f"{place}\t") if self._labelled else b""
            return label + records.text_line(outcome, self._options.output == "length")
        if self._options.output == "json":
            return records.json_line(puzzle, origin, query, outcome)
        boards = (board_text(puzzle.pieces, board) for board in records.ends_of(puzzle, query))
        return encoded(csv_text([*cells, *boards, *added_cells(query.terms, outcome)]) + "\n")

    def _add_row(self, cells: Sequence[str]) -> None:
        if self._options.output == "csv":
            self._queue.backlog.append(encoded(csv_text(cells) + "\n"))

    def _list(self, titles: int = 0) -> None:
        lone, output, terms, *_ = self._options
        lines = self._reader.lines()
        plain = self._as_text and lone != "scramble" and not self._labelled
        if plain and has_forms(self._puzzle) and self._queue.dispatcher.tables_serve(terms):
            forms = Forms(self._puzzle, self._parse, terms.max_length, output == "length")
            lines = self._reader.unclean_lines(forms)
        first = ["scramble"] if lone == "scramble" else []
        columns = [*first, "start", "target", *self._added]
        self._add_row(columns)
        for number, line in islice(lines, titles, None):
            text, _ = decode_line(line)
            try:
                pair = self._level(text) if self._puzzle.blocks else self._parse(text)
            except InputError as error:
                raise InputError(f"line {number}: {error}{self._mend(number, text)}") from None
            if pair:
                self._note_on(visible(text).strip().strip('"'))
                cells = [visible(text).strip()] if first else []
                self._ask(Query(*pair, terms), {"line": number}, cells)
            else:
                self._add_row([""] * len(columns))

    def _level(self, text: str) -> Pair | None:
        """The question on a line of sliding blocks, where a lone board is a level of its own."""
        if self._options.lone == "scramble" or not text.strip():
            return self._parse(text)
        start, _, target = visible(text).partition("->")
        self._reader.use(puzzle := self._puzzle.for_start(start))
        return puzzle.pieces.solved, read_as(puzzle, "target", target) if target else None

    def _note_on(self, text: str) -> None:
        """Pass on what the puzzle has to say of a scramble, the first time that it says it."""
        if self._options.lone == "scramble" and (
            remark := self._puzzle.note_on(bare_scramble(text))
        ):
            self._note_once(remark)

    def _mend(self, number: int, text: str) -> str:
        """A hint where the line would make sense as another kind of input."""
        if self._options.lone != "scramble" and text.strip()[:1] not in "([":
            try:
                read_scramble(self._puzzle, visible(text).strip())
                return f"; {_ADD_SCRAMBLES}"
            except InputError:
                pass
        if number == 1 and sum(map(str.isalpha, text)) > len(text) / 2:
            name = "'scramble'" if self._options.lone == "scramble" else "'target' or 'start'"
            return f"; if this is a header, name a column {name}, or give --target-column"
        return ""

    def _sheet(self, header: Header) -> None:
        from shortlex._batch.spreadsheet import Sheet
        from shortlex._formats.kaggle import SUBMISSION_COLUMNS

        lone, output, _, columns, _, puzzles, *_ = self._options
        ahead, lines = self._source.peek(), self._reader.lines()
        sheet = Sheet(puzzles or self._puzzle, header, ahead, lines, lone, columns)
        if output == "csv":
            mark = [BOM_UTF8] if self._source.marked else []
            head = sheet.written(sheet.head, self._added)
            self._queue.backlog.append(b"".join([*mark, *sheet.titles, head]))
        elif output == "submission":
            self._queue.backlog.append(
                encoded(f"{sheet.id_column},{SUBMISSION_COLUMNS[sheet.id_column]}\n")
            )
        for row in sheet.rows:
            try:
                self._row(sheet, row)
            except InputError as error:
                raise InputError(f"line {row.line}: {error}") from None

    def _row(self, sheet: Sheet, row: Row) -> None:
        idle, output = sheet.is_idle(row), self._options.output
        asked = None if idle else sheet.question(row, self._options.terms)
        if asked is None:
            if output == "csv":
                self._queue.backlog.append(sheet.written(row, [""] * len(self._added)))
            elif self._as_text and not idle:
                raise InputError(
                    "the row has no question, so the answers after it would slip by a line: "
                    "fill it in, or keep such rows with --csv"
                )
            return
        puzzle, query = asked
        self._note_on(sheet.start_text(row))
        self._reader.use(puzzle)
        if output == "csv":
            self._queue_up(
                query, lambda outcome: sheet.written(row, added_cells(query.terms, outcome))
            )
        elif output == "submission":
            from shortlex._formats.kaggle import check_plain

            check_plain(puzzle.moves, "the move name")
            check_plain([key := sheet.id_of(row)], "the id")
            if self._options.earlier:
                query = self._options.earlier.given(key, puzzle, query)
            self._queue_up(query, partial(records.submission_row, key))
        else:
            self._ask(query, {"line": row.line})

    def _positions(self) -> bool:
        """Answer a scramble or pattern file, whose entries are starts. False if it is neither."""
        from shortlex._formats import positions

        source, puzzle, options = self._source, self._puzzle, self._options
        if not positions.looks_like_positions(decode_line(source.peek())[0]):
            return False
        entries = positions.read_positions(
            puzzle, source.name, read_bounded(source.head), options.seed
        )
        if entries is None:
            return False
        self._labelled |= any(entry.settings.applied(options.terms).slack for entry in entries)
        self._add_row(["name", "start", "target", *self._added])
        played = cache(partial(positions.played, puzzle))
        for entry in entries:
            if entry.drawn and self._as_text:
                self._note(positions.drawn_note(puzzle, entry))
            self._reader.use(
                played(options.metric or entry.settings.metric, entry.settings.left_out)
            )
            query = Query(entry.board, entry.target, entry.settings.applied(options.terms))
            self._ask(query, {"name": entry.name}, [entry.name])
        return True
