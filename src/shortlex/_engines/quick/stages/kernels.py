"""The inner loops: the keys of all of a board's children at once, and tables of their distances.

Most children are scored and thrown away, so they are never made. For each sticker, one row holds
what it adds to a key after each power, and the XOR of those rows is all the children's keys.

A table has buckets of four 16-bit entries: ten bits of the key, and the distance plus one. A key
whose bucket is full is left out. That is nearly always one of the farthest, which are entered last,
and it spares each look-up a loop whose end the processor cannot foresee, which was half its time.

Unlike the optimal search's hash table it holds no board, which makes it small enough for the
processor's cache. About one absent key in 300 then passes for present, and that only misleads the
beam a little. But a coset that passed for one of the perimeter's would fill the beam with its
boards and stall it, as on 2 of 10 Megaminxes. So the perimeter's slots also hold a second key.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from shortlex._group.random_chain import Array, Places
from shortlex._runtime.jit import helper, kernel, vectors
from shortlex._runtime.jit.bits import load64, prefetch, trailing_zeros
from shortlex._runtime.jit.vectors import LANES

DEPTHS = 64  # an entry's low six bits hold less than this, and a score below it is a true distance
MOST_TABLES = 16  # of a stage; a limit, since each costs every child a look-up
SEEN = DEPTHS * MOST_TABLES + 1  # the score of a child that is not wanted, above any other
_TAGS = 2**16 // DEPTHS  # the values of an entry's high bits
_BUCKET = 4  # entries, which are read as one integer
_ONES = np.uint64(0x0001_0001_0001_0001)  # a 1 in each of four entries
_MIX32, _MIX64 = 0x2F0B4C47, np.uint64(0x9E3779B97F4A7C15)  # any odd numbers with mixed bits
_AHEAD = 32  # look-ups that are in flight; an estimate
_WHOLE = 2**32  # a share is counted in such parts


class Expansion(NamedTuple):
    """The powers of one cost, and all that it takes to find the keys of a board's children."""

    cost: int
    powers: Places
    after: Array  # [row, cell]: a random number for each power, filled up to whole vectors
    terms: Array  # a sticker and its row, then its mate and that one's row
    firsts: Array  # where each pattern's terms begin, and where the last end


class Parents(NamedTuple):
    """Boards with their scores and the first's number, and an expansion with its powers' names."""

    boards: Places
    scores: Array
    first: int
    expansion: Expansion
    names: Array


class StageTables(NamedTuple):
    """A table for each pattern. An expansion has one pattern more, for the second keys."""

    entries: Array
    checks: Array  # the perimeter's second keys
    beyond: Array  # for each table, what an absent key counts as


class KeptChildren(NamedTuple):
    """Each child's board and score, its parent's number, and the name of its power."""

    boards: Places
    scores: Array
    parents: Array
    names: Array
    state: Array  # how many there are, the credit for ties, and how many score 0


@helper
def _child_keys(expansion: Expansion, board: Places, pattern: int, keys: Array, at: int) -> None:
    """Write the children's keys for a pattern, from `keys[pattern, at]` onwards."""
    after, terms, firsts = expansion.after, expansion.terms, expansion.firsts
    rows, cells, _ = after.strides
    for lane in range(0, after.shape[2], LANES):
        total = vectors.zeros()
        for term in range(np.uint64(firsts[pattern]), np.uint64(firsts[pattern + 1])):
            own = terms[term, 1] * rows + board[terms[term, 0]] * cells
            mate = terms[term, 3] * rows + board[terms[term, 2]] * cells
            total = vectors.xor_and(total, after, own + 4 * lane, mate + 4 * lane)
        vectors.store(keys, 4 * (pattern * keys.shape[1] + at + lane), total)


@helper
def _home(key: int, places: int) -> int:
    """The key's own among so many places."""
    return (np.int64(key) * _MIX32 & 0xFFFFFFFF) * places >> 32  # type: ignore[return-value]


@helper
def _bucket(table: Array, key: int) -> int:
    """The first slot of the key's bucket."""
    return _home(key, len(table)) & -_BUCKET


@helper
def _find(table: Array, key: int) -> tuple[int, int]:
    """The key's slot and distance. An absent key has distance -1, and a free slot or else -1.

    The whole bucket is tried at once: `(x - _ONES) & ~x` sets the top bit of its first zero entry.
    """
    first = _bucket(table, key)
    entries = load64(table, 2 * first)
    unlike = (entries ^ np.uint64(key % _TAGS * DEPTHS) * _ONES) & _ONES * np.uint64(2**16 - DEPTHS)
    zeros = ((entries - _ONES) & ~entries | (unlike - _ONES) & ~unlike) & _ONES << np.uint64(15)
    place = trailing_zeros(zeros) >> 4
    entry = np.int64(entries) >> (16 * place & 63)
    return (first + place, (entry & DEPTHS - 1) - 1) if zeros else (-1, -1)


