"""The kernel of the iteration: depth first and in move order, but a batch of nodes at a time.

Each depth of the `Stack` holds the children of some nodes of the depth above, in order. The
kernel takes the next few that are alive, writes all their children to the depth below, and
filters those through each bound in turn. Working on a batch lets it ask for every
table entry before it reads the first, which hides most of the wait for memory. A node's key is
worked out only once it is needed: near the end, where it is looked up in the ball.

Every thread searches the top of the tree. The nodes at depth `split` are numbered in order, and a
thread goes below one only if it draws that number from a shared counter. They must all number the
same nodes, though they pass them at different times, so the top is always cut at the first length.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from shortlex._engines.deep.automaton import Automaton
from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.jit.bits import ARRAY, I64, operation, popcount, prefetch
from shortlex._tables.bounds.coordinates import WIDEST, step_board, step_coordinates
from shortlex._tables.bounds.gaps import GapBound
from shortlex._tables.bounds.goal import MASK_BITS, Numbers
from shortlex._tables.bounds.lookups import Batch, LookupArrays, prune
from shortlex._tables.packed.keys import HashTable, distance_of, fetch_mark, hash_of, take_step
from shortlex._tables.packed.packing import Keys, PackedMoves

DEPTH, PASSED, SUBTREE, HITS = range(4)  # the entries of `Stack.status`


class Bounds(NamedTuple):
    """The lower bounds on the moves that a node still needs."""

    gaps: GapBound
    lookups: LookupArrays


class Template(NamedTuple):
    """A goal whose boards are not listed, by the cells that accept one colour. Else it is empty."""

    key: NDArray[np.uint64]
    cells: NDArray[np.uint64]  # the lowest bit of each of those cells
    wrong: int


class Shared(NamedTuple):
    """What all the threads of one iteration share."""

    length: int  # of the words sought, which may fall while they work
    top_length: int  # what it was at first
    last: int  # the depth at which they are handed on
    radius: int  # of the ball
    split: int
    template: Template
    counter: Numbers  # the next subtree that no thread has taken
    waiting: Numbers  # 1 once a thread's hits are full, after which none begins another subtree


class Stack(NamedTuple):
    """One thread's nodes. Those of depth d have the rows from `d * width`."""

    width: int
    parent: NDArray[np.uint32]
    step: NDArray[np.uint32]  # that led to it: the parent's mode * moves + the move
    state: NDArray[np.uint32]  # of the automaton
    gaps: NDArray[np.int16]
    boards: NDArray[np.uint8]  # as the look-ups see them
    batch: Batch
    keys: Keys
    has_key: NDArray[np.bool_]
    path: NDArray[np.uint32]  # scratch: a row for each depth
    alive: NDArray[np.uint32]  # from `d * width`, the rows of depth d that survived
    cursor: Numbers  # [depth]: the next entry of `alive` to expand
    end: Numbers
    nodes: Numbers  # [depth]: how many were generated
    lookups: Numbers  # [depth]: how many look-ups they took
    status: Numbers
    hit_subtrees: Numbers
    hit_words: NDArray[np.uint16]
    hit_keys: Keys


@operation(types.int64, ARRAY)
def _draw(builder: Any, counter: Any) -> Any:
    """The next number from a counter that threads share."""
    return builder.atomic_rmw(
        "add", builder.bitcast(counter, I64.as_pointer()), I64(1), "monotonic"
    )


@helper
def _branch(automaton: Automaton, stack: Stack, depth: int, end: int) -> int:
    """Write the children of the next nodes of a depth, up to entry `end`. Returns their number."""
    moves = automaton.after.shape[1]
    first = row = (depth + 1) * stack.width
    cursor = stack.cursor[depth]
    while cursor < end and row + moves <= first + stack.width:
        parent = stack.alive[np.uint64(cursor)]
        state, not_first = stack.state[parent], stack.batch.not_first[parent]
        steps = automaton.modes[state] * moves
        for move in range(moves):
            stack.parent[np.uint64(row)], stack.step[np.uint64(row)] = parent, steps + move
            row += (automaton.after[state, move] >= 0) & ~(not_first >> (move & MASK_BITS - 1))
        cursor += 1
    for at in range(np.uint64(first), np.uint64(row)):
        stack.alive[at], stack.has_key[at], stack.batch.not_first[at] = at, False, 0
    stack.cursor[depth] = cursor
    return row - first


