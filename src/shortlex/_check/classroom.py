"""Marking every submission of a class, several at a time, and the table of the results.

The oracle is not made for threads. So a worker holds one lock throughout, and lets go of it only
while a program or a compiler runs, which is where the time goes.
"""

from __future__ import annotations

from collections.abc import Generator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from shortlex._batch.records import csv_text
from shortlex._check.archive import StoredFile
from shortlex._check.marking import Verdict, lines_of
from shortlex._check.process import Execution, RunRules
from shortlex._check.report import cause_text, findings, unrun_findings
from shortlex._check.sources import Builder, CompileError
from shortlex._check.submissions import program_in, top_of
from shortlex._check.suite import Suite
from shortlex._check.wording import Wording
from shortlex._model.errors import InputError
from shortlex._runtime.run import Run, stop_if_abandoned
from shortlex._views.text import safe, shortened
from shortlex._views.workings import aligned

COLUMNS = ("name", "score", "verdict", "diagnosis", "input")
INPUT_LINES, INPUT_COLUMNS = 24, 48  # in a CSV; on a terminal

Row = dict[str, Any]  # a name, and the findings


def mark_class(builder: Builder, suite: Suite, handed_in: list[list[StoredFile]]) -> Generator[Row]:
    """The row of each submission, in order."""
    examiner, lock = builder.examiner, Lock()
    execute, run = examiner.execute, examiner.oracle.run

    def poll() -> None:
        stop_if_abandoned()
        run.check()

    def unlocked(command: Sequence[str], text: str, rules: RunRules) -> Execution:
        lock.release()
        try:
            poll()
            return execute(command, text, rules)
        finally:
            lock.acquire()

    def mark(files: list[StoredFile]) -> Row:
        with lock, TemporaryDirectory(dir=builder.scratch, ignore_cleanup_errors=True) as folder:
            return _row(builder._replace(scratch=Path(folder)), suite, files)

    examiner.execute, examiner.poll = unlocked, poll
    workers = Run(run.threads + 1)  # one more, so that a program that sleeps idles no core
    return workers.map(mark, handed_in, ahead=len(handed_in))


def _row(builder: Builder, suite: Suite, files: list[StoredFile]) -> Row:
    oracle, name = builder.examiner.oracle, top_of(files[0].name)
    try:
        name, source = program_in(files, builder.scratch, oracle.say)
        found = findings(oracle, builder.examiner.trial(builder.build(source), suite))
    except CompileError as error:
        found = unrun_findings(oracle, Verdict.COMPILE_ERROR, str(error))
    except InputError as error:
        found = unrun_findings(oracle, Verdict.NOT_RUN, str(error))
    return {"name": name, **found}


def _table(say: Wording, rows: list[Row]) -> list[list[str]]:
    table = [[say(f"column.{name}") for name in COLUMNS]]
    for row in rows:
        lines = list(map(safe, lines_of(row["failure"]["input"] if row["failure"] else "")))
        lines[INPUT_LINES:] = ["..."] * (len(lines) > INPUT_LINES)
        score = "" if row["score"] is None else row["score"]
        verdict = say(f"brief.{row['verdict']}")
        cells = row["name"], str(score), verdict, cause_text(say, row)
        table.append([*map(safe, cells), "".join(line + "\n" for line in lines)])
    return table


def table_csv(say: Wording, rows: list[Row]) -> str:
    """For a spreadsheet. A byte order mark tells it of any text beyond ASCII."""
    text = "\n".join(map(csv_text, _table(say, rows)))
    return text if text.isascii() else "\ufeff" + text


def table_text(say: Wording, rows: list[Row]) -> str:
    """For a terminal, where the diagnosis comes last, being the longest."""
    for cells in (table := _table(say, rows)):
        given = cells.pop().strip().replace("\n", " / ")
        cells.insert(COLUMNS.index("diagnosis"), shortened(given, INPUT_COLUMNS))
    lines = aligned(table, "<><<<")
    passed, whole = sum(row["passed"] for row in rows), say.count(len(rows), "submission")
    summary = say("report.summary", judge=rows[0]["judge"], passed=passed, all=whole)
    return "\n".join([*lines, "", safe(summary)])
