"""A stabiliser chain with a short word for each coset (Minkwitz).

Cells are numbered in the order of the base, and an element is in push form: `places[c]` is where
the piece of cell c goes. The *entry* for level i and cell j keeps the cells before i, and takes j
to i. Any element that is sifted through the levels becomes an entry wherever it is the first or the
cheapest, and is dropped once its word costs more than a limit. The limit grows until the table is
whole, which random elements then show by sifting to the identity.

What is sifted decides how long the words are. Products of entries are Schreier generators, so they
find every coset in the end. Commutators and powers move few cells and so reach the deep levels at
once, and their conjugates spread over those levels at little more cost.
"""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

import numpy as np

from shortlex._group.fullness import random_elements
from shortlex._group.powers import Powers
from shortlex._group.random_chain import Array
from shortlex._runtime.jit import helper, kernel
from shortlex._runtime.jit.bits import next_seed
from shortlex._runtime.run import Run

FIRST, ORDER, COST, INVERSE = range(4)
SIZE, PRICE, BACK_PRICE, LEVEL, START = range(5)  # a row's facts; BACK_PRICE is its inverse's
ROWS, LETTERS, SEED, SPENT = range(4)  # the builder's state: what is in use, and steps taken
_CALL = 50_000_000  # steps, which are cells and letters handled, in one call of the kernel
_TRIALS = 64  # random elements that must sift; a hole stops each with odds of 1 in `cells` or more
# The most that is spent on a table once it is whole. Without it, `magic:15` takes 8% more moves.
_POLISH_ROUNDS, _POLISH_STEPS = 20, 3_000_000_000
_TASK = "building the chain"


class WordChain(NamedTuple):
    """Row 0 is the identity, the next rows are the moves, and the rest are entries."""

    entry: Array  # [level, cell]: a row, or -1
    places: Array  # [row, cell]
    facts: Array  # [row, fact]
    words: Array  # the letters of all rows: SIZE of them from each START


class _Product(NamedTuple):
    places: Array
    spare: Array  # room for a permutation
    word: Array
    facts: Array


def build(pushes: Array, powers: Powers, most: int, run: Run) -> WordChain:
    """The whole table of the group that these moves generate. It has at most `most` entries."""
    builder = _ChainBuilder(pushes, powers, most, run)
    elements = random_elements(list(map(tuple, pushes.tolist())))
    trials = np.array(list(islice(elements, 0, 20 * _TRIALS, 20)), np.uint16)
    state, limit = builder.state, 8
    while not _sifts(builder.table, trials):
        before = state[ROWS]
        builder.round(limit)
        if (state[ROWS] - before) * 20 <= before:  # this limit gives little more
            limit += limit // 2 if state[ROWS] > before + 4 else limit
    end = state[SPENT] + _POLISH_STEPS
    for _ in range(_POLISH_ROUNDS):
        if state[SPENT] < end:
            builder.round(int(builder.table.facts[:, PRICE].max()))
    run.done(_TASK)
    entry, places, facts, words = builder.table
    return WordChain(entry, places[: state[ROWS]], facts[: state[ROWS]], words[: state[LETTERS]])