@helper
def _colour(gaps: GapBound, bits: int, keys: Keys, row: Any, cell: Any) -> Any:
    if cell == len(gaps.limb):
        return np.uint64(len(gaps.apart) - 1)
    return keys[row, gaps.limb[cell]] >> gaps.low[cell] & np.uint64((1 << bits) - 1)


@helper
def _prune_gaps(gaps: GapBound, bits: int, stack: Stack, first: int, count: int, left: int) -> int:
    """Keep the nodes with at most `left` gaps. Returns their number."""
    kept = 0
    for at in range(count):
        row = stack.alive[first + at]
        parent, move = stack.parent[row], stack.step[row]  # there is one mode
        total = np.int64(stack.gaps[parent])
        for side, sign in ((0, -1), (2, 1)):
            one = _colour(gaps, bits, stack.keys, parent, gaps.pairs[move, side])
            other = _colour(gaps, bits, stack.keys, parent, gaps.pairs[move, side + 1])
            total += sign * gaps.apart[one, other]
        stack.gaps[row], stack.alive[first + kept] = total, row
        kept += bool(total <= left)
    return kept


@helper
def _look_up(lookups: LookupArrays, stack: Stack, depth: int, count: int, left: int) -> int:
    """Keep the nodes of a depth that every look-up allows to finish. Returns their number."""
    alive, batch, deltas = stack.alive[depth * stack.width :], stack.batch, lookups.deltas
    for vector in range(np.uint64(len(deltas.vectors))):
        first = vector * np.uint64(WIDEST)
        for at in range(count):
            row = alive[at]
            parent = stack.parent[row]
            old, new = batch.coordinates[parent, first:], batch.coordinates[row, first:]
            step_coordinates(deltas, vector, stack.step[row], stack.boards[parent], old, new)
    for lookup in lookups.records:
        if count and left < lookup.useless_from:
            stack.lookups[depth] += count
            count = prune(lookup, batch, alive[:count], left)
    return count


@helper
def _keep(
    automaton: Automaton, lookups: LookupArrays, stack: Stack, first: int, count: int
) -> None:
    """Give the nodes that survive what their children will need."""
    moves = automaton.after.shape[1]
    for at in range(count):
        row = stack.alive[np.uint64(first + at)]
        parent, step = stack.parent[row], stack.step[row]
        before = stack.state[parent]
        move = np.uint64(step - automaton.modes[before] * moves)
        stack.state[row] = state = automaton.after[before, move]
        prefetch(automaton.after, 4 * moves * state)
        if len(lookups.records):
            step_board(lookups.deltas, step, stack.boards[parent], stack.boards[row])


@helper
def _move_keys(packed: PackedMoves, stack: Stack, first: int, count: int) -> None:
    """Work out the nodes' keys, and those of their ancestors that have none."""
    for row in stack.alive[first : first + count]:
        missing = 0
        while not stack.has_key[row]:
            stack.path[missing], missing, row = row, missing + 1, stack.parent[row]
        for at in range(missing - 1, -1, -1):
            parent, row = row, stack.path[at]
            take_step(packed, stack.step[row], stack.keys, parent, stack.keys, row)
            stack.has_key[row] = True


@helper
def _prune_ball(ball: HashTable, stack: Stack, first: int, count: int, left: int) -> int:
    """Keep the nodes that the ball has within `left` moves. Returns their number."""
    for at in range(count):
        stack.batch.scratch[at] = hash_of(stack.keys, stack.alive[np.uint64(first + at)])
    for at in range(count):
        fetch_mark(ball, stack.batch.scratch[at])
    kept = 0
    for at in range(count):
        row = stack.alive[np.uint64(first + at)]
        if 0 <= distance_of(ball, stack.keys, row, stack.batch.scratch[at]) <= left:
            stack.alive[first + kept] = row
            kept += 1
    return kept


