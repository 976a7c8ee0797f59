"""The findings of a trial: as plain data for `--json`, and that same data as text.

What a program printed is untrusted. In the text it is cut short, set off by a bar, and has its
control characters escaped.
"""

from __future__ import annotations

import re
import signal
from collections import Counter
from contextlib import suppress
from typing import Any

from shortlex._check.diagnosis import diagnose
from shortlex._check.evidence import Evidence
from shortlex._check.marking import Verdict, lines_of, why_wrong
from shortlex._check.oracle import Oracle
from shortlex._check.trial import Attempt, Trial, simplest_failure, wrong_cases
from shortlex._check.wording import Wording
from shortlex._views.text import safe

MOST_CHARACTERS = 20_000  # of one output, in the data
MOST_LINES, MOST_COLUMNS = 24, 200  # of one block, in the text
LONG_LINES = 6  # of each block, where a long input fails as a whole
MOST_CASES = 8  # of a longer input that cannot be narrowed, only the failing case is shown

_NOT_FOUND = re.compile("No such file|No module named|Could not find|Cannot find module")
_ERROR = re.compile("error|exception|undefined reference", re.IGNORECASE)
_LIMITS = (Verdict.TIME_LIMIT, Verdict.OUTPUT_LIMIT, Verdict.MEMORY_LIMIT)
_UNRUN = (Verdict.COMPILE_ERROR, Verdict.NOT_RUN)


def findings(oracle: Oracle, trial: Trial) -> dict[str, Any]:
    """Everything that is reported. The counts leave out reruns."""
    attempts, seen = trial.attempts, Evidence(oracle, trial)
    worst = simplest_failure(oracle, seen.attempts)
    failure = None if worst is None else _failure(oracle, worst)
    verdicts = Counter(mark.verdict for a in attempts for mark in a.marks if mark.failed)
    verdicts.update(attempt.abort for attempt in attempts if attempt.abort)
    timed = [attempt.run.seconds for attempt in attempts if attempt.time_limit]
    passes = sum(not attempt.failed for attempt in attempts)
    return {
        "judge": oracle.judge.name,
        "puzzle": oracle.puzzle.name,
        "passed": failure is None,
        "verdict": failure["verdict"] if failure else Verdict.CORRECT,
        "diagnosis": [cause._asdict() for cause in diagnose(seen)],
        "score": 100 * passes // max(1, len(attempts) + trial.skipped),
        "tests": len(attempts),
        "failed_tests": sum(attempt.failed for attempt in attempts),
        "skipped_tests": trial.skipped,
        "too_slow_for_every_board": trial.untried,
        "cases": sum(len(attempt.test.cases) for attempt in attempts),
        "verdicts": dict(verdicts.most_common()),
        "slowest_seconds": round(max(timed), 3) if timed else None,
        "failure": failure,
    }


def unrun_findings(oracle: Oracle, verdict: Verdict, message: str) -> dict[str, Any]:
    """Those of a program that never ran. `message` is the compiler's, or else the reason."""
    failure: dict[str, Any] = dict.fromkeys(["reason", "test", "case", "exit_status", "seconds"])
    failure |= {"verdict": verdict, "cases": 0, "excerpt": False}
    failure |= dict.fromkeys(["input", "expected", "actual", "stderr"], "")
    failure["stderr" if verdict == Verdict.COMPILE_ERROR else "reason"] = message
    failed = {"passed": False, "verdict": verdict, "verdicts": {verdict: 1}, "failure": failure}
    score = 0 if verdict == Verdict.COMPILE_ERROR else None
    return findings(oracle, Trial([])) | failed | {"score": score}


def _failure(oracle: Oracle, attempt: Attempt) -> dict[str, Any]:
    cases, run, ran = attempt.test.cases, attempt.run, attempt.time_limit is not None
    verdict, place, reason, excerpt = attempt.abort, None, None, False
    expected, actual = "".join(oracle.outputs(cases)), run.output
    if verdict == Verdict.TIME_LIMIT:
        reason = oracle.say("reason.time", seconds=attempt.time_limit)
    for _, at in wrong_cases(oracle, [attempt])[:1]:
        mark, place = attempt.marks[at], at + 1
        verdict, reason = mark.verdict, why_wrong(oracle, place, mark)
        if excerpt := len(cases) > MOST_CASES:
            cases, expected, actual = (mark.case,), mark.expected, mark.actual
    return {
        "verdict": verdict,
        "reason": reason,
        "test": attempt.test.title,
        "cases": len(attempt.test.cases),
        "case": place,
        "excerpt": excerpt,
        "input": (not excerpt and attempt.test.text) or oracle.judge.input(cases),
        "expected": expected,
        "actual": actual[:MOST_CHARACTERS],
        "stderr": run.errors if ran else None,
        "exit_status": run.status if ran and not run.stopped else None,
        "seconds": round(run.seconds, 3) if ran else None,
    }


def attempt_line(say: Wording, number: int, total: int, attempt: Attempt) -> str:
    """One line of progress."""
    key = "report.wrong" if attempt.failed else "report.ok"
    return say(
        "report.progress",
        number=number,
        total=total,
        title=say.title(attempt.test.title),
        cases=say.count(len(attempt.test.cases), "case"),
        outcome=say(f"brief.{attempt.abort}" if attempt.abort else key),
        seconds=attempt.run.seconds,
    )


