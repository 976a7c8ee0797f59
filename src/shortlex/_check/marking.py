"""Marking one output: cut it into a piece for each case, and give each piece a verdict.

A piece is read leniently, so that a right word among wrong spaces is still seen to be right, and
then compared with what the judge's own format makes of that word. So no format is parsed here.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from enum import StrEnum
from itertools import islice, takewhile
from operator import eq
from typing import NamedTuple

from shortlex._check.oracle import Oracle
from shortlex._judges.definitions import Case, squeezed
from shortlex._model.errors import quoted
from shortlex._model.moves import Word

Lines = list[str]

_MOST_LINES = 100  # of one answer among several
_LAST_NUMBER = re.compile(r"[\s:=](\d{1,18})\s*$")
_PROMPT_END = re.compile(r"[:>?=\uff1a\uff1f\ufeff]\s*$")  # or a byte order mark


class Verdict(StrEnum):
    """The values are those of `--json`."""

    CORRECT = "correct"
    WHITE_SPACE = "white-space"
    EMPTY_LINE_MISSING = "empty-line-missing"
    EXTRA_OUTPUT = "extra-output"
    WRONG_LENGTH = "wrong-length"
    WRONG_ANSWER = "wrong-answer"
    NOT_FIRST = "not-first"
    NOT_SHORTEST = "not-shortest"
    OVER_LIMIT = "over-limit"
    WORD_MISSED = "word-missed"
    INVALID_WORD = "invalid-word"
    NO_OUTPUT = "no-output"
    CRASH = "crash"
    TIME_LIMIT = "time-limit"
    OUTPUT_LIMIT = "output-limit"
    MEMORY_LIMIT = "memory-limit"
    COMPILE_ERROR = "compile-error"
    NOT_RUN = "not-run"


SPACING = {Verdict.WHITE_SPACE, Verdict.EMPTY_LINE_MISSING}
_VALID = {Verdict.CORRECT, Verdict.NOT_FIRST, Verdict.NOT_SHORTEST, Verdict.OVER_LIMIT}


class Reply(NamedTuple):
    """What a program claims: a word, a length where the judge asks no more, or that none exists."""

    word: Word | None = None
    length: int | None = None

    @classmethod
    def of(cls, oracle: Oracle, word: Word | None) -> Reply:
        """What the judge's format shows of a word."""
        if word is None:
            return cls()
        return cls(None if oracle.judge.length_only else word, len(word))


class Mark(NamedTuple):
    """The verdict on one case."""

    case: Case
    verdict: Verdict
    reply: Reply | None  # None: nothing that can be read as one
    expected: str
    actual: str
    idle: bool  # the case needs no move

    @property
    def failed(self) -> bool:
        """Whether a judge could reject it."""
        return self.verdict != Verdict.CORRECT

    def word(self, oracle: Oracle) -> Word | None:
        """The word of an acceptable reply: its own or, if it shows none, the right one."""
        own = self.reply and self.reply.word
        return oracle.answer(self.case) if own is None else own


def right_marks(oracle: Oracle, cases: Sequence[Case]) -> list[Mark]:
    """The marks of the judge's own output."""
    words = zip(cases, oracle.outputs(cases), map(oracle.answer, cases), strict=True)
    return [
        Mark(case, Verdict.CORRECT, Reply.of(oracle, word), text, text, word == ())
        for case, text, word in words
    ]


def mark_output(oracle: Oracle, right: list[Mark], output: str) -> list[Mark]:
    """A mark for each of `right_marks`. CRLF is as good as LF, and the last line needs no end."""
    judge, expected = oracle.judge, [mark.expected for mark in right]
    if output == "".join(expected):
        return right
    lenient, lines = judge.spacing is squeezed, lines_of(output)
    numbered = judge.templates.word in ("{length} {word}", "{length}")
    digits_are_lengths = judge.length_only or not re.search(r"\d", "".join(judge.move_names))
    if lenient and numbered and digits_are_lengths:
        lines = re.split(r"(?<!\S)(?=-?\d)", " ".join(output.split()))  # a case for each length
        lines = [line for line in lines if line]
    if judge.many and (judge.templates.wrap or "\n" in (judge.templates.separator or "")):
        pieces = _pieces_of_any_height(oracle, right, lines)
    else:
        pieces = _pieces(list(map(lines_of, expected)), lines)
    marks = [
        _mark(oracle, number, mark, piece)
        for number, (mark, piece) in enumerate(zip(right, pieces, strict=True), 1)
    ]
    if squeezed(output) != squeezed("".join(expected)):
        return marks
    if lenient:
        return [mark._replace(verdict=Verdict.CORRECT) for mark in marks]
    mild = (Verdict.CORRECT, Verdict.EMPTY_LINE_MISSING)  # the rest were cut in the wrong places
    return [m if m.verdict in mild else m._replace(verdict=Verdict.WHITE_SPACE) for m in marks]