@kernel
def enter(
    expansion: Expansion, boards: Places, table: Array, checks: Array, depth: int, out: Places
) -> int:
    """Enter the boards' new children at this depth, while `out` has room. How many."""
    both, made = np.empty((len(expansion.firsts) - 1, expansion.after.shape[2]), np.uint32), 0
    keys, second_keys = both[0], both[-1]
    powers = expansion.powers
    for board in boards:
        for pattern in range(len(both)):
            _child_keys(expansion, board, pattern, both, 0)
        for power in range(len(powers)):
            prefetch(table, 2 * _bucket(table, keys[power]))
        for power in range(len(powers)):
            slot, distance = _find(table, keys[power])
            if distance < 0 <= slot and made < len(out):
                table[slot] = keys[power] % _TAGS * DEPTHS + depth + 1
                if len(checks):
                    checks[slot] = second_keys[power]
                for sticker in range(len(board)):
                    out[made, sticker] = powers[power, board[sticker]]
                made += 1
    return made


@kernel
def score(stage: StageTables, seen: Array, parents: Parents) -> tuple[Array, Array, Array, int]:
    """Score a child by its distance if the perimeter has it, or else by the other tables' sum.

    It returns the scores, the keys, how many have each score, and how many boards are outside the
    perimeter. The children of the others need only that table, and no second key.
    Each table is read in a loop of its own, which fetches the buckets of later children meanwhile.
    """
    (tables, checks, beyond), (boards, scores, _, expansion, _) = stage, parents
    powers, far = len(expansion.powers), 0
    totals, counts = np.empty(len(boards) * powers, np.uint32), np.zeros(SEEN + 1, np.uint32)
    keys = np.empty((len(tables) + 1, len(totals) + LANES + _AHEAD), np.uint32)
    for parent in range(len(boards)):
        far += scores[parent] >= DEPTHS
        for pattern in range(1 if scores[parent] < DEPTHS else len(tables)):
            _child_keys(expansion, boards[parent], pattern, keys, parent * powers)
    outside, count = np.zeros(len(totals) + _AHEAD, np.uint32), 0
    table, own = tables[0], keys[0]
    kept = np.empty(len(totals), np.uint32)  # the perimeter's keys, so that the others can go
    for child in range(np.uint32(len(totals))):
        prefetch(table, 2 * _bucket(table, own[child + _AHEAD]))
        row: Any = child // np.uint32(powers)
        key, before = own[child], scores[row]
        slot, total = _find(table, key)
        if total >= 0 and before >= DEPTHS:  # which is rare, so the second key is made only now
            _child_keys(expansion, boards[row], len(tables), keys, row * powers)
            total = total if checks[slot] == keys[-1, child] else -1
        if not 0 <= total < before and seen[_home(key, len(seen))] == key:
            total = SEEN
        elif total < 0:
            total = SEEN - 1 if before < DEPTHS else DEPTHS
        totals[child], kept[child], outside[count] = total, key, child
        count += total == DEPTHS
    for pattern in range(1, len(tables)):
        table, own, absent = tables[pattern], keys[pattern], beyond[pattern]
        for at in range(count):
            prefetch(table, 2 * _bucket(table, own[outside[at + _AHEAD]]))
            distance = _find(table, own[outside[at]])[1]
            totals[outside[at]] += 1 + distance + (distance < 0) * absent
    for one in totals:
        counts[one] += 1
    return totals, kept, counts, far


@helper
def _cutoff(counts: Array, width: int) -> tuple[int, int]:
    """The worst score in a layer of this width, and the share of its children that have room."""
    worst = 0
    while worst < SEEN - 1 and counts[worst] < width:
        worst, width = worst + 1, width - counts[worst]
    return worst, min(_WHOLE, _WHOLE * width // max(1, counts[worst]))


@kernel
def keep(
    parents: Parents, totals: Array, keys: Array, counts: Array, seen: Array, out: KeptChildren
) -> None:
    """Make the best new children, given how many of the whole layer's have each score.

    A child that has come nearer within the perimeter is known by its whole board, so that the lower
    subgroup is reached in many ways. Any other is known by its key, so that no dead end can fill
    the beam.
    """
    boards, scores, first, expansion, names = parents
    powers, cells, (at, credit, zeros) = expansion.powers, boards.shape[1], out.state
    worst, share = _cutoff(counts, len(out.scores))
    for parent in range(len(boards)):
        for power in range(len(powers)):
            total = totals[parent * len(powers) + power]
            credit += share * (total == worst)
            if total > worst or (total == worst and credit < _WHOLE):
                continue
            credit %= _WHOLE
            key = np.uint64(keys[parent * len(powers) + power])
            for cell in range(cells):
                out.boards[at, cell] = powers[power, boards[parent, cell]]
            for cell in range(0, cells * (total < min(DEPTHS, scores[parent])), 8):
                key = (key ^ load64(out.boards, at * cells + min(cell, cells - 8))) * _MIX64
                key ^= key >> np.uint64(32)
            slot = _home(np.uint32(key), len(seen))  # type: ignore[arg-type]
            if seen[slot] != np.uint32(key):  # it may push an older key out
                seen[slot], out.parents[at], out.names[at] = key, first + parent, names[power]
                out.scores[at], at, zeros = total, at + 1, zeros + (total == 0)
    out.state[0], out.state[1], out.state[2] = at, credit, zeros