@helper
def _prune_unlike(template: Template, bits: int, stack: Stack, first: int, count: int) -> int:
    """Keep the nodes that differ from the template in few enough cells. Returns their number."""
    kept = 0
    for at in range(count):
        stack.alive[first + kept] = row = stack.alive[first + at]
        wrong = 0
        for limb in range(len(template.key)):
            differs = stack.keys[row, limb] ^ template.key[limb]
            for _ in range(bits - 1):
                differs |= differs >> np.uint64(1)
            wrong += popcount(differs & template.cells[limb])
        kept += wrong <= template.wrong
    return kept


@helper
def _record(stack: Stack, row: Any, moves: int) -> None:
    hit, depths = stack.status[HITS], stack.hit_words.shape[1]
    stack.hit_subtrees[hit] = stack.status[SUBTREE]
    for limb in range(stack.keys.shape[1]):
        stack.hit_keys[hit, limb] = stack.keys[row, limb]
    for depth in range(depths - 1, -1, -1):
        stack.hit_words[hit, depth] = stack.step[row] % moves
        row = stack.parent[row]
    stack.status[HITS] = hit + 1


@helper
def _is_mine(shared: Shared, stack: Stack) -> bool:
    """Pass the next node at depth `split`, and tell whether this thread is to go below it."""
    number = stack.status[PASSED]
    stack.status[PASSED] = number + 1
    if stack.status[SUBTREE] < number:
        stack.status[SUBTREE] = _draw(shared.counter)
    return bool(stack.status[SUBTREE] == number)


@kernel
def expand(
    shared: Shared,
    automaton: Automaton,
    packed: PackedMoves,
    bounds: Bounds,
    ball: HashTable,
    stack: Stack,
    nodes: int,
) -> None:
    """Go on for about `nodes` nodes, or until the hits fill. The depth is -1 at the end."""
    depth = stack.status[DEPTH]
    while depth >= 0 and nodes > 0 and stack.status[HITS] + stack.width <= len(stack.hit_keys):
        end = stack.end[depth]
        if stack.cursor[depth] == end:
            depth -= 1
            continue
        if depth == shared.split:
            if not _is_mine(shared, stack):
                stack.cursor[depth] += 1
                continue
            if shared.waiting[0]:
                stack.status[PASSED] -= 1  # so that it comes to this subtree again
                break
            end = stack.cursor[depth] + 1
        first, count = (depth + 1) * stack.width, _branch(automaton, stack, depth, end)
        stack.nodes[depth + 1] += count
        nodes -= count + 1
        left = (shared.top_length if depth < shared.split else shared.length) - depth - 1
        if len(bounds.gaps.pairs):
            count = _prune_gaps(bounds.gaps, packed.bits, stack, first, count, left)
        nodes -= count * len(bounds.lookups.records) // 2
        count = _look_up(bounds.lookups, stack, depth + 1, count, left)
        if left <= shared.radius or len(bounds.gaps.pairs):
            _move_keys(packed, stack, first, count)
        if left <= shared.radius:
            stack.lookups[depth + 1] += count
            if len(shared.template.key):
                count = _prune_unlike(shared.template, packed.bits, stack, first, count)
            else:
                count = _prune_ball(ball, stack, first, count, left)
        if depth + 1 == shared.last:
            for at in range(count):
                _record(stack, stack.alive[first + at], automaton.after.shape[1])
        else:
            _keep(automaton, bounds.lookups, stack, first, count)
            depth += 1
            stack.cursor[depth], stack.end[depth] = first, first + count
    stack.status[DEPTH] = depth
    if stack.status[HITS] + stack.width > len(stack.hit_keys):
        shared.waiting[0] = 1
