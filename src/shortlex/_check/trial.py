"""Putting a program through the tests, then narrowing its simplest failure down by reruns.

A failed input is cut down to its fewest cases, and a failed case is traded for the nearest board
that still fails. Every rerun is kept as evidence: a case that fails in company and passes alone is
how state left over from an earlier case is told from a wrong method.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, filterfalse, islice
from math import inf
from typing import NamedTuple

from shortlex._check.marking import SPACING, Mark, Verdict, lines_of, mark_output, right_marks
from shortlex._check.oracle import Oracle
from shortlex._check.process import Execution, Program, RunRules, execute
from shortlex._check.suite import Suite, Test
from shortlex._judges.definitions import Case

# Limits that catch a runaway program, where the statement gives none.
DEFAULT_SECONDS, DEFAULT_BYTES = 10.0, 2 << 30
OUTPUT_ALLOWANCE, CASE_ALLOWANCE = 1 << 20, 1 << 10  # bytes beyond the right output
# Limits on how long the user waits for a better report.
MOST_RERUNS, MOST_HANGS = 60, 3
OPTIONAL_SECONDS, NEARER_SECONDS = 3.0, 1.0
TABLE_SECONDS = 0.08  # more than Python takes to start: on the first test, they went into a table
NOTICEABLE = 0.3  # seconds: well above what two runs of one program differ by

Cases = tuple[Case, ...]


class Attempt(NamedTuple):
    """One test and how it went. A run that did not end well has no marks."""

    test: Test
    marks: list[Mark]
    run: Execution
    time_limit: float | None = None  # None: nothing was run, as the output came from a file

    @property
    def abort(self) -> Verdict | None:
        """A crash, or the limit at which the program was stopped."""
        if self.run.stopped:
            return Verdict(f"{self.run.stopped}-limit")
        return Verdict.CRASH if self.run.status else None

    @property
    def failed(self) -> bool:
        """Whether anything was wrong."""
        return self.abort is not None or any(mark.failed for mark in self.marks)


class Growth(NamedTuple):
    """One case takes `one` second, and `some` take `more`; `all` of a test were too many."""

    one: float
    some: int
    more: float
    all: int


class Trial(NamedTuple):
    """The tests that were run, in order; the reruns; and how many tests were left out."""

    attempts: list[Attempt]
    reruns: Sequence[Attempt] = ()
    skipped: int = 0
    untried: bool = False  # it was too slow for an optional test
    growth: Growth | None = None
    subject: tuple[Examiner, Program] | None = None  # with which to run it again


def judge_output(oracle: Oracle, cases: Cases, output: str) -> Trial:
    """The trial of one saved output."""
    marks = mark_output(oracle, right_marks(oracle, cases), output)
    return Trial([Attempt(Test("the given input", cases), marks, Execution(output))])


class Examiner:
    """Runs programs on tests. Each input and its right output are worked out once."""

    def __init__(
        self, oracle: Oracle, seconds: float | None, memory: int, files: bool, for_class: bool
    ) -> None:
        """A class cannot wait for many hangs."""
        self.oracle, self.seconds, self.memory, self.for_class = oracle, seconds, memory, for_class
        self.files = oracle.judge.files if files else None
        self.execute, self.poll = execute, oracle.run.check
        self._prepared = lru_cache(maxsize=200)(self._prepare)

    def _prepare(self, test: Test) -> tuple[str, list[Mark], int]:
        right = right_marks(self.oracle, test.cases)
        limit = OUTPUT_ALLOWANCE + sum(len(mark.expected) + CASE_ALLOWANCE for mark in right)
        return test.text or self.oracle.judge.input(test.cases), right, limit

    def rules(self, program: Program, test: Test) -> RunRules:
        """The time is the user's, or the statement's, which judges double for Java and Python."""
        stated = (self.oracle.judge.time_limit or 0) * (2 if program.is_slow_language else 1)
        if not (stated and test.kind == "plain" and self.oracle.has_own_puzzle):
            stated = max(stated, DEFAULT_SECONDS)  # the statement was not written for this input
        seconds = min(self.seconds or stated, OPTIONAL_SECONDS if test.kind == "optional" else inf)
        return RunRules(seconds, self.memory, self._prepared(test)[2], self.files, poll=self.poll)

    def attempt(self, program: Program, test: Test, rules: RunRules | None = None) -> Attempt:
        """One run, marked."""
        (text, right, _), rules = self._prepared(test), rules or self.rules(program, test)
        done = Attempt(test, [], self.execute(program.command, text, rules), rules.seconds)
        if done.abort:
            return done
        return done._replace(marks=mark_output(self.oracle, right, done.run.output))

    def trial(
        self, program: Program, suite: Suite, report: Callable[[Attempt], None] = lambda _: None
    ) -> Trial:
        """Run the tests, up to the first that is stopped: the rest might each take as long."""
        attempts, untried = list[Attempt](), 0
        large = (make() for make in suite.large if not any(a.failed for a in attempts))
        for attempt in self._attempts(program, suite, chain(suite.tests, large)):
            report(attempt)
            if attempt.test.kind == "optional" and attempt.abort == Verdict.TIME_LIMIT:
                untried += 1
                continue
            attempts.append(attempt)
            if attempt.run.stopped:
                break
        shrinker = _Shrinker(self, program, attempts)
        growth = shrinker.run(suite)
        skipped = len(suite.tests) + len(suite.large) - len(attempts) - untried
        return Trial(attempts, shrinker.reruns, skipped, bool(untried), growth, (self, program))

    def _attempts(self, program: Program, suite: Suite, tests: Iterator[Test]) -> Iterator[Attempt]:
        """Failures in a joint run stand only once one of them has recurred in its own test."""
        yield (first := self.attempt(program, next(tests)))
        known, recurred = self._together(program, suite, first), False
        for test in tests:
            if (joint := known.get(test)) and (recurred or not joint.failed):
                yield joint
            else:
                yield (alone := self.attempt(program, test))
                recurred = joint is not None and alone.marks == joint.marks

    def _together(self, program: Program, suite: Suite, first: Attempt) -> dict[Test, Attempt]:
        """A program that spends its time on a table gets the other tests in one input.

        They stand in reverse, so that a failure by state left over does not recur in its own test.
        The large ones follow if that works, but are too large to mark unless all is right.
        """
        small, table, judge = suite.tests[:0:-1], first.run.seconds, self.oracle.judge
        if first.failed or table < TABLE_SECONDS or not judge.many or first.test.text:
            return {}
        for tests in dict.fromkeys([(*small, *(make() for make in suite.large)), tuple(small)]):
            joint = Test("", tuple(case for test in tests for case in test.cases))
            if not (joint.cases and judge.holds(len(joint.cases))):
                continue
            (text, marks, _), rules = self._prepared(joint), self.rules(program, joint)
            brief = rules._replace(seconds=min(rules.seconds, 2 * table + 1))
            run = self.execute(program.command, text, brief)
            lines, right = lines_of(run.output), lines_of("".join(m.expected for m in marks))
            if run.stopped or run.status or len(lines) != len(right):
                continue
            if lines != right:
                tests, marks = tuple(small), marks[: sum(len(test.cases) for test in small)]
                head = lines[: sum(mark.expected.count("\n") for mark in marks)]
                marks = mark_output(self.oracle, marks, "".join(line + "\n" for line in head))
            rest = iter(marks)
            parts = ((test, list(islice(rest, len(test.cases)))) for test in tests)
            return {
                t: Attempt(
                    t, own, run._replace(output="".join(m.actual for m in own)), rules.seconds
                )
                for t, own in parts
            }
        return {}


def _difficulty(oracle: Oracle, case: Case) -> tuple[float, bool]:
    word = oracle.shortest(case)
    return (inf if word is None else len(word)), case.start != oracle.puzzle.pieces.solved


def _is_faint(mark: Mark) -> bool:
    """Blank lines where no move is needed: they show little, and other faults cause them too."""
    return mark.idle and mark.verdict in SPACING


def wrong_cases(oracle: Oracle, attempts: Iterable[Attempt]) -> list[tuple[Attempt, int]]:
    """Each case that was marked wrong, as its attempt and its index there, the simplest first."""

    def obscurity(found: tuple[Attempt, int]) -> tuple[bool, tuple[float, bool]]:
        mark = found[0].marks[found[1]]
        return _is_faint(mark), _difficulty(oracle, mark.case)

    wrong = ((a, at) for a in attempts for at, mark in enumerate(a.marks) if mark.failed)
    return sorted(wrong, key=obscurity)


def simplest_failure(oracle: Oracle, attempts: Iterable[Attempt]) -> Attempt | None:
    """The failed attempt with the fewest cases and then the shortest answers; faint ones last."""

    def size(attempt: Attempt) -> tuple[bool, int, tuple[float, bool]]:
        cases = attempt.test.cases
        faint = not attempt.abort and all(_is_faint(m) for m in attempt.marks if m.failed)
        return faint, len(cases), max(_difficulty(oracle, case) for case in cases)

    return min((attempt for attempt in attempts if attempt.failed), key=size, default=None)


class _Shrinker:
    """Reruns parts of failed tests, on a budget."""

    def __init__(self, examiner: Examiner, program: Program, attempts: list[Attempt]) -> None:
        self.examiner, self.oracle = examiner, examiner.oracle
        self.program, self.attempts = program, attempts
        self.known = {attempt.test.cases: attempt for attempt in attempts}
        self.reruns: list[Attempt] = []
        self.cases = dict.fromkeys(case for attempt in attempts for case in attempt.test.cases)

    def run(self, suite: Suite) -> Growth | None:
        """Make the reruns. A test that fails only by its size is left whole."""
        for attempt in self.attempts:
            if attempt.abort == Verdict.TIME_LIMIT and (growth := self._growth(attempt)):
                return growth
        self._fewer_cases(self.attempts)
        before = len(self.reruns)
        while sum(rerun.run.seconds for rerun in self.reruns[before:]) < NEARER_SECONDS:
            if (rerun := self._nearer_cases(suite)) is None:
                break
            self._fewer_cases([rerun])
        return None

    def _fewer_cases(self, attempts: list[Attempt]) -> None:
        for attempt, _ in wrong_cases(self.oracle, attempts)[:1]:
            self._shrink(attempt)
        if abort := simplest_failure(self.oracle, (a for a in attempts if a.abort)):
            self._shrink(abort)

    def _nearer_cases(self, suite: Suite) -> Attempt | None:
        """One input of new cases that need fewer moves than the simplest that fails alone."""
        worst, judge = simplest_failure(self.oracle, self.known.values()), self.oracle.judge
        if worst is None or worst.run.stopped or len(worst.test.cases) > 1:
            return None
        new = (case for case in suite.nearer(worst.test.cases[0]) if case not in self.cases)
        cases = tuple(islice(new, judge.most_cases if judge.many else 1))
        self.cases |= dict.fromkeys(cases)
        return self._rerun(worst, cases) if cases else None

    def _growth(self, attempt: Attempt) -> Growth | None:
        """Time ever more of the hardest cases, until it shows that each has a cost of its own."""
        cases = sorted(attempt.test.cases, key=lambda c: _difficulty(self.oracle, c), reverse=True)
        size, one, most, limit = 1, 0.0, len(cases) // 2, attempt.run.seconds
        while size <= most:
            rerun = self._rerun(attempt, tuple(cases[:size]))
            if rerun is None or rerun.failed:
                break
            more = rerun.run.seconds
            one = more if size == 1 else one
            if more - one > max(one / 2, NOTICEABLE):
                whole = (more - one) * len(cases) / (size - 1)
                return Growth(one, size, more, len(cases)) if 2 * whole > limit else None
            times = min(8, limit / 2 / max(more, 0.01))  # so that it takes half the limit at most
            size = max(size + 1, min(most, int(size * times)))
        return None

    def _rerun(self, source: Attempt, cases: Cases) -> Attempt | None:
        """None once the budget is spent."""
        if cases not in self.known:
            hangs = sum(a.abort == Verdict.TIME_LIMIT for a in self.attempts[:1] + self.reruns)
            most_hangs = 1 if self.examiner.for_class else MOST_HANGS
            if len(self.reruns) >= MOST_RERUNS or hangs >= most_hangs:
                return None
            title, _, kind, _ = source.test
            test = Test(title, cases, "plain" if kind == "plain" else "oversize")
            self.known[cases] = self.examiner.attempt(self.program, test)
            self.reruns.append(self.known[cases])
        return self.known[cases]

    def _shrink(self, attempt: Attempt) -> None:
        parts = (part for part in self._parts(attempt) if 0 < len(part) < len(attempt.test.cases))
        reruns = (self._rerun(attempt, part) for part in parts)
        if smaller := next((rerun for rerun in reruns if rerun and rerun.failed), None):
            self._shrink(smaller)

    def _parts(self, attempt: Attempt) -> Iterator[Cases]:
        """Smaller inputs that might fail too, the smallest first."""
        cases = attempt.test.cases
        for _, at in wrong_cases(self.oracle, [attempt])[:1]:
            plainest = next(filterfalse(self.oracle.is_idle, self.cases), cases[0])
            yield (cases[at],)
            yield from ((one, cases[at]) for one in (plainest, cases[at - 1], cases[0]) if at)
            yield cases[: at + 1]
        half = len(cases) // 2
        yield from (cases[:half], cases[half:], cases[:-1], cases[1:])