class _ChainBuilder:
    def __init__(self, pushes: Array, powers: Powers, most: int, run: Run) -> None:
        numbers = {power: number for number, power in enumerate(powers)}
        rows = [
            (
                n - p.exponent,
                powers.orders[p.generator],
                len(powers.word(p)),
                numbers[powers.inverse(p)],
            )
            for p, n in numbers.items()
        ]
        self._letters, self._run = np.array(rows, np.int32), run
        self._moves, cells = pushes.shape
        first = 1 + self._moves  # of the entries
        run.need((first + most) * (2 * cells + 40) + 6 * cells**2, "the chain", compiled=True)
        self.table = table = WordChain(
            np.full((cells, cells), -1, np.int32),
            np.zeros((first + most, cells), np.uint16),
            np.zeros((first + most, 5), np.int64),
            np.array([numbers[power] for power in powers.of_move], np.int32),
        )
        np.fill_diagonal(table.entry, 0)
        table.places[0], table.places[1:first] = np.arange(cells), pushes
        undoing = self._letters[self._letters[table.words, INVERSE], COST]
        table.facts[1:first] = [(1, 1, cost, 0, move) for move, cost in enumerate(undoing)]
        self.state = np.array([first, self._moves, 1, 0], np.int64)

    def round(self, limit: int) -> None:
        """Sift some elements for each entry. Few go up to the limit, if few entries need it."""
        state, cells = self.state, len(self.table.entry)
        prices = np.sort(self.table.facts[: state[ROWS], PRICE])
        usual = min(limit, int(prices[len(prices) * 49 // 50]) * 3 // 2 + 8)
        word = np.zeros(4 * max(limit, prices[-1]) + 64, np.int32)
        places = np.zeros(cells, np.uint16)
        element = _Product(places, places.copy(), word, np.zeros(3, np.int64))
        left = 20 * int(state[ROWS]) + 2000
        while left > 0:
            if len(self.table.words) < (size := 3 * state[LETTERS] // 2 + 4 * limit + 10_000):
                self._run.need(8 * size, "the chain's words")
                self.table = self.table._replace(words=np.resize(self.table.words, 2 * size))
            limits = (usual, limit)
            left -= _sift_some(self.table, self._letters, self._moves, state, limits, left, element)
            self._run.work(_TASK, int(state[ROWS]) - self._moves - 1, None, "cosets")


def _sifts(table: WordChain, elements: Array) -> bool:
    """Whether the table holds all these elements."""
    for level, entries in enumerate(table.entry):
        if ((rows := entries[elements[:, level]]) < 0).any():
            return False
        if rows.any():
            elements = table.places[rows[:, None], elements]
    return True


@helper
def _below(state: Array, bound: int) -> int:
    """A random number from 0 to `bound - 1`."""
    state[SEED] = next_seed(state[SEED])
    return int(((state[SEED] >> 33) & 0x7FFFFFFF) * bound >> 31)


@helper
def _push(letters: Array, element: _Product, letter: int) -> None:
    """Add a letter to the element's word, merged with the last one if it can be."""
    word, facts = element.word, element.facts
    first = letters[letter, FIRST]
    if facts[SIZE] and letters[word[facts[SIZE] - 1], FIRST] == first:
        facts[SIZE] -= 1
        last = word[facts[SIZE]]
        facts[PRICE] -= letters[last, COST]
        facts[BACK_PRICE] -= letters[letters[last, INVERSE], COST]
        letter = first + (letter + last - 2 * first) % letters[letter, ORDER]
    if letter != first:
        word[facts[SIZE]] = letter
        facts[SIZE] += 1
        facts[PRICE] += letters[letter, COST]
        facts[BACK_PRICE] += letters[letters[letter, INVERSE], COST]


@helper
def _add_word(table: WordChain, letters: Array, element: _Product, row: int) -> None:
    """Follow the element's word by a row's, or by the inverse of that of `-row`."""
    start, size = table.facts[abs(row), START], table.facts[abs(row), SIZE]
    for at in range(size):
        letter = table.words[start + (at if row > 0 else size - 1 - at)]
        _push(letters, element, letter if row > 0 else letters[letter, INVERSE])


@helper
def _add_places(table: WordChain, element: _Product, row: int, level: int) -> None:
    """The same for its places. Both keep the cells before `level`."""
    places, factor = element.places, table.places[abs(row)]
    if row < 0:
        for cell in range(np.uint64(level), np.uint64(len(places))):
            element.spare[factor[cell]] = cell
        factor = element.spare
    for cell in range(np.uint64(level), np.uint64(len(places))):
        places[cell] = factor[places[cell]]


@helper
def _offer(
    table: WordChain,
    letters: Array,
    element: _Product,
    level: int,
    cell: int,
    back: int,
    state: Array,
) -> bool:
    """Make the element, or its inverse, the entry that takes `cell` to `level` if it is cheaper."""
    size, price, row = element.facts[SIZE], element.facts[PRICE + back], table.entry[level, cell]
    if (row > 0 and table.facts[row, PRICE] <= price) or state[LETTERS] + size > len(table.words):
        return False
    if row < 0:
        row = table.entry[level, cell] = state[ROWS]
        state[ROWS] += 1
    facts = table.facts[row]
    if size > facts[SIZE]:
        facts[START] = state[LETTERS]
        state[LETTERS] += size
    facts[SIZE], facts[PRICE], facts[LEVEL] = size, price, level
    facts[BACK_PRICE] = element.facts[BACK_PRICE - back]
    for at in range(len(element.places)):
        if back:
            table.places[row, element.places[at]] = at
        else:
            table.places[row, at] = element.places[at]
    for at in range(size):
        letter = element.word[size - 1 - at if back else at]
        table.words[facts[START] + at] = letters[letter, INVERSE] if back else letter
    return True


@helper
def _sift(table: WordChain, letters: Array, element: _Product, limit: int, state: Array) -> None:
    """Take the element down the levels, while it or its inverse is within the limit."""
    places, facts = element.places, element.facts
    for level in range(len(places)):
        if places[level] == level:
            continue
        source, taken = level, False
        while places[source] != level:
            source += 1
        for back in range(2):
            cell, is_cheap = places[level] if back else source, facts[PRICE + back] <= limit
            taken = is_cheap and _offer(table, letters, element, level, cell, back, state)
        row = table.entry[level, places[level]]
        if taken or row < 0:
            return
        _add_word(table, letters, element, row)
        state[SPENT] += len(places) - level + 4 * table.facts[row, SIZE] + 50
        if min(facts[PRICE], facts[BACK_PRICE]) > limit:
            return
        _add_places(table, element, row, level)


@helper
def _power(table: WordChain, moves: int, state: Array, factors: Array, limit: int) -> int:
    """A random word, repeated until it has taken some piece, and so its whole cycle, home."""
    size = 1 + _below(state, 1 + _below(state, 16))
    for at in range(size):
        factors[at] = 1 + _below(state, moves)
    count = 0
    cell = home = _below(state, len(table.entry))
    while count + size <= min(limit, len(factors)) and (cell != home or not count):
        for at in range(size):
            factors[count + at] = factors[at]
            cell = table.places[factors[at], cell]
        count += size
    return count if cell == home else 0


@helper
def _choose(table: WordChain, moves: int, state: Array, factors: Array, limit: int) -> int:
    """Write the rows of the next product to sift, with a minus for an inverse. Returns how many."""
    kind, row = _below(state, 8), 1 + _below(state, state[ROWS] - 1)
    if kind == 0:  # without these, the 4x4x4 cube takes 12% more moves
        return _power(table, moves, state, factors, limit)
    if kind < 4:  # a product with an entry that is as deep
        other = 1 + _below(state, moves)
        for _ in range(16):
            tried = 1 + _below(state, state[ROWS] - 1)
            if table.facts[tried, LEVEL] >= table.facts[row, LEVEL]:
                other = tried
                if _below(state, 2):
                    break
        first = _below(state, 2)
        factors[first], factors[1 - first] = row, other if _below(state, 4) else -other
        return 2
    count = 1 + _below(state, 3)
    for at in range(count):
        factors[at] = 1 + _below(state, moves)
    factors[count] = row
    if kind == 4:  # a commutator; the other kinds stop one factor short, at the conjugate
        if _below(state, 2):
            factors[count] = 1 + _below(state, moves)
        if count == 3 and _below(state, 2):
            factors[2] = -factors[0]
        factors[2 * count + 1] = -factors[count]
    for at in range(count):
        factors[2 * count - at] = -factors[at]
    return 2 * count + (2 if kind == 4 else 1)


@kernel
def _sift_some(
    table: WordChain,
    letters: Array,
    moves: int,
    state: Array,
    limits: tuple[int, int],
    most: int,
    element: _Product,
) -> int:
    """Sift up to `most` products, and return how many."""
    factors, facts, cells = np.zeros(4096, np.int64), element.facts, len(element.places)
    done, end = 0, state[SPENT] + _CALL
    while done < most and state[SPENT] < end:
        limit = limits[1] if _below(state, limits[1]) < limits[0] else limits[0]
        count = _choose(table, moves, state, factors, limit)
        facts[SIZE] = facts[PRICE] = facts[BACK_PRICE] = 0
        for at in range(count):
            _add_word(table, letters, element, factors[at])
        state[SPENT] += 4 * facts[SIZE] + 200
        if min(facts[PRICE], facts[BACK_PRICE]) <= limit:
            for cell in range(cells):
                element.places[cell] = cell
            for at in range(count):
                _add_places(table, element, factors[at], 0)
            state[SPENT] += count * cells
            _sift(table, letters, element, limit, state)
        done += 1
    return done