def findings_text(say: Wording, found: dict[str, Any]) -> str:
    """The findings for a terminal."""
    failure, slowest, judge = found["failure"], found["slowest_seconds"], found["judge"]
    cases, tests = say.count(found["cases"], "case"), say.count(found["tests"], "test")
    if failure is None:
        key = "report.passed" if slowest is None else "report.passed-runs"
        lines = [say(key, judge=judge, cases=cases, tests=tests, seconds=slowest)]
        lines += [say("report.untried")] * found["too_slow_for_every_board"]
    elif failure["verdict"] == Verdict.COMPILE_ERROR:
        messages = _block(say, say("report.compiler"), failure["stderr"])
        lines = [say("report.uncompiled", judge=judge), "", *messages]
    else:
        saved = sum(found["verdicts"].values()), cases
        failed, whole = saved if slowest is None else (found["failed_tests"], tests)
        key = "report.failed-early" if found["skipped_tests"] else "report.failed"
        head = say(key, judge=judge, failed=failed, all=whole, skipped=found["skipped_tests"])
        causes = _cause_lines(say, found)
        lines = [head, "", *_failure_lines(say, failure), *["", *causes] * bool(causes)]
    return "\n".join(map(safe, lines))


def cause_text(say: Wording, found: dict[str, Any]) -> str:
    """The diagnosis in one line or, for want of one, what is known beyond the verdict."""
    failure = found["failure"]
    if failure is None or found["diagnosis"]:
        return say.either(cause["text"] for cause in found["diagnosis"])
    errors = [line.strip() for line in lines_of(failure["stderr"] or "") if line.strip()]
    named = list(filter(_ERROR.search, errors))
    if failure["verdict"] in _UNRUN:
        return str(failure["reason"] or next(iter(named or errors), ""))[:MOST_COLUMNS]
    told = [failure["reason"], *_hints(say, failure)]
    if failure["verdict"] == Verdict.CRASH:
        told += [*named[-1:], _status_text(say, failure["exit_status"]).strip(" ()（）")]
    return str(next(filter(None, told), ""))[:MOST_COLUMNS]


def _failure_lines(say: Wording, failure: dict[str, Any]) -> list[str]:
    verdict, title, most = failure["verdict"], say("report.input"), MOST_LINES
    spaces = verdict == Verdict.WHITE_SPACE
    if failure["case"] and failure["cases"] > 1:
        title = say("report.input-case", case=failure["case"], cases=failure["cases"])
    elif failure["cases"] > MOST_CASES:
        title = say("report.input-long", cases=say.count(failure["cases"], "case"))
        most = LONG_LINES
    lines = [
        *_block(say, title, failure["input"], most=most),
        *_block(say, say("report.expected"), failure["expected"], spaces, most),
        *_block(say, say("report.actual"), failure["actual"], spaces, most),
    ]
    if failure["stderr"]:
        last = failure["stderr"].splitlines(keepends=True)[-MOST_LINES:]
        lines += _block(say, say("report.errors"), "".join(last))
    status = _status_text(say, failure["exit_status"]) if verdict == Verdict.CRASH else ""
    lines.append(say("report.verdict", text=say(f"verdict.{verdict}") + status))
    if failure["reason"]:
        lines.append(say("report.reason", text=failure["reason"]))
    if failure["seconds"] is not None:
        lines.append(say("report.time", seconds=failure["seconds"]))
    return lines


def _cause_lines(say: Wording, found: dict[str, Any]) -> list[str]:
    causes = [cause["text"] for cause in found["diagnosis"]]
    if len(causes) == 1:
        return [say("report.diagnosis", text=causes[0])]
    if causes:
        return [say("report.any-of"), *(say("report.item", text=text) for text in causes)]
    if len(found["verdicts"]) == 1:
        return _hints(say, found["failure"])
    seen = found["verdicts"].items()
    tally = (say("report.tally", text=say(f"verdict.{kind}"), count=count) for kind, count in seen)
    return [say("report.no-cause"), *tally]


def _hints(say: Wording, failure: dict[str, Any]) -> list[str]:
    """What to look at after a run that did not end well."""
    if failure["verdict"] != Verdict.CRASH:
        return [say(f"hint.{limit}") for limit in _LIMITS if limit == failure["verdict"]]
    if failure["actual"].split() == failure["expected"].split() and failure["actual"]:
        return [say("hint.status")]
    return [say("hint.folder")] if _NOT_FOUND.search(failure["stderr"]) else []


def _block(
    say: Wording, title: str, text: str, spaces: bool = False, most: int = MOST_LINES
) -> list[str]:
    """With `spaces`, each line is in quotes, so that its white space shows."""
    if not text:
        return [say("report.nothing", title=title)]
    lines = lines_of(text)
    shown = [repr(line) if spaces else line for line in lines[:most]]
    cut = [line if len(line) <= MOST_COLUMNS else line[:MOST_COLUMNS] + "..." for line in shown]
    more = ["  ..."] if len(lines) > most else []
    return [say("report.block", title=title), *(f"  | {s}" if s else "  |" for s in cut), *more]


def _status_text(say: Wording, status: int) -> str:
    with suppress(ValueError):
        if status < 0:
            return say("report.signal", name=signal.Signals(-status).name)
    return say("report.status", status=f"{status:#x}" if status > 0xFFFF else status)
