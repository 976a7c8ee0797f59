"""Words as people type and read them: `BCAB`, `R U2 R'`, `(R U)3`, `[R, U]`, `a*b^-1`, `-l.r`.

Reading is a scan for the longest name at each point, so an exact name always wins over a power of
a shorter one. Groups are counted before they are written out, so a huge repeat costs no memory.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import prod

from shortlex._model import perm as perms
from shortlex._model.board_text import fold
from shortlex._model.errors import InputError, counted, quoted, suggestion
from shortlex._model.hints import NamedTuple
from shortlex._model.limits import MAX_WORD, check_limit
from shortlex._model.moves import Move, Slide, Turn, power_name
from shortlex._model.pieces import Board

Power = tuple[Move, int]  # a move and its exponent

_PRIMES = "'`\u2018\u2019\u2032"  # as keyboards, phones and web pages write it
_AMOUNT = rf"([0-9]*)([{_PRIMES}]?)(?:\^(?:([-+]?[0-9]+)|\(([-+]?[0-9]+)\)))?"
_TIMES = r"(i)|[*\u00d7]([0-9]+)"  # may follow an amount, but could also begin the next move
_COMMENT = r"(?s)//[^\r\n]*|/\*(?:.*?(\*/)|.*)"
_UNIT = r"(?i:[fqshe]|[hqfs]tm|moves?)\*?"  # what a solver counts; a star says "optimal"
_LENGTH = rf"(?<!\^)(\(([0-9]{{1,9}})( ?{_UNIT}(?:, ?[0-9]+ ?{_UNIT})*+)?\))(?!\S)"
_PAIR_COMMENT = r"(?s)/\*.*?\*/|(?<!\S)//(?=[ UD]*[^\W\dUD])[^\r\n]*"  # `//` may be two moves
_PAIR = r"(?<![\w^-])(\()? *+([-+]?\d{1,9}+) *+, *+([-+]?\d{1,9}+) *+(?(1)\))"
_MINUS = str.maketrans("\u2212\u2013", "--")  # as typesetters write it
_MARKS = "()[],;:.*\uff0c"
_CLOSERS = {"(": ")", "[": "]"}


class _Group(NamedTuple):
    """An open bracket: where its moves begin, and where a `,` or `:` parted them."""

    closer: str
    begin: int
    marks: list[tuple[str, int]]


class Vocabulary:
    """The names that a typed word may use. Printed words use only those that are `in_play`."""

    def __init__(self, moves: Iterable[Move], in_play: Sequence[str] = ()) -> None:
        self._moves = {move.name: move for move in moves}
        self._lengths = sorted({len(name) for name in self._moves}, reverse=True)
        self._characters = set("".join(self._moves))  # in a name, `/` and `^` are not notation
        self.joiner: str | None = " "  # what parts the moves of every word; None if it varies
        if all(len(name) == 1 for name in in_play):
            longer = (name for name in self._moves if len(name) > 1)
            self.joiner = None if any(map(set(in_play).issuperset, longer)) else ""

    def __contains__(self, name: str) -> bool:
        return name in self._moves

    def read(self, text: str) -> list[Power]:
        """The moves of a word, with its groups written out."""
        word: list[Power] = []
        groups: list[_Group] = []
        for item, exponent in self._scan(self._without_remarks(text)):
            if isinstance(item, Move):
                word.append((item, exponent))
            elif item in _CLOSERS:
                groups.append(_Group(_CLOSERS[item], len(word), []))
            elif item in ")]":
                if not groups or groups[-1].closer != item:
                    raise InputError(f"{quoted(item)} closes nothing in {quoted(text)}")
                _close(word, groups.pop(), exponent)
            elif groups and groups[-1].closer == "]" and item in ",:":
                groups[-1].marks.append((item, len(word)))
            elif item == ":":
                raise InputError(f"':' belongs inside [A: B], in {quoted(text)}")
            check_limit(len(word), MAX_WORD, "moves in a word")
        if groups:
            raise InputError(f"{quoted(groups[-1].closer)} is missing in {quoted(text)}")
        return word

    def single(self, text: str) -> Power:
        """The one move, or power of one, that `text` names."""
        items = list(self._scan(text))
        if len(items) != 1 or not isinstance(items[0][0], Move):
            raise InputError(f"{quoted(text)} is not one move; part the moves with commas")
        return items[0][0], items[0][1]

    def _name_at(self, token: str, at: int) -> Move | None:
        for length in self._lengths:
            move = self._moves.get(token[at : at + length])
            if move is not None:
                return move
        return None

    def _signed_name_at(self, token: str, at: int) -> tuple[Move | None, int, int]:
        """The move named here, -1 if a dash undoes it, and where its name begins.

        A dash straight after another move could be meant to part the two, and is not read.
        """
        move = self._name_at(token, at)
        if token[at] == "-" and (at == 0 or token[at - 1] in "([,;:.*"):
            undone = self._name_at(token, at + 1)
            # With `-f1` and `f12` among the names, `-f12` is no power of the first.
            numbered = (
                move and undone and move.name[-1].isdigit() and len(undone.name) >= len(move.name)
            )
            if undone and (move is None or numbered):
                return undone, -1, at + 1
        return move, 1, at

    def _without_remarks(self, text: str) -> str:
        """The text without comments, and without the lengths that solvers print after a word."""
        if "/" in text and "/" not in self._characters:
            text = re.sub(_COMMENT, _blanked, text)
        if ")" in text or "]" in text:
            self._refuse_x(text)
        if "(" not in text or "(" in self._characters:
            return text
        *parts, rest = re.split(_LENGTH, text)
        kept = ""
        for at in range(0, len(parts), 4):
            word, bracket, number, unit = parts[at : at + 4]
            kept += word + ("" if self._is_length(word, bracket, int(number), unit) else bracket)
        return kept + rest

    def _refuse_x(self, text: str) -> None:
        """Cubers write `(R U)x2` for a repeat, but `x2` is also one of their rotations.

        After a space it is that rotation, unless the count is one that no cuber gives it.
        """
        is_cube = "x" in self and self._moves["x"].action.order() == 4
        space = r"(?:\s+(?=x(?:[3-9]|[0-9]{2})))?" * is_cube
        found = re.search(rf"([(\[][^()\[\]]*+)?[)\]](?={space}x([0-9]+))", text)
        if found and self._characters.isdisjoint(")]"):
            group, count = found[0] if found[1] else f"...{found[0]}", found[2]
            is_move = "x" in self and (count == "2" or not is_cube)
            move = f", or {quoted(f'{group} x{count}')} for the move" if is_move else ""
            raise InputError(
                f"{quoted(f'{group}x{count}')}: write {quoted(group + count)} for a repeat{move}"
            )

    def _is_length(self, word: str, bracket: str, number: int, unit: str | None) -> bool:
        """Whether the bracket after a word is its length, such as `(18f*)`, `(20q)` or `(18)`.

        On a cube `3f` is also a wide move, so there the number has to be right.
        """
        moves = len(re.findall(r"\w\S*", word))
        try:
            list(self._scan(bracket))
        except InputError:
            return bool(unit) or number == moves
        if unit and moves and number != moves:
            raise InputError(
                f"{quoted(bracket)} is not the length of the {counted(moves, 'move')} before it: "
                "leave it out or, if it is a move, write it without brackets"
            )
        return bool(unit and moves)

    def _tokens(self, text: str) -> Iterator[str]:
        """The runs of text between spaces. A space beside `^` or `*` parts nothing."""
        for mark in "^*":
            if mark in text and mark not in self._characters:
                text = mark.join(part.strip() for part in text.split(mark))
        for token in text.split():
            yield token if token.isascii() or self._signed_name_at(token, 0)[0] else fold(token)

    def _scan(self, text: str) -> Iterator[tuple[Move | str, int]]:
        """Each move or punctuation mark, with the exponent that follows it."""
        for token in self._tokens(text):
            at = 0
            while at < len(token):
                move, sign, at = self._signed_name_at(token, at)
                if move is None and token[at] not in _MARKS:
                    raise self._unknown(token, at)
                item, after = (move, at + len(move.name)) if move else (token[at], at + 1)
                exponent = 1
                if token[at] in ")]" or (move and self._name_at(token, after) is None):
                    exponent, after = self._amount(token, after)
                if move and not _is_power(move, exponent, token[at:after]):
                    raise self._unknown(token, at)
                yield item, sign * exponent
                at = after

    def _amount(self, token: str, at: int) -> tuple[int, int]:
        """The exponent written at `at` (1 if none is), and where it ends."""
        amount = re.compile(_AMOUNT).match(token, at)
        assert amount is not None  # the pattern also matches nothing
        factors, at = [amount[1], amount[2] and "-1", amount[3], amount[4]], amount.end()
        while times := re.compile(_TIMES).match(token, at):
            if self._name_at(token, at) or (times[2] and self._name_at(token, at + 1)):
                break
            factors.append(times[2] or "-1")
            at = times.end()
        if len(factors) > 8 or any(len(factor) > 18 for factor in filter(None, factors)):
            raise InputError(f"the repeat count in {quoted(token)} is too large")
        return prod(map(int, filter(None, factors))), at

    def _unknown(self, token: str, at: int) -> InputError:
        """A short name one letter off, or in the other case, is another move: it gets no hint."""
        if token[at] == "^":
            return InputError(f"'^' goes between a move and a whole number, in {quoted(token)}")
        runs_together = self._lengths[:1] == [1] and at > 0
        wrong = token[at] if runs_together else re.split(r"(?<=.)[()\[\],.*^]", token[at:])[0]
        names = list(self._moves)
        listing = " ".join(map(quoted, names[:20])) + (" ..." if len(names) > 20 else "")
        hint = f"; the moves are {listing}"
        if {wrong.lower(), wrong.lower().rstrip("2'")} & {
            n.lower() for n in names if n not in wrong
        }:
            hint = f" (letter case matters){hint}"
        elif len(wrong) > 3 and wrong.isalpha():
            hint = suggestion(wrong, names) or hint
        where = "" if wrong == token else f" in {quoted(token)}"
        return InputError(f"unknown move {quoted(wrong)}{where}{hint}")

    def spell(self, names: Sequence[str]) -> str:
        """A word as it is printed. Letters run together, unless that reads as another word."""
        if self.joiner is not None:
            return self.joiner.join(names)
        with suppress(InputError):
            if self.read("".join(names)) == [(self._moves[name], 1) for name in names]:
                return "".join(names)
        return " ".join(names)


class PairVocabulary(Vocabulary):
    """The Square-1's words as the World Cube Association writes them: `(1,0)/ (-3,2)/`.

    A pair turns the top and the bottom layer by so many twelfths of a turn, each clockwise as seen
    from its own side, and `/` turns the right half over. The puzzle's own moves are U, D and `/`.
    """

    def read(self, text: str) -> list[Power]:
        """The moves of a word. A layer that a pair does not turn is no move."""
        text = fold(re.sub(_PAIR_COMMENT, " ", text)).translate(_MINUS)
        return super().read(re.sub(_PAIR, _as_moves, text))

    def spell(self, names: Sequence[str]) -> str:
        """The word in pairs. A layer's second turn in a row begins a new pair.

        >>> from shortlex import load
        >>> load("square1").vocabulary.spell(["U", "/", "U3'", "D2", "/", "/", "D", "D"])
        '(1,0)/ (-3,2)/ / (0,1) (0,1)'
        """
        pairs: list[dict[str, int]] = []
        for name in names:
            move, exponent = name[0], int(name[1:].rstrip("'") or 1) * (-1 if "'" in name else 1)
            if not pairs or move in pairs[-1] or "/" in pairs[-1]:
                pairs.append({})
            pairs[-1][move] = exponent
        return " ".join(
            f"({pair.get('U', 0)},{pair.get('D', 0)})" * (pair.keys() != {"/"})
            + "/" * ("/" in pair)
            for pair in pairs
        )


def _as_moves(pair: re.Match[str]) -> str:
    turns = zip("UD", map(int, pair.group(2, 3)), strict=True)
    return "".join(f" {layer}^{amount}" for layer, amount in turns if amount) + " "


def multiplied(word: Iterable[Power], cells: int) -> Turn:
    """The one move that does what a word of turns does."""
    numbers: dict[tuple[str, int], int] = {}
    factors: list[perms.Perm] = []
    sequence = []
    for move, exponent in word:
        sequence.append(numbers.setdefault((move.name, exponent), len(factors)))
        if len(numbers) > len(factors):
            factors.append(move.perm if exponent == 1 else perms.power(move.perm, exponent))
    return Turn(perms.product(cells, factors, sequence))


def slid_along(start: Board, blank: int, word: Iterable[Power]) -> Board:
    """The board after a word of slides, at a cost that does not grow with the board."""
    board = list(start)
    ways: dict[tuple[str, bool], Slide] = {}
    for place, ((name, action), exponent) in enumerate(word, 1):
        check_limit(abs(exponent), len(board), f"repeats of {quoted(name)}")
        if (name, exponent < 0) not in ways:
            assert isinstance(action, Slide)
            ways[name, exponent < 0] = action.power(-1) if exponent < 0 else action
        path = ways[name, exponent < 0].walk(blank, abs(exponent))
        if exponent and not path:
            raise off_board(place, power_name(name, exponent, None))
        for cell in path:
            board[blank], board[cell], blank = board[cell], board[blank], cell
    return tuple(board)


def off_board(place: int, name: str) -> InputError:
    """The error for a slide that is illegal."""
    return InputError(f"move {place} of the word, {quoted(name)}, takes the blank off the board")


def _blanked(comment: re.Match[str]) -> str:
    if comment[0].startswith("/*") and not comment[1]:
        raise InputError(f"'*/' is missing after {quoted(comment[0])}")
    return " "


def _is_power(move: Move, exponent: int, typed: str) -> bool:
    """False where digits after a name that ends in one are a misspelt name: `F13` for `F1`."""
    if not (move.name[-1].isdigit() and typed[len(move.name) :][:1].isdigit()):
        return True
    order = move.action.order()
    return abs(exponent) >= 2 and (order is None or abs(exponent) < order)


def _undone(word: Sequence[Power]) -> list[Power]:
    return [(move, -exponent) for move, exponent in reversed(word)]


def _close(word: list[Power], group: _Group, repeats: int) -> None:
    """Write out the group that ends `word`: [A, B] is A B A' B', and [A: B] is A B A'."""
    inner = word[group.begin :]
    if group.closer == "]":
        if len(group.marks) != 1:
            raise InputError("square brackets hold [A, B] or [A: B]")
        mark, middle = group.marks[0]
        inner += _undone(word[group.begin : middle])
        if mark == ",":
            inner += _undone(word[middle:])
    check_limit(group.begin + len(inner) * abs(repeats), MAX_WORD, "moves in a word")
    word[group.begin :] = (inner if repeats > 0 else _undone(inner)) * abs(repeats)
