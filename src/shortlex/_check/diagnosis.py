"""Naming the cause of the failures, but only one that explains them all and contradicts no pass.

An explanation is a function that yields the diagnoses which fit the evidence: usually none, and
several where the evidence cannot tell them apart. They are tried from the most specific to the most
general, and the first that yields anything is the answer. To add one, put it in `_EXPLANATIONS`.
"""

from __future__ import annotations

from shortlex._check import method, probes
from shortlex._check.evidence import FALSE, NOT_BEST, Diagnoses, Diagnosis, Evidence
from shortlex._check.marking import SPACING, Mark, Reply, Verdict, has_extra_answer, lines_of
from shortlex._check.mistakes import Mistake, mistakes
from shortlex._check.trial import Attempt
from shortlex._judges.definitions import squeezed

FEWEST_ALIKE = 3  # outputs or lengths that make a pattern


def diagnose(seen: Evidence) -> list[Diagnosis]:
    """The causes that each explain every failure; none if there is no failure or no such cause."""
    found = (list(dict.fromkeys(explain(seen))) for explain in _EXPLANATIONS if seen.verdicts)
    return next(filter(None, found), [])


def _input_ignored(seen: Evidence) -> Diagnoses:
    outputs = [attempt.run.output for attempt in seen.attempts]
    if len(outputs) >= FEWEST_ALIKE and len(set(outputs)) == 1 and outputs[0] and not seen.aborts:
        files = None if seen.judge.streams_only else seen.judge.files
        yield seen.cause("input-ignored", files and "input-elsewhere", input=files and files[0])


def _extra_case(seen: Evidence) -> Diagnoses:
    if seen.judge.many and all(a.marks and a.marks[-1].failed for a in seen.attempts):
        extra = {has_extra_answer(seen.oracle, a.test.cases, a.run.output) for a in seen.attempts}
        if extra - {None} == {True}:
            yield seen.cause("extra-case")


def _first_case_only(seen: Evidence) -> Diagnoses:
    def stops_after_one(marks: list[Mark]) -> bool:
        return bool(marks) and not marks[0].failed and not any(mark.actual for mark in marks[1:])

    if Verdict.NO_OUTPUT in seen.verdicts and all(stops_after_one(a.marks) for a in seen.attempts):
        yield seen.cause("first-case-only")


def _wrong_limit(seen: Evidence) -> Diagnoses:
    """The search is right, and only its test of the limit is wrong."""
    allows = seen.judge.allows

    def is_at_limit(mark: Mark) -> bool:
        word = seen.oracle.answer(mark.case) if mark.failed or not mark.idle else None
        return word is not None and not allows(mark.case, len(word) + 1)

    def is_over(mark: Mark) -> bool:
        true_length = mark.verdict == Verdict.WRONG_ANSWER and seen.excess(mark) == 0
        return true_length or mark.verdict == Verdict.OVER_LIMIT

    if seen.verdicts == {Verdict.WORD_MISSED} and seen.wrong == [*filter(is_at_limit, seen.marks)]:
        yield seen.cause("limit-off-by-one", "limit-strict")
    elif not seen.aborts and all(map(is_over, seen.wrong)):
        if seen.judge.is_limited and not any(mark.reply == Reply() for mark in seen.marks):
            yield seen.cause("limit-ignored")
        elif all(m.reply and allows(m.case, (m.reply.length or 0) - 1) for m in seen.wrong):
            yield seen.cause("limit-off-by-one", "limit-lax")


def _known_mistake(seen: Evidence) -> Diagnoses:
    """A pass where no move is needed contradicts nothing: programs often treat that case apart."""
    if not seen.verdicts & FALSE or seen.verdicts - FALSE - NOT_BEST:
        return
    large, marks = seen.oracle.large, [mark for mark in seen.marks if mark.failed or not mark.idle]
    marks.sort(key=lambda mark: (mark.reply is None or mark.reply.word is None, not mark.failed))

    def fits(mistake: Mistake, mark: Mark) -> bool:
        if mark.reply and large and mark.reply.word is None:
            return not mark.failed  # it would take a search without end to know
        return mark.reply is not None and mistake.fits(mark.case, mark.reply)

    for mistake in mistakes(seen.oracle):
        if all(fits(mistake, mark) for mark in marks):
            yield Diagnosis(mistake.name, mistake.text)


