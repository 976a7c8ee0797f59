"""The part of GAP that writes down permutations: assignments, lists, products and `Group`.

Anything else in the language is refused, so no file can make us run a loop. But once a group is
made, nothing can change its generators, so what a file goes on to do with it is passed over.

A permutation is kept as a move of the cells up to its largest point: `(1,2,3)` is `(2, 0, 1)`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from shortlex._model import perm as perms
from shortlex._model.errors import InputError, quoted, suggestion
from shortlex._model.limits import MAX_CELLS, check_limit
from shortlex._model.perm import Perm, check_cells
from shortlex._runtime.reading import FileError, at, whole_number

_COMMENT = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)|#[^\n]*+|^>', re.MULTILINE)
_PROMPT = re.compile(r"^[^\S\n]*+gap>", re.MULTILINE)
_TOKEN = re.compile(
    r"(?P<cycles>(?:\(\s*+(?:(?:\d++\s*+,\s*+)++\d*+\s*+)?\)\s*+)++)"
    r'|\w+|:=|\.\.|"(?:[^"\\\n]++|\\.)*+"?|\S'
)
_QUERY = re.compile(  # functions whose results we have no use for, and which change nothing
    r"Size|Order|Print|Display|Length|Elements|Orbits?|StructureDescription|Factorization"
    r"|GrowthFunctionOfGroup|(Nr|Largest|Smallest)?MovedPoints?|SignPerm|Is[A-Z]\w*"
    r"|FreeGroup|LoadPackage|LogTo|SetInfoLevel|SizeScreen"
)
_GROUPS = ("Group", "GroupWithGenerators", "GroupByGenerators", "PermutationGroup")
_MAX_STEPS = 40_000_000  # points handled in one file
_MAX_DEPTH = 50


class Value(NamedTuple):
    """What an expression stands for, and the variable that it came from, if it is just that."""

    content: int | Perm | list[Value]
    line: int
    name: str | None = None


class Script(NamedTuple):
    """The variables in order of assignment, and the generators of each `Group`."""

    variables: dict[str, Value]
    groups: list[Value]


class _Token(NamedTuple):
    text: str
    line: int
    is_cycles: bool = False


def parse(text: str) -> Script:
    """What the text defines."""
    parser = _ScriptParser(text)
    while parser.token.text:
        with at(parser.token.line):
            parser.statement()
    return parser.script


def _tokens(text: str) -> Iterator[_Token]:
    """The tokens, then empty ones for ever. A run of cycles is one token."""
    text = _COMMENT.sub(lambda found: found[1] or "", text)
    if len(turns := _PROMPT.split(text)) > 1:
        text = "".join(_typed(turn, prompted=bool(place)) for place, turn in enumerate(turns))
    # GAP breaks long output with a backslash, even inside a number.
    text = re.sub(r"\\\n(\w*)", "\\1\n", text)
    line, last = 1, 0
    for found in _TOKEN.finditer(text):
        line += text.count("\n", last, found.start())
        last = found.start()
        yield _Token(found[0], line, found["cycles"] is not None)
    while True:
        yield _Token("", line)


def _typed(turn: str, prompted: bool) -> str:
    """The text from one prompt of a transcript to the next, with GAP's reply left blank."""
    typed, end, rest = turn.rpartition(";")
    if ":=" in rest or (prompted and not end) or (end and rest.partition("\n")[0].strip()):
        return turn
    return typed + end + "\n" * rest.count("\n")


