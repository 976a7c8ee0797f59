"""Solving a tier by inserting macros into a word, where most of their letters cancel.

A cursor runs along the word with two boards: `have` is what the letters before it make of the
start, and `want` is the target with the letters after it undone. As many pieces differ between the
two as are wrong at the end of the word. So a macro that is inserted at the cursor is valued by
looking at its few pieces, however long the word is.

If the word goes on with the first d letters of a macro, the macro's inverse cancels them. Take the
commutator `r u r' u'` of two crossing slices of a cube, which moves six centres. With d = 1 it
turns `r` into `u r u'`, for two letters more. With d = 2 it turns `r u` into `u r`, for nothing,
and with d = 3 it takes two letters away. So one kind of change adds, shifts and removes letters,
and many orbits come to share each of them.

The changes are chosen by simulated annealing. The energy is the word's length plus a *price* for
each wrong piece. The temperature stays, and the price is steered so that the wrong pieces dwindle
to none as the work runs out. On the 19x19x19 cube it ends near 3.5 letters.
"""

from __future__ import annotations

from math import exp
from typing import NamedTuple

import numpy as np

from shortlex._engines.quick.cycles.insertion import ThreeCycles
from shortlex._engines.quick.cycles.letters import IDENTITY, NO_LETTER, Letters, followed
from shortlex._engines.quick.cycles.macros import Macros
from shortlex._engines.quick.cycles.points import Points
from shortlex._group.random_chain import Array
from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.jit.bits import next_seed
from shortlex._runtime.run import Run

TASK = "inserting 3-cycles"
# These were set on Santa's cubes of 10 and 19 layers and on its globes, with a second for each.
_TEMPERATURE = 0.25  # in letters; 0.2 to 0.3 do as well, and 0.35 makes a cube's word 15% longer
_BREADTH = 64  # macros that are tried, of those that match equally far; 24 to 200 do as well
_HOPE = 3  # pieces that a macro is hoped to gain; one that does not pay then is not tried
_FIRST_PRICE, _MOST_PRICE = 0.1, 2.0  # as shares of the shortest 3-cycle
_STEERING = 15  # the price changes by a factor of e in this part of the work
_DUE = 0.9  # of the work, after which no piece should be wrong
_CHANGES = 300  # of the price, if the word is short enough for so many sweeps
# A step is one piece that is moved or compared. The others are estimates, in steps.
_VISIT, _INTERPRETER = 30, 20_000  # for a place or a binary search; for one call of the kernel
_CALL = 50_000_000
_REACH = 8  # a limit on the commuting letters that one is moved across
_SEED, _SPENT = range(2)  # the kernel's state


class _TierArrays(NamedTuple):
    """The letters and the macros, on the points of a tier."""

    first: Array  # [letter]: where its pairs begin in `moved`
    moved: Array  # [pair]: a point, and where it goes
    inverse: Array
    products: Array
    commute: Array  # [letter, letter], on all the cells that are watched
    shapes: Array  # a length, a number of pieces, and the range of the macros that have them
    letters: Array  # [index, macro]
    pieces: Array  # [macro, piece]: its source and its target
    twists: int