def _lengths_off_by_one(seen: Evidence) -> Diagnoses:
    """A length that is one too high may be over the limit, and is then no answer at all."""
    lengths = [(m, len(word)) for m in seen.marks if (word := seen.oracle.answer(m.case))]
    if len(lengths) < FEWEST_ALIKE or seen.verdicts - FALSE or not seen.judge.length_only:
        return

    def are_off_by(gap: int) -> bool:
        claims = ((m, n + gap if seen.judge.allows(m.case, n + gap) else None) for m, n in lengths)
        return all(mark.reply == Reply(None, length) for mark, length in claims)

    if are_off_by(1):
        if not any(mark.idle for mark in seen.wrong):  # where any bound is 0
            yield seen.cause("bound-too-high")
        yield seen.cause("length-off-by-one", "one-too-high")
    elif are_off_by(-1):
        yield seen.cause("length-off-by-one", "one-too-low")


def _cell_before_moves(seen: Evidence) -> Diagnoses:
    """Every answer would be right, if the cells that it shows were those of the start."""
    oracle = seen.oracle

    def shows_the_start(number: int, mark: Mark) -> bool:
        case, word = mark.case, mark.word(oracle)
        stale = seen.judge.output(number, case, word, end=case.start)
        return squeezed(stale) == squeezed(mark.actual)

    numbered = (pair for attempt in seen.attempts for pair in enumerate(attempt.marks, 1))
    if seen.verdicts == {Verdict.WRONG_LENGTH} and all(shows_the_start(*p) for p in numbered):
        yield seen.cause("cell-before-moves")


def _stale_state(seen: Evidence) -> Diagnoses:
    """No first case ever fails, and cases that failed in company pass alone."""
    alone = {a.test.cases[0]: a for a in seen.attempts if len(a.test.cases) == 1}

    def is_proof(attempt: Attempt) -> bool:
        cases = attempt.test.cases
        if attempt.abort is None:
            return any(mark.failed and mark.case in alone for mark in attempt.marks)
        if len(cases) != 2 or not all(case in alone for case in cases):
            return False
        apart = sum(alone[case].run.seconds for case in cases)
        return attempt.abort != Verdict.TIME_LIMIT or attempt.run.seconds > 4 * apart

    firsts = [a.failed for a in alone.values()] + [
        m.failed for a in seen.attempts for m in a.marks[:1]
    ]
    in_search = seen.verdicts - {Verdict.WHITE_SPACE, Verdict.WRONG_LENGTH}  # not just case numbers
    if in_search and not any(firsts) and any(map(is_proof, seen.attempts)):
        yield seen.cause("stale-state")


def _no_move_case(seen: Evidence) -> Diagnoses:
    """Only cases that need no move fail, and by more than white space."""
    others = [mark for mark in seen.marks if not mark.idle]
    if others and not any(mark.failed for mark in others) and seen.verdicts - SPACING:
        ended = [list(map(seen.oracle.is_idle, a.test.cases)) for a in seen.attempts if a.abort]
        if not ended or (all(map(any, ended)) and any(map(all, ended))):
            yield seen.cause("no-move-case")


def _shared_verdict(seen: Evidence) -> Diagnoses:
    """Where to look, if every failure is of one kind. What is not shortest is not first either."""
    verdicts = set(seen.verdicts)
    if seen.only_too_long and verdicts & {Verdict.NOT_SHORTEST, Verdict.WRONG_ANSWER}:
        verdicts -= {Verdict.NOT_FIRST, Verdict.WORD_MISSED}
    silent = Verdict.NO_OUTPUT in verdicts and not any(a.run.output for a in seen.attempts)
    if silent or Verdict.WHITE_SPACE in verdicts:
        verdicts.discard(Verdict.EMPTY_LINE_MISSING)
    if len(verdicts) != 1 or seen.aborts:
        return
    key = name = verdicts.pop().value
    if name == Verdict.WHITE_SPACE:
        key = _white_space(next(mark for mark in seen.wrong if mark.verdict == name))
    elif name == Verdict.WRONG_ANSWER and seen.only_too_long:
        key = "too-high"
    elif name == Verdict.WRONG_ANSWER and all((seen.excess(m) or 0) < 0 for m in seen.wrong):
        key = "too-low"
    yield Diagnosis(name, seen.oracle.say(f"advice.{key}"))


def _white_space(mark: Mark) -> str:
    right, given = ([line.rstrip() for line in lines_of(t)] for t in (mark.expected, mark.actual))
    if right == given:
        return "trailing-space"
    if [*filter(None, right)] == [*filter(None, given)]:
        return "blank-lines"
    return "inner-space" if [*map(squeezed, right)] == [*map(squeezed, given)] else "line-breaks"


_EXPLANATIONS = (
    *(probes.other_files, method.search_per_case, _input_ignored, _extra_case, _first_case_only),
    *(_wrong_limit, _known_mistake, _lengths_off_by_one, _cell_before_moves),
    *(method.slip_in_rank, method.mistyped_move, _stale_state, _no_move_case, probes.overflow),
    *(method.late_boards, method.shared_entry, _shared_verdict),
)