class _ScriptParser:
    def __init__(self, text: str) -> None:
        self._tokens = _tokens(text)
        self._steps = 0
        self.token, self._following = next(self._tokens), next(self._tokens)
        self.script = Script({}, [])
        self._functions: dict[str, Callable[[Value], Perm]] = {
            "PermList": _from_list,
            "Inverse": lambda value: perms.inverse(permutation(value)),
            "Permutation": self._element,  # this and the next are Sage's
            "PermutationGroupElement": self._element,
        }

    def statement(self) -> None:
        first = self.token
        assigns = self._following.text == ":=" and re.fullmatch(r"\w*[^\W\d]\w*", first.text[:1000])
        if assigns:
            self._next()
            self._next()
        if self._is_idle(first.text if assigns else ""):
            while self.token.text not in (";", ""):
                self._next()
        elif assigns:
            if first.text in self.script.variables:
                raise InputError(f"{quoted(first.text)} is given twice")
            self.script.variables[first.text] = Value(self._product(0).content, first.line)
        elif first.text in _GROUPS:
            self._product(0)
        else:
            raise _unread(first, "an assignment such as a := (1,2,3);")
        if self.token.text:
            self._expect(";")

    def _is_idle(self, assigned: str) -> bool:
        """Whether the rest of this statement can have no bearing on the puzzle."""
        if assigned in ("degree", "ip") or self.token.text in _GROUPS:
            return False
        if groups := self.script.groups:
            known = self.script.variables.get(assigned)
            return known is None or known.content is not groups[0].content
        asks = _QUERY.fullmatch(self.token.text) and self._following.text.startswith("(")
        return assigned != "Gen" and bool(asks or self.token.text in (";", "quit", "QUIT"))

    def _next(self) -> _Token:
        token, self.token, self._following = self.token, self._following, next(self._tokens)
        self._spend(80)  # a token takes about as long as so many points
        return token

    def _take(self, text: str) -> bool:
        return self.token.text == text and bool(self._next())

    def _expect(self, text: str) -> None:
        if not self._take(text):
            raise _unread(self.token, repr(text))

    def _spend(self, steps: int) -> None:
        self._steps += steps
        check_limit(self._steps, _MAX_STEPS, "steps to multiply out this file")

    def _product(self, depth: int) -> Value:
        if depth > _MAX_DEPTH:
            raise InputError("the brackets are nested too deeply")
        value = self._power(depth)
        while self.token.text in ("*", "/"):
            divide = self._next().text == "/"
            first, second = permutation(value), permutation(self._power(depth))
            value = Value(
                self._times(first, perms.inverse(second) if divide else second), value.line
            )
        return value

    def _times(self, *factors: Perm) -> Perm:
        cells = max(map(len, factors), default=0)
        self._spend(cells * len(factors))
        return perms.product(cells, [widened(each, cells) for each in factors], range(len(factors)))

    def _power(self, depth: int) -> Value:
        value = self._atom(depth)
        if not self._take("^"):
            return value
        base, exponent = permutation(value), self._atom(depth)
        self._spend(3 * len(base))
        if isinstance(exponent.content, int):
            return Value(perms.power(base, exponent.content), value.line)
        by = permutation(exponent)
        return Value(self._times(perms.inverse(by), base, by), value.line)

    def _atom(self, depth: int) -> Value:
        token = self._next()
        text, line, is_cycles = token
        with at(line):
            if is_cycles:
                return Value(self._times(_cycles(text)), line)
            if text == "-":
                return Value(-whole_number(self._next().text), line)
            if text.isdecimal():
                return Value(whole_number(text), line)
        if text == "(":
            inner = self._product(depth + 1)
            if isinstance(inner.content, int) and self.token.text != ")":
                raise _unread(token, "a cycle such as (1,2,3)")
            self._expect(")")
            return inner
        if text == "[":
            return Value(self._list("]", depth), line)
        if text in _GROUPS:
            return self._group(line, depth, of_sage=text == "PermutationGroup")
        if text in self._functions and self._take("("):
            argument = self._product(depth + 1)
            self._expect(")")
            self._spend(len(images := self._functions[text](argument)))
            return Value(images, line)
        if text in self.script.variables:
            return Value(self.script.variables[text].content, line, text)
        if text[:1].isalpha() and not self.token.text.startswith("("):
            hint = suggestion(text, list(self.script.variables)[:2000])
            raise FileError(line, f"{quoted(text)} is not defined above{hint}")
        raise _unread(token, "cycles, a name, a list or Group(...)")

    def _group(self, line: int, depth: int, of_sage: bool) -> Value:
        if self.script.groups:
            raise second_choice(self.script.groups[0], line)
        self._expect("(")
        generators = self._list(")", depth)
        if generators and isinstance(generators[0].content, list):
            if any(other.content != () for other in generators[1:]):
                raise FileError(line, "Group takes generators, or one list of them")
            generators = generators[0].content
        if of_sage:
            generators = [each._replace(content=self._element(each)) for each in generators]
        self.script.groups.append(Value(generators, line))
        return self.script.groups[-1]

    def _element(self, value: Value) -> Perm:
        """A permutation as Sage takes it, which may also be a list of cycles or of images."""
        if not isinstance(value.content, list):
            return permutation(value)
        self._spend(len(value.content))
        if all(isinstance(entry.content, int) for entry in value.content):
            return _from_list(value)
        return self._times(*map(permutation, value.content))

    def _list(self, closer: str, depth: int) -> list[Value]:
        values: list[Value] = []
        while not self._take(closer):
            values.append(self._product(depth + 1))
            if len(values) == 1 and self._take(".."):
                values = self._range(values[0], self._product(depth + 1))
            check_limit(len(values), MAX_CELLS, "entries in a list")
            if self.token.text != closer and not self._take(","):
                raise _unread(self.token, f"',' or {closer!r}")
        return values

    def _range(self, first: Value, last: Value) -> list[Value]:
        if not isinstance(first.content, int) or not isinstance(last.content, int):
            raise FileError(first.line, "a range runs between two numbers")
        check_limit(last.content - first.content + 1, MAX_CELLS, "entries in a list")
        self._spend(40 * abs(last.content - first.content))
        return [Value(number, first.line) for number in range(first.content, last.content + 1)]


