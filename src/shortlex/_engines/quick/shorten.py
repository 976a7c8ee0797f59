"""The improver: shorter words that lead from the same start to the same board.

First the powers of a move are merged. Then each pass walks along the word, and works out the fewest
moves that reach each of its boards. From every board it goes a few moves forwards and notes the
boards that it meets there in a hash table; it also goes a few moves backwards, and a board that was
noted earlier is a short cut. With radii of 0 that cuts loops. With radii f and b it replaces every
stretch, however long, that f + b moves can do. The radii grow while the work lasts.

A board's hash is the sum, over its cells, of the cell's key times the colour's. So a move costs
only the cells that it shifts. When the table is full the oldest boards make room.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shortlex._group.powers import Powers
from shortlex._group.random_chain import Array
from shortlex._model.move_table import MoveTable
from shortlex._model.moves import Word
from shortlex._model.pieces import Board
from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.run import Run
from shortlex._tables.move_arrays import MoveArrays

FORWARDS, BACKWARDS = range(2)
HASH, RANK, MOVES = range(3)  # a noted board; RANK is its distance, then the place that led to it
DISTANCE, ORIGIN, OUT, IN = range(4)  # the best way to a place: from another, by two packed words
PLACE, CODE, MODE, SPENT, NOTED = range(5)  # a pass's state
# Estimates. A unit of work is `_STEPS`. A board costs a step for each cell shifted, and `_VISIT`.
_STEPS, _VISIT = 700_000_000, 90
_CALL = _STEPS // 10
_PLACE_BYTES = 80  # for each move of the word
_MAX_SLOTS = 2**22  # a limit on the hash table, which then takes 100 MB
_PROBES = 4  # slots in which a board may stand
_MAX_PAIRS = 2**28  # a limit on the cells in all products of two moves
_TASK = "shortening"


class _Moves(NamedTuple):
    """A *step* is a move in one mode. Its links each carry a piece from one cell to another."""

    step: Array  # [direction, mode, move]; -1 where illegal
    mode: Array  # [direction, step]: the mode after it
    first: Array  # [step]: its first link
    source: Array  # [direction, link]
    weight: Array  # [link]: the key of the cell where it ends, less that of its source
    follows: Array  # [move, move]: false if an earlier word does what the pair does


class _Walk(NamedTuple):
    word: Array
    board: Array  # the key of each cell's colour
    lifted: Array  # room for the pieces that a step carries
    noted: Array  # [slot, fact]
    ways: Array  # [place, fact]
    state: Array
    stack: Array  # [4, depth]: the next move, the step taken, the hash and the packed word


def shorten(
    table: MoveTable, start: Board, mode: int, word: Word, work: float, run: Run
) -> Iterator[Word]:
    """Ever shorter words that make the same board of `start`, for about `work` seconds."""
    if not run.fits(_PLACE_BYTES * len(word), compiled=True):
        run.note("there is no room to shorten the word")
        return
    powers = Powers(table.perms) if table.perms else None
    moves, left = _moves(table, work > 0), int(work * _STEPS)
    deepest = 62 // table.moves.bit_length()  # so many moves fit in a packed word
    radii, noted, found = [0, 0], 1.0, word
    while found:
        if powers and len(merged := powers.spell(powers.of_move[m] for m in found)) < len(found):
            found = merged
        if len(found) < len(word):
            word = found
            yield word
        if any(radii) and left <= 0:
            break
        walk = _begin(start, mode, word, noted, run)
        found = _short_cuts(moves, walk, radii, left, run)
        spent, noted = int(walk.state[SPENT]), walk.state[NOTED] / len(walk.ways)
        left -= spent
        if any(radii) and 50 * len(found) < 49 * len(word):
            continue  # the gain was large, and these radii may find more
        growth = max(2, table.moves - 1)
        is_roomy = 8 * growth * noted < _MAX_SLOTS and radii[FORWARDS] < radii[BACKWARDS]
        radii[FORWARDS if is_roomy else BACKWARDS] += 1
        noted *= growth if is_roomy else 1
        is_slow = spent * growth > 2 * _CALL * len(walk.ways)  # for one call to take a whole place
        if is_slow or max(radii) > deepest or sum(radii) >= len(word):
            left = 0
    if len(found) < len(word):
        yield found
    run.done(_TASK)


def _moves(table: MoveTable, with_pairs: bool) -> _Moves:
    cells, count, pulls = table.cells, table.moves, table.perms
    keys, others = _keys(cells)
    after, first, *ends = MoveArrays.of(table)
    modes, moves = np.nonzero(after >= 0)
    step = np.full((2, *after.shape), -1, np.int32)
    step[FORWARDS, modes, moves] = step[BACKWARDS, after[modes, moves], moves] = (
        modes * count + moves
    )
    follows = np.ones((count, count), np.bool_)
    if pulls and with_pairs and count**2 * cells <= _MAX_PAIRS:
        singles = others[np.array([np.arange(cells), *pulls])]
        pairs = singles[1:] @ keys[np.argsort(pulls, axis=1)].T
        earliest = np.unique(np.append(singles @ keys, pairs), return_index=True)[1]
        follows = np.isin(np.arange(count**2) + count + 1, earliest).reshape(count, count)
    source = np.array(ends, np.uint32)
    mode = np.array([after.ravel(), np.arange(after.size) // count], np.int32)
    return _Moves(step, mode, first, source, keys[source[1]] - keys[source[0]], follows)


def _keys(cells: int) -> Array:
    """Random keys for the cells, and for as many colours."""
    return np.random.RandomState(0).randint(-(2**63), 2**63, (2, cells), np.int64)


def _begin(start: Board, mode: int, word: Word, noted: float, run: Run) -> _Walk:
    """A pass that has room to note so many boards for each place, if that is not too much."""
    places = len(word) + 1
    slots = 1 << int(max(4 * places, min(4 * noted * places, _MAX_SLOTS - 1))).bit_length()
    while slots > 1024 and not run.fits(24 * slots + _PLACE_BYTES * places, compiled=True):
        slots //= 2
    keys, colours = _keys(max(len(start), max(start) + 1))
    board = colours[np.array(start)]
    return _Walk(
        np.array([*word, -1], np.int32),
        board,
        board.copy(),
        np.zeros((slots + _PROBES, 3), np.int64),
        np.zeros((places, 4), np.int64),
        np.array([0, keys[: len(start)] @ board, mode, 0, 0], np.int64),
        np.zeros((4, 64), np.int64),
    )


def _short_cuts(moves: _Moves, walk: _Walk, radii: list[int], steps: int, run: Run) -> Word:
    """The word that one pass finds. Once the steps are spent it only cuts loops."""
    while walk.state[PLACE] < len(walk.ways):
        _advance(moves, walk, radii[FORWARDS], radii[BACKWARDS], steps)
        run.work(_TASK, int(walk.state[PLACE]), len(walk.ways), "moves", f"radius {sum(radii)}")
    backwards: list[int] = []
    ways, radix, place = walk.ways.data, len(moves.follows) + 1, len(walk.ways) - 1
    while place:
        backwards += [*_unpacked(ways[place, IN], radix)][::-1]
        backwards += _unpacked(ways[place, OUT], radix)
        place = ways[place, ORIGIN]
    return tuple(backwards[::-1])


def _unpacked(packed: int, radix: int) -> Iterator[int]:
    """The moves of a packed word, from the last that was tried to the first."""
    while packed:
        packed, digit = divmod(packed, radix)
        yield digit - 1


@helper
def _change(moves: _Moves, board: Array, step: int, direction: int) -> int:
    """What a step adds to the board's hash."""
    change = 0
    for link in range(moves.first[step], moves.first[step + 1]):
        change += moves.weight[link] * board[moves.source[direction, link]]
    return change if direction == FORWARDS else -change


