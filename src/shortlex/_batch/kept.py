"""The outcomes of searches, kept in a file so that a batch can be resumed.

A resumed batch reads all its input and writes all its output again, and only skips the searches.
An outcome is filed under a digest of the whole question, so no change to the input or the options
can bring a wrong one back. The file is an SQLite database, which has a row wholly or not at all.
"""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from shortlex._model.errors import InputError, LimitError, quoted
from shortlex._model.perm import apply
from shortlex._model.puzzle import Puzzle
from shortlex._model.query import Query, meets, parts_of, product_of
from shortlex._runtime.store import digest
from shortlex._solver.dispatch import Outcome
from shortlex._solver.into import QueryGoal
from shortlex._solver.results import Answer
from shortlex._tables.meaning import moves_meaning
from shortlex._tables.outcomes import STATUS_NAMES, UNKNOWN
from shortlex._tables.replay import end_of

FORMAT = 1
_APPLICATION = int.from_bytes(b"slex")
# SQLITE_ERROR is a table or a column that is not there.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_NO_LOCKS = ("SQLITE_IOERR_LOCK", "SQLITE_IOERR_RDLOCK")


def packed(outcome: Outcome) -> str:
    """An outcome without its puzzle and its question, as JSON."""
    if isinstance(outcome, int):
        return str(outcome)
    return json.dumps([outcome.before, outcome.word, outcome.after, outcome.lower_bound])


def unpacked(puzzle: Puzzle, query: Query, text: str) -> Outcome:
    """The outcome again, with its word replayed. ValueError if it does not answer the query."""
    if (found := json.loads(text)) in list(STATUS_NAMES):
        return int(found)
    before, word, after, bound = found
    parts = [
        part
        for part in parts_of(puzzle, query)
        if [[move.name for move in free] for free in (part.before, part.after)] == [before, after]
    ]
    end = end_of(puzzle, parts[0].start, word) if parts else None
    for part in parts:
        if end and (
            QueryGoal(puzzle, query).holds(apply(end, product_of(part.after, len(end))))
            if query.terms.into
            else meets(puzzle.pieces, end, part.target, query.terms.wrong)
        ):
            return Answer(puzzle, query, tuple(word), part, end, bound)
    raise ValueError("the word is no answer")


@lru_cache(1)
def _meaning(puzzle: Puzzle) -> str:
    return digest(moves_meaning(puzzle), puzzle.pieces.meanings, puzzle.pieces.blank)


class KeptAnswers:
    """One such file. `timeout` is the batch's, on which a quick word depends."""

    def __init__(self, path: str, timeout: float | None) -> None:
        self._path, self._timeout = path, timeout
        self.reused = 0
        uri = Path(path).absolute().as_uri()
        with self._explained():
            try:
                self._open(uri)
            except sqlite3.OperationalError as error:
                if getattr(error, "sqlite_errorname", "") not in _NO_LOCKS:
                    raise
                self._open(uri + "?nolock=1")  # the file system has no locks, as on some clusters

    def _open(self, uri: str) -> None:
        """Open the file, and mark it as ours if it is new."""
        with ExitStack() as on_failure:
            self._file = sqlite3.connect(uri, uri=True, isolation_level=None)
            on_failure.callback(self.close)
            self._do("BEGIN IMMEDIATE")
            marks = self._do("PRAGMA application_id") + self._do("PRAGMA user_version")
            if marks == (0, 0) and not self._do("SELECT 1 FROM sqlite_master"):
                self._do(f"PRAGMA application_id = {_APPLICATION}")
                self._do(f"PRAGMA user_version = {FORMAT}")
                self._do("CREATE TABLE answers (question TEXT PRIMARY KEY, outcome TEXT)")
            elif marks != (_APPLICATION, FORMAT):
                raise sqlite3.DatabaseError("the file is another program's")
            self._do("COMMIT")
            on_failure.pop_all()

    def get(self, puzzle: Puzzle, query: Query) -> Outcome | None:
        """The outcome that is kept, unless there is none or it is damaged."""
        key = self._key(puzzle, query)
        with self._explained():
            row = self._do("SELECT outcome FROM answers WHERE question = ?", key)
        try:
            outcome = unpacked(puzzle, query, row[0])
        except (ValueError, TypeError, LookupError):
            return None
        self.reused += 1
        return outcome

    def put(self, puzzle: Puzzle, query: Query, outcome: Outcome) -> None:
        """Keep an outcome. One that a limit left unknown is for the next run to try again."""
        if outcome != UNKNOWN:
            key = self._key(puzzle, query)
            with self._explained():
                self._do("REPLACE INTO answers VALUES (?, ?)", key, packed(outcome))

    def close(self) -> None:
        """All that was put is in the file already."""
        self._file.close()

    def _key(self, puzzle: Puzzle, query: Query) -> str:
        terms = query.terms
        quick = (terms.effort, self._timeout, terms.given) if terms.quick else None
        parts = [(*part[:4], *terms.into) for part in parts_of(puzzle, query)]
        return digest(_meaning(puzzle), parts, terms.wrong, terms.max_length, quick)

    def _do(self, statement: str, *values: str) -> tuple[Any, ...]:
        """The first row of the result, or an empty one."""
        return self._file.execute(statement, values).fetchone() or ()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Put SQLite's errors in our words. One without a code comes from the file's content."""
        try:
            yield
        except (sqlite3.Error, UnicodeError) as error:
            name, code = quoted(self._path, 200), getattr(error, "sqlite_errorcode", None)
            if code is None or code & 0xFF in _DAMAGE:
                raise InputError(
                    f"{name} is damaged, or was not made by --resume of this shortlex: "
                    "give --resume a new name, and the batch searches afresh"
                ) from None
            kind = LimitError if code == sqlite3.SQLITE_FULL else InputError
            raise kind(f"cannot keep answers in {name}: {error}") from None