def _unread(token: _Token, expected: str) -> FileError:
    found = quoted(token.text) if token.text else "the end of the file"
    cause = f"expected {expected}, found {found} (Sage or GAP code is not run)"
    return FileError(token.line, cause)


def second_choice(first: Value, line: int) -> FileError:
    """The error for a line that gives generators when an earlier one has given others."""
    return FileError(line, f"line {first.line} gives generators too: keep one Group(...)")


def permutation(value: Value) -> Perm:
    """The value, which must be a permutation."""
    if not isinstance(value.content, tuple):
        raise FileError(value.line, "a generator, a factor or a base must be a permutation")
    return value.content


def _cycles(text: str) -> Perm:
    check_limit(text.count(",") + text.count("("), MAX_CELLS, "points in a permutation")
    cycles = [list(map(whole_number, re.findall(r"\d+", body))) for body in text.split(")")]
    points = [point for cycle in cycles for point in cycle]
    check_limit(max(points, default=0), MAX_CELLS, "cells")
    check_cells(points, MAX_CELLS, 1)
    return perms.from_cycles(max(points, default=0), [[at - 1 for at in each] for each in cycles])


def widened(perm: Perm, cells: int) -> Perm:
    """The same permutation, of so many cells."""
    return (*perm, *range(len(perm), cells))


def points_in(value: Value, otherwise: str) -> list[int]:
    """The value, which must be a list of numbers."""
    entries = value.content if isinstance(value.content, list) else [Value([], value.line)]
    points = [entry.content for entry in entries if isinstance(entry.content, int)]
    if len(points) < len(entries):
        raise FileError(value.line, otherwise)
    return points


def _from_list(value: Value) -> Perm:
    """PermList: entry i is the image of point i."""
    points = points_in(value, "PermList takes a list of points")
    with at(value.line):
        check_cells(points, len(points), 1)
    return perms.inverse([point - 1 for point in points])