@helper
def _take(moves: _Moves, walk: _Walk, step: int, direction: int) -> None:
    first, end = moves.first[step], moves.first[step + 1]
    for link in range(first, end):
        walk.lifted[link - first] = walk.board[moves.source[direction, link]]
    for link in range(first, end):
        walk.board[moves.source[1 - direction, link]] = walk.lifted[link - first]


@helper
def _visit(walk: _Walk, code: int, packed: int, depth: int, direction: int) -> None:
    """Note a board that lies ahead of the present place, or look up one that lies behind it."""
    noted, place = walk.noted, walk.state[PLACE]
    way = walk.ways[place]
    slot = home = (code >> 24) & (len(noted) - _PROBES - 1)
    for other in range(home, home + _PROBES):
        if noted[other, HASH] == code:
            slot = other
            break
        if noted[other, RANK] & 0xFFFFFFFF < noted[slot, RANK] & 0xFFFFFFFF:
            slot = other
    is_known, distance = noted[slot, HASH] == code, noted[slot, RANK] >> 32
    if direction == FORWARDS:
        walk.state[NOTED] += 1
        if not is_known or way[DISTANCE] + depth < distance:
            noted[slot, HASH], noted[slot, MOVES] = code, packed
            noted[slot, RANK] = (way[DISTANCE] + depth) << 32 | place + 1
    elif is_known and distance + depth < way[DISTANCE]:
        way[DISTANCE], way[ORIGIN] = distance + depth, (noted[slot, RANK] & 0xFFFFFFFF) - 1
        way[OUT], way[IN] = noted[slot, MOVES], packed


