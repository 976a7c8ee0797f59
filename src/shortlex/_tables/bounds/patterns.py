"""Which pieces a pattern of placements follows, chosen from the moves and the goal alone.

This is Culberson and Schaeffer's kind of pattern, which planners call a *projection*: it follows a
few pieces exactly and forgets the rest. It takes as many pieces as a size allows, those of the
rarest colour first, and among those, pieces that keep together. On `magic:8` that is three
neighbouring columns, with 5.8 million placements; taking six tiles in plain order instead makes
2.5 times the nodes, even with larger tables.

The next pattern starts with the pieces that are left. Several small tables do better than one
(Holte, Newton, Felner, Meshulam and Furcy, 2004): on `magic:8` a second one halves the nodes. A
pattern's *image* under a symmetry follows other pieces at no cost in memory.

The placements are numbered by the top levels of a stabiliser chain whose base is those pieces, so
a table has no entry for a placement that no word can reach.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shortlex._group.chain import Chain, build_chain
from shortlex._model import perm as perms
from shortlex._model.perm import Perm
from shortlex._model.pieces import Board
from shortlex._tables.bounds.goal import GoalFacts, Numbers

MOST_PATTERNS, _MOST_IMAGES = 3, 6  # limits, as only eight look-ups are made in all
_MOST_FIRSTS, _JUDGED = 32, 6  # first pieces that are tried, and the pieces that each is judged by
_MOST_SEED_CELLS = 2**22  # a limit on goal placements times cells, which are listed
_CHAIN_BUDGET = 1_500_000  # about half a second


class Image(NamedTuple):
    """The colour that each level follows, once each cell c is renamed `cells[c]`."""

    colours: tuple[int, ...]
    cells: Perm


class Pattern(NamedTuple):
    """The placements of some pieces, and for each piece the cells where it may end."""

    chain: Chain
    homes: tuple[tuple[int, ...], ...]
    base: tuple[int, ...]  # the one of those that each piece was chosen by
    images: tuple[Image, ...]
    widths: tuple[int, ...]  # each piece's cells, which are all wrong if it ends elsewhere
    wrong: int  # so many cells may be

    def seeds(self) -> NDArray[np.int64]:
        """The numbers of the placements that count as done."""
        numbers, wrong = np.zeros((2, 1), np.int64)
        places = np.arange(self.chain.cells, dtype=np.int16)[None]
        for level, homes, width in zip(self.chain.levels, self.homes, self.widths, strict=True):
            missed = wrong[:, None] + width * ~np.isin(places[:, list(level.transversal)], homes)
            rows, digits = np.nonzero(missed <= self.wrong)
            wrong = missed[rows, digits]
            numbers = numbers[rows] * len(level.transversal) + digits
            transversal = np.array(list(level.transversal.values()), np.int16)
            places = np.take_along_axis(places[rows], transversal[digits], axis=1)
        return numbers

    def pieces(self, image: Image, board: Board) -> list[int] | None:
        """The cells of pieces of the image's colours; None if the pattern places none such."""
        rest, found = perms.inverse(image.cells), []
        for level, colour in zip(self.chain.levels, image.colours, strict=True):
            cell = next((cell for cell in level.transversal if board[rest[cell]] == colour), None)
            if cell is None:
                return None
            found.append(rest[cell])
            rest = perms.apply(rest, level.transversal[cell])
        return found


