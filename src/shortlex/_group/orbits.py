"""Orbits: the sets of cells among which some permutations carry the pieces.

A move of a large puzzle leaves most cells alone: a loop of the blank round one square of 64 by 64
tiles moves 3 of 4,096. So generators are kept as dicts of the cells that move, and orbits are
merged pair by pair. For whole permutations, `perm.orbits` gives the same answer.

>>> cell_orbits(5, [{0: 3, 3: 0}, {3: 4, 4: 3}])
(0, 1, 2, 0, 0)
>>> join([(0, 0, 2, 3), (0, 1, 1, 3)])
(0, 0, 0, 3)
"""

from collections.abc import Iterable, Sequence

from shortlex._model.perm import Perm

Push = dict[int, int]  # where the piece of each cell goes; cells that stay are left out


def sparse(places: Sequence[int]) -> Push:
    """A permutation without its fixed cells."""
    return {cell: place for cell, place in enumerate(places) if cell != place}


def dense(push: Push, cells: int) -> Perm:
    """The reverse of `sparse`."""
    return tuple(map(push.get, range(cells), range(cells)))


def thinned(generators: Iterable[Push]) -> list[Push]:
    """Generators of the same group that move fewer cells: each, less an earlier one that it holds.

    A cube's wide turns so become turns of single layers, which on the 52x52x52 cube have a
    seventeenth of the cells.
    """
    earlier: dict[tuple[int, int], Push] = {}  # each under one of its pairs
    rests = []
    for whole in filter(None, generators):
        met = sorted(map(earlier.__getitem__, earlier.keys() & whole.items()), key=len)
        held = next((one for one in reversed(met) if one.items() <= whole.items()), {})
        rests.append({cell: whole[cell] for cell in whole.keys() - held.keys()} if held else whole)
        earlier[next(iter(whole.items()))] = whole
    return rests


class UnionFind:
    """Classes of cells that only ever merge. Cells of one class have the same number in `of`."""

    def __init__(self, cells: int) -> None:
        self.of = list(range(cells))
        self._members = [[cell] for cell in range(cells)]

    def join(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Put the cells of each pair in one class."""
        of, members = self.of, self._members
        for first, second in pairs:
            if of[first] != of[second]:
                small, large = sorted((of[first], of[second]), key=lambda at: len(members[at]))
                for cell in members[small]:
                    of[cell] = large
                members[large] += members[small]

    def least(self) -> tuple[int, ...]:
        """For each cell, the least cell of its class."""
        firsts: dict[int, int] = {}
        return tuple([firsts.setdefault(name, cell) for cell, name in enumerate(self.of)])


def cell_orbits(cells: int, generators: Iterable[Push]) -> tuple[int, ...]:
    """For each cell, the least cell of its orbit."""
    classes = UnionFind(cells)
    for generator in generators:
        classes.join(generator.items())
    return classes.least()


def join(partitions: Sequence[Sequence[int]]) -> tuple[int, ...]:
    """The orbits of the group that some subgroups generate, from the orbits of each."""
    return cell_orbits(len(partitions[0]), map(sparse, partitions))