@helper
def _explore(moves: _Moves, walk: _Walk, radius: int, direction: int) -> None:
    """Visit the boards within the radius, but for those that the word's own move leads to."""
    state, count = walk.state, len(moves.follows)
    tried, taken, codes, packs = walk.stack[0], walk.stack[1], walk.stack[2], walk.stack[3]
    own, mode = walk.word[state[PLACE] - direction], state[MODE]
    depth, tried[0], codes[0], packs[0] = 0, 0, state[CODE], 0
    _visit(walk, codes[0], 0, 0, direction)
    while radius and (depth or tried[0] < count):
        if tried[depth] == count:
            depth -= 1
            _take(moves, walk, taken[depth], 1 - direction)
            mode = moves.mode[1 - direction, taken[depth]]
            continue
        move, last = tried[depth], tried[max(depth - 1, 0)] - 1
        tried[depth] += 1
        step = moves.step[direction, mode, move]
        follows = moves.follows[last, move] if direction == FORWARDS else moves.follows[move, last]
        if step < 0 or not (follows if depth else move != own):
            continue
        code = codes[depth] + _change(moves, walk.board, step, direction)
        shifted = np.int64(moves.first[step + 1] - moves.first[step])
        state[SPENT] += shifted + _VISIT
        if code == codes[depth] or code == codes[max(depth - 1, 0)]:
            continue
        packed = packs[depth] * (count + 1) + move + 1
        _visit(walk, code, packed, depth + 1, direction)
        if depth + 1 < radius:
            _take(moves, walk, step, direction)
            state[SPENT] += 3 * shifted
            taken[depth], mode = step, moves.mode[direction, step]
            depth += 1
            tried[depth], codes[depth], packs[depth] = 0, code, packed


@kernel
def _advance(moves: _Moves, walk: _Walk, forwards: int, backwards: int, steps: int) -> None:
    """Go on along the word for a while."""
    state, pause = walk.state, walk.state[SPENT] + _CALL
    while state[PLACE] < len(walk.ways) and state[SPENT] < pause:
        place = state[PLACE]
        if place:
            move, way = walk.word[place - 1], walk.ways[place]
            step = moves.step[FORWARDS, state[MODE], move]
            state[CODE] += _change(moves, walk.board, step, FORWARDS)
            _take(moves, walk, step, FORWARDS)
            state[MODE] = moves.mode[FORWARDS, step]
            state[SPENT] += 3 * np.int64(moves.first[step + 1] - moves.first[step]) + 2 * _VISIT
            way[DISTANCE], way[ORIGIN] = walk.ways[place - 1, DISTANCE] + 1, place - 1
            way[OUT] = move + 1
        for direction in range(BACKWARDS, FORWARDS - 1, -1):
            radius = forwards if direction == FORWARDS else backwards
            _explore(moves, walk, radius if state[SPENT] < steps else 0, direction)
        state[PLACE] += 1