class PatternChooser:
    """Patterns for one goal."""

    def __init__(self, goal: GoalFacts) -> None:
        self._goal, self._blank, self._wrong = goal, goal.question.blank, goal.question.wrong
        self._widths = tuple(np.bincount(goal.slots)[goal.slots].tolist())
        self._homes = {colour: tuple(cells) for colour, cells in goal.homes.items()}
        accepts = enumerate(goal.question.goal)
        self._colours = {cell: min(colours) for cell, colours in accepts if len(colours) == 1}
        self._mode = None  # in which the chains begin
        if self._blank is not None:
            self._mode = self._homes[self._blank][0]
            self._colours[self._mode] = self._blank
        self._cells = sorted(self._colours, key=lambda cell: len(self._homes[self._colours[cell]]))
        self._chain, self._base = cache(self._chain_of), cache(self._base_of)
        self._tidied = cache(Chain.tidied)

    def patterns(self, size: int) -> Iterator[Pattern]:
        """Patterns of at most `size` placements each, that follow as many pieces as they can."""
        followed: Counter[int] = Counter()
        for _ in range(MOST_PATTERNS):
            chain = self._chain(self._base(frozenset(followed)), self._mode)
            depth = self._depth(chain, size) if chain else 0
            base = [level.piece for level in chain.levels[:depth]] if chain else []
            widths = tuple(self._widths[home] for home in base)
            if chain is None or sum(widths) <= self._wrong or followed.keys() >= set(base):
                return
            if (tidy := self._tidy_chain(chain)) is None:
                return
            colours = [self._colours[home] for home in base]
            images = self._images(colours, _settled(chain, depth), followed)
            homes = tuple(self._homes[colour] for colour in colours)
            yield Pattern(tidy.top(depth), homes, tuple(base), images, widths, self._wrong)

    def _base_of(self, followed: frozenset[int]) -> tuple[int, ...]:
        """The cells in the order in which a pattern takes them, from the best first one.

        Where it begins matters if the moves work in one place. On `magic:10`, the three columns
        that B has yet to bring to C leave a twentieth of the nodes that the middle three do.
        """
        goal = self._goal

        def rank(cell: int) -> tuple[bool, int, int]:
            return cell in followed, len(self._homes[self._colours[cell]]), goal.orbits[cell]

        def strength(first: int) -> float:
            return goal.strength(1, self.colouring(islice(self._grown(groups, first), _JUDGED)))

        slots = sorted((cell for cell in self._cells if goal.slots[cell] == cell), key=rank)
        groups = [list(group) for _, group in groupby(slots, rank)]
        base = self._grown(groups, max(groups[0][:_MOST_FIRSTS], key=strength)) if slots else ()
        return tuple(dict.fromkeys([*base, *self._cells]))

    def _grown(self, groups: list[list[int]], first: int) -> Iterator[int]:
        """Group by group, each time the piece that is most often displaced with the earlier ones.

        Then many moves do nothing for the pattern, which keeps its distances long.
        """
        yield first
        ties = self._goal.together[first].copy()
        for group in groups:
            left = [cell for cell in group if cell != first]
            while left:
                yield (cell := left.pop(ties[left].argmax()))
                ties += self._goal.together[cell]

    def colouring(self, homes: Iterable[int]) -> Numbers:
        """A colour from 1 for each of these homes, and 0 for the rest."""
        colours = np.zeros(self._goal.cells, np.int64)
        for colour, home in enumerate(homes, 1):
            colours[home] = colour
        return colours

    def _chain_of(self, base: tuple[int, ...], mode: int | None) -> Chain | None:
        return build_chain(self._goal.puzzle, base, mode=mode, budget=_CHAIN_BUDGET)

    def _depth(self, chain: Chain, size: int) -> int:
        """How many of the chain's pieces a pattern of this size can follow.

        It stops too at a piece that is at home wherever it can stand, and so tells nothing.
        """
        placements, seeds = 1, [1] + [0] * self._wrong  # by how many cells are wrong
        taken, orbits = Counter[tuple[int, ...]](), self._goal.orbits
        for depth, (home, transversal) in enumerate(chain.levels):
            if home not in self._colours:
                return depth
            alike = tuple(c for c in self._homes[self._colours[home]] if orbits[c] == orbits[home])
            homes = len(alike) - taken[alike]
            placements *= len(transversal)
            either = zip(seeds, [0] * self._widths[home] + seeds, strict=False)
            seeds = [
                homes * now + len(transversal) * fewer for now, fewer in either
            ]  # home, or not
            taken[alike] += 1
            too_many = placements > size or sum(seeds) * chain.cells > _MOST_SEED_CELLS
            if too_many or homes >= len(transversal):
                return depth
        return len(chain.levels)

    def _tidy_chain(self, chain: Chain) -> Chain | None:
        """The same placements, numbered from the least of them.

        Then the transition tables are small: without this, `magic:8` takes several times as long.
        """
        places = perms.identity(chain.cells)
        for level in chain.levels:
            nearest = min(level.transversal, key=places.__getitem__)
            places = perms.apply(places, level.transversal[nearest])
        base = tuple(places[level.piece] for level in chain.levels)
        same = base == tuple(level.piece for level in chain.levels)
        least = chain if same else self._chain(base, None if self._blank is None else base[0])
        return least and self._tidied(least)

    def _images(
        self, colours: list[int], settled: set[int], followed: Counter[int]
    ) -> tuple[Image, ...]:
        """Images that overlap little. The cells that they settle are added to `followed`."""
        colour_of = {
            (homes, colour == self._blank): colour for colour, homes in self._homes.items()
        }
        choices: dict[frozenset[int], Image] = {}
        for symmetry in self._goal.symmetries:
            if self._wrong and perms.apply(self._widths, symmetry.cells) != self._widths:
                continue
            back = perms.inverse(symmetry.cells)
            wanted = [
                (tuple(sorted(back[cell] for cell in self._homes[colour])), colour == self._blank)
                for colour in colours
            ]
            if all(homes in colour_of for homes in wanted):
                image = Image(tuple(colour_of[homes] for homes in wanted), symmetry.cells)
                choices.setdefault(frozenset(back[cell] for cell in settled), image)
        images: list[Image] = []
        while choices and len(images) < _MOST_IMAGES:
            cells = min(choices, key=lambda cells: sum(followed[cell] ** 2 for cell in cells))
            images.append(choices.pop(cells))
            followed.update(cells)
        return tuple(images)


def _settled(chain: Chain, depth: int) -> set[int]:
    """The cells whose pieces are home once those of the first levels are."""
    settled = set(range(chain.cells))
    for level in chain.levels[depth:]:
        for element in level.transversal.values():
            settled = {cell for cell in settled if element[cell] == cell}
    return settled