def has_extra_answer(oracle: Oracle, cases: Sequence[Case], output: str) -> bool | None:
    """Whether a right output is followed by one more answer; None if that may be an empty word."""
    lines, size = lines_of(output), len(lines_of(oracle.outputs(cases)[-1]))
    head = "".join(line + "\n" for line in lines[:-size])
    reply = _read(oracle, len(cases) + 1, cases[-1], "\n".join(lines[-size:]))
    if reply is None or any(
        mark.failed for mark in mark_output(oracle, right_marks(oracle, cases), head)
    ):
        return False
    return None if reply.length == 0 else True


def why_wrong(oracle: Oracle, number: int, mark: Mark) -> str | None:
    """Where an invalid word goes wrong, or what is wrong beside a right one."""
    if mark.verdict == Verdict.INVALID_WORD:
        return _why_invalid(oracle, number, mark)
    if mark.verdict == Verdict.WRONG_LENGTH:
        proper = oracle.judge.output(number, mark.case, mark.word(oracle))
        right, given = map(oracle.judge.templates.read, (proper, mark.actual))
        for name in right:
            if name != "word" and given.get(name, right[name]) != right[name]:
                (kind, _, cell), shown = name.partition("_"), quoted(given[name])
                return oracle.say(f"reason.{kind}", given=shown, right=right[name], cell=cell)
    return None


def _why_invalid(oracle: Oracle, number: int, mark: Mark) -> str:
    say, moves, board = oracle.say, oracle.judge.move_names, mark.case.start
    names = _names(oracle, number, mark.case, mark.actual)
    if strange := [name for name in names if name not in moves]:
        return say("reason.no-move", name=quoted(strange[0]), moves=" ".join(moves))
    if not names:
        return say("reason.empty")
    for place, name in enumerate(names, 1):
        if not (move := oracle.word_of(board, [name])) or not (after := oracle.end_of(board, move)):
            shown = oracle.show(board, in_rows=True)
            return say("reason.illegal", place=place, name=quoted(name), board=shown)
        board = after
    if oracle.has_goals:
        return say("reason.no-goal", end=oracle.show(board))
    return say("reason.elsewhere", end=oracle.show(board), goal=oracle.show(mark.case.target))