class Annealer:
    """It solves one tier. `tables` has the 3-cycles of each orbit among the `points`."""

    def __init__(
        self,
        letters: Letters,
        points: Points,
        macros: Macros,
        tables: list[ThreeCycles],
        commute: Array,
    ) -> None:
        self.points, self._tables = points, tables
        ends = np.cumsum([table.points.count for table in tables]).tolist()
        self._parts = list(map(slice, [0, *ends], ends))
        self._shortest = min(int(table.lengths.min()) for table in tables)
        letter, point = np.nonzero(points.goes != np.arange(points.count))
        shapes = np.column_stack([macros.lengths, macros.pieces])
        firsts = np.flatnonzero(np.append(True, (shapes[1:] != shapes[:-1]).any(1)))
        self._arrays = _TierArrays(
            np.searchsorted(letter, np.arange(len(points.goes) + 1)).astype(np.uint64),
            np.column_stack([point, points.goes[letter, point]]).astype(np.uint16),
            np.array(letters.inverse, np.int16),
            letters.products,
            commute,
            np.column_stack([shapes[firsts], firsts, [*firsts[1:], len(shapes)]]),
            macros.words.T.copy(),
            points.of_cell[np.stack([macros.sources, macros.targets], axis=2)].astype(np.uint16),
            points.twists,
        )

    def solve(
        self, word: Array, start: Array, target: Array, spare: int, steps: float, run: Run
    ) -> Array:
        """The word with at most `spare` pieces of the tier wrong at its end."""
        have, want = self.points.colours(start, target)
        want = want[followed(self.points.goes, word)]
        first, price, best = self._wrong(have, want), _FIRST_PRICE * self._shortest, None
        state, call = np.array([1, 0], np.int64), int(min(_CALL, steps / _CHANGES))
        while (before := int(state[_SPENT])) < steps:
            run.work(TASK, before, int(steps), "steps", f"{self._wrong(have, want)} pieces wrong")
            board = have << 16 | want
            word = _anneal(self._arrays, word, board, price, state, before + call)
            want = board & 0xFFFF
            state[_SPENT] += _INTERPRETER
            wrong, done = self._wrong(have, want), int(state[_SPENT]) / steps
            if wrong <= spare and (best is None or len(word) < len(best)):
                best = word
            # The last pieces are the hardest, so the number that is due falls ever more slowly.
            is_behind = wrong - spare > (first - spare) * max(0, 1 - done / _DUE) ** 2
            change = exp(min(_STEERING * (done - before / steps), 0.3))
            price = (
                min(price * change, _MOST_PRICE * self._shortest) if is_behind else price / change
            )
        for table, part in zip(self._tables, self._parts, strict=True):
            if self._wrong(have, want) > spare:
                word, want[part] = table.solved(word, have[part], want[part], run), have[part]
        return word if best is None or len(word) < len(best) else best

    def _wrong(self, have: Array, want: Array) -> int:
        return int(np.count_nonzero(have != want)) // self.points.twists


@helper
def _random(state: Array) -> int:
    """31 random bits."""
    state[_SEED] = next_seed(state[_SEED])
    return int(state[_SEED] >> 33 & 0x7FFFFFFF)


@helper
def _bound(letters: Array, low: int, high: int, letter: int) -> int:
    """The first index in a sorted range whose letter is not less."""
    while low < high:
        middle = (low + high) >> 1
        is_less = letters[np.uint64(middle)] < letter
        low, high = middle + 1 if is_less else low, high if is_less else middle
    return low


@helper
def _best_macro(
    tier: _TierArrays, rest: Array, board: Array, price: float, limit: float, state: Array
) -> tuple[int, int, int]:
    """The macro whose inverse adds the least energy here, its length, and how many letters cancel.

    It is -1 if none adds less than `limit`.
    """
    best = (-1, 0, 0)
    for shape in range(len(tier.shapes)):
        length, pieces = tier.shapes[shape, 0], tier.shapes[shape, 1]
        low, high = tier.shapes[shape, 2], tier.shapes[shape, 3]
        for matched in range(min(length, len(rest)) + 1):
            if matched:
                letters, letter = tier.letters[matched - 1], rest[matched - 1]
                low = _bound(letters, low, high, letter)
                high = _bound(letters, low, high, letter + 1)
                state[_SPENT] += _VISIT
            if low == high:
                break
            added = length - 2 * matched
            if added - price * _HOPE >= limit:
                continue
            count = min(high - low, _BREADTH)
            macro = low + (_random(state) * (high - low) >> 31)
            state[_SPENT] += count * pieces
            for _ in range(count):
                macro = macro + 1 if macro + 1 < high else low
                gain = 0
                for piece in range(pieces):
                    source = board[tier.pieces[np.uint64(macro), np.uint64(piece), 0]]
                    target = board[tier.pieces[np.uint64(macro), np.uint64(piece), 1]]
                    gain += int(target >> 16 == source & 0xFFFF)
                    gain -= int(target >> 16 == target & 0xFFFF)
                if added - price * gain < limit:
                    limit, best = added - price * gain, (macro, length, matched)
    return best


@helper
def _redirect(tier: _TierArrays, macro: int, board: Array, lifted: Array) -> None:
    """Change `want` for a macro's inverse that now stands after the cursor."""
    k, pieces = tier.twists, tier.pieces[macro]
    for side in range(2):
        for piece in range(len(pieces)):
            point = np.int64(pieces[piece, side])
            for twist in range(k if point != 0xFFFF else 0):
                at = point - point % k + (point + twist) % k
                if side == 0:
                    lifted[piece * k + twist] = board[at] & 0xFFFF
                else:
                    board[at] = board[at] >> 16 << 16 | lifted[piece * k + twist]


@helper
def _play(tier: _TierArrays, letter: int, board: Array, lifted: Array) -> int:
    """Move both boards past a letter, and count the steps."""
    first, end = tier.first[letter], tier.first[letter + 1]
    for pair in range(first, end):
        lifted[pair - first] = board[tier.moved[pair, 0]]
    for pair in range(first, end):
        board[tier.moved[pair, 1]] = lifted[pair - first]
    return int(np.int64(end - first))


@helper
def _append(tier: _TierArrays, word: Array, count: int, letter: int, state: Array) -> int:
    """Put a letter after the first `count`, and return how many there are then.

    It merges with an earlier one across those that it commutes with. Failing that it takes a random
    place among them, so that the next sweep meets other neighbours.
    """
    at = count
    while at and tier.products[word[at - 1], letter] == NO_LETTER:
        if count - at == _REACH or not tier.commute[word[at - 1], letter]:
            break
        at -= 1
    product = tier.products[word[at - 1], letter] if at else NO_LETTER
    if product == IDENTITY:
        for later in range(at, count):
            word[later - 1] = word[later]
        return count - 1
    if product != NO_LETTER:
        word[at - 1] = product
        return count
    at += _random(state) * (count - at + 1) >> 31
    for later in range(count, at, -1):
        word[later] = word[later - 1]
    word[at] = letter
    return count + 1


@kernel
def _anneal(
    tier: _TierArrays, word: Array, board: Array, price: float, state: Array, steps: int
) -> Array:
    """The word after sweeps there and back, until so many steps are spent.

    `board` has `have << 16 | want` for each point, before the word. The way back is a sweep of the
    inverse word with the two boards exchanged. The letters before the cursor stand at the left end
    of `room`, and those after it at the right end.
    """
    count, size = len(word), 4 * (len(word) + 16 * len(tier.letters))
    room, lifted = np.zeros(size, np.int16), np.zeros(len(board), np.int32)
    sweeps = 0
    for at in range(count):
        room[size - count + at] = word[at]
    while state[_SPENT] < steps or sweeps % 2:
        at, count = size - count, 0
        while True:
            # Metropolis's rule: a rise of the energy by e passes with the odds exp(-e / T).
            limit = -_TEMPERATURE * np.log((_random(state) + 1) / 2**31)
            macro, length, matched = _best_macro(tier, room[at:], board, price, limit, state)
            if macro >= 0 and count + length <= at - size // 2:
                _redirect(tier, macro, board, lifted)
                at += matched
                for index in range(matched, length):
                    at -= 1
                    room[at] = tier.inverse[tier.letters[index, macro]]
            state[_SPENT] += _VISIT
            if at == size:
                break
            state[_SPENT] += _play(tier, room[at], board, lifted)
            count, at = _append(tier, room, count, room[at], state), at + 1
        for at in range(count):
            room[size - 1 - at] = tier.inverse[room[at]]
        for point in range(len(board)):
            board[point] = (board[point] & 0xFFFF) << 16 | board[point] >> 16
        sweeps += 1
        state[_SPENT] += len(board) // 8
    return room[size - count :].copy()