def lines_of(text: str) -> Lines:
    """The lines of an output, without their LF or CRLF."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _pieces(expected: list[Lines], lines: Lines) -> list[Lines]:
    """The lines of each case, so that one line too few or too many spoils one case only."""
    if len(lines) == sum(map(len, expected)):
        rest = iter(lines)
        return [list(islice(rest, len(piece))) for piece in expected]
    whole = [line for piece in expected for line in piece]
    match = next((match for match in (eq, _carries) if _holds(whole, lines, match)), None)
    pieces, at = [], 0
    for piece in expected:
        begin = at
        for wanted in piece:
            while match and not match(lines[at], wanted):
                at += 1
            at = at + 1 if match else _past(wanted, lines, at)
        pieces.append(lines[begin:at])
    pieces[-1] += lines[at:]
    return pieces


def _pieces_of_any_height(oracle: Oracle, right: list[Mark], lines: Lines) -> list[Lines]:
    """Where a longer word takes more lines: for each case, the fewest that hold a valid one."""
    pieces, at = [], 0
    for number, mark in enumerate(right[:-1], 1):
        tries = (lines[at:end] for end in range(at + 1, min(len(lines), at + _MOST_LINES) + 1))
        valid = (one for one in tries if _mark(oracle, number, mark, one).verdict in _VALID)
        pieces.append(next(valid, lines[at : at + len(lines_of(mark.expected))]))
        at += len(pieces[-1])
    return [*pieces, lines[at:]]


def _past(wanted: str, lines: Lines, at: int) -> int:
    """Step over a blank line if one is wanted and there; otherwise over the next line of text."""
    if not wanted.strip():
        return at + (at < len(lines) and not lines[at].strip())
    while at < len(lines) and not lines[at].strip():
        at += 1
    return at + 1


def _holds(wanted: Lines, lines: Lines, match: Callable[[str, str], bool]) -> bool:
    """Whether the wanted lines all occur, in order."""
    rest = iter(lines)
    return all(any(match(line, one) for line in rest) for one in wanted)


def _carries(line: str, wanted: str) -> bool:
    """Whether the line is the wanted one, perhaps after a prompt."""
    line, wanted = line.rstrip(), wanted.rstrip()
    before = line.removesuffix(wanted)
    return line.endswith(wanted) and (not before or bool(_PROMPT_END.search(before[-80:])))


def _mark(oracle: Oracle, number: int, right: Mark, lines: Lines) -> Mark:
    case, expected, actual = right.case, right.expected, "".join(line + "\n" for line in lines)
    if actual == expected:
        return right
    oracle.run.check()
    if squeezed(actual) == squeezed(expected):
        return right._replace(verdict=_form_verdict(oracle, expected, actual), actual=actual)
    may_be_blank = right.idle or not oracle.judge.output(number, case, ()).strip()
    if not lines or not (actual.strip() or may_be_blank):
        return right._replace(verdict=Verdict.NO_OUTPUT, reply=None, actual=actual)
    reply = _read(oracle, number, case, actual)
    verdict = (_length_verdict if oracle.judge.length_only else _word_verdict)(oracle, case, reply)
    if reply is not None and verdict == Verdict.CORRECT:
        word = oracle.answer(case) if oracle.judge.length_only else reply.word
        verdict = _form_verdict(oracle, oracle.judge.output(number, case, word), actual)
    if verdict != Verdict.CORRECT and _holds(lines_of(expected), lines, _carries):
        verdict, reply = Verdict.EXTRA_OUTPUT, right.reply
    return right._replace(verdict=verdict, reply=reply, actual=actual)


def _read(oracle: Oracle, number: int, case: Case, text: str) -> Reply | None:
    """What an answer claims, even under a label that is wrong."""
    judge = oracle.judge
    if squeezed(text) == squeezed(judge.output(number, case, None)):
        return Reply()
    if judge.length_only and (length := judge.templates.read(text).get("length")):
        return Reply(None, int(length))
    for template, word in (judge.templates.no_answer, None), (judge.templates.no_move, ()):
        if _ends_like(template, text) and judge.read_word(text) is None:
            return Reply.of(oracle, word)
    if judge.length_only:
        last = judge.templates.word.endswith("{length}") and _LAST_NUMBER.search(text[-40:])
        return Reply(None, int(last[1])) if last else None
    moves = oracle.word_of(case.start, names := _names(oracle, number, case, text))
    return Reply.of(oracle, moves) if len(moves) == len(names) else None


def _ends_like(template: str | None, text: str) -> bool:
    """Whether the text ends in the words that follow the template's label."""
    words = (template or "").partition("{case}")[2].partition(" ")[2].split()
    return bool(words) and text.split()[-len(words) :] == words


def _names(oracle: Oracle, number: int, case: Case, text: str) -> list[str]:
    """The word in an answer. In one out of shape, that is what follows any length and label."""
    if (in_shape := oracle.judge.read_word(text)) is not None:
        return in_shape
    moves, letters = oracle.judge.move_names, oracle.judge.has_letters

    def names(token: str) -> Sequence[str]:
        return token if letters else [token]

    def is_label(token: str) -> bool:
        return token.isdigit() or not all(name in moves for name in names(token))

    tokens = text.split()
    head = tokens[: len(oracle.judge.output(number, case, ()).split())]
    body = tokens[len(list(takewhile(is_label, head))) :]
    return [name for token in body for name in names(token)]


def _word_verdict(oracle: Oracle, case: Case, reply: Reply | None) -> Verdict:
    if reply is None:
        return Verdict.INVALID_WORD
    word, best = reply.word, oracle.answer(case)
    if word is None:
        return Verdict.CORRECT if best is None else Verdict.WORD_MISSED
    if not oracle.reached(case, oracle.end_of(case.start, word)):
        return Verdict.INVALID_WORD
    judge = oracle.judge
    if best is None or not judge.allows(case, len(word)):
        return Verdict.OVER_LIMIT
    if judge.any_word or word == best or (judge.any_shortest and len(word) == len(best)):
        return Verdict.CORRECT
    return Verdict.NOT_SHORTEST if len(word) > len(best) else Verdict.NOT_FIRST


def _length_verdict(oracle: Oracle, case: Case, reply: Reply | None) -> Verdict:
    if reply == Reply.of(oracle, oracle.answer(case)):
        return Verdict.CORRECT
    return Verdict.WORD_MISSED if reply == Reply() else Verdict.WRONG_ANSWER


def _form_verdict(oracle: Oracle, proper: str, actual: str) -> Verdict:
    """How an acceptable reply is printed."""
    if oracle.judge.spacing(actual) == oracle.judge.spacing(proper):
        return Verdict.CORRECT
    if squeezed(actual) != squeezed(proper):
        return Verdict.WRONG_LENGTH
    return Verdict.EMPTY_LINE_MISSING if actual + "\n" == proper else Verdict.WHITE_SPACE
