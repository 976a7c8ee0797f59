"""A cheap proof that the moves do everything that their invariants allow.

A stabiliser chain would tell, but that of `lrx:1000` has half a million permutations of 1,000
cells. The proof here looks at a few dozen random elements instead, as the test for a symmetric or
alternating group does (Seress, section 10.2). They are only where we look for witnesses: one that
is found is a proof, and finding none proves nothing. An orbit of n positions needs these:

- An element with a cycle of p positions there, for a prime p with n/2 < p < n - 2. By Jordan's
  theorem the group then makes every even permutation of those positions. For a cube's 8 corners p
  is 5, and for 24 wings it is 13, 17 or 19. About one element in five has such a cycle.
- For each other orbit, such an element with no cycle of cells in that orbit whose length p divides.
  A power of it keeps that orbit still. Commutators of those keep all other orbits still at once.
- If pieces twist: an even element that keeps two positions, and twists them by amounts whose
  difference is prime to the number of twists. Then the group holds every twisting whose sum is 0.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, islice
from math import gcd, isqrt
from random import Random

from shortlex._group.blocks import Orbit
from shortlex._group.invariants import Invariants
from shortlex._group.orbits import Push, sparse
from shortlex._model import perm as perms
from shortlex._model.perm import Perm

# Elements looked at. About one in 1.5 ln(n) is a witness of the first kind, so these leave a pair
# of orbits unproved with odds under one in a million, at any size.
_TRIES = 300
_FEWEST_POSITIONS = 8  # below that, no prime lies between n/2 and n - 2
POOL, WARM_UP = 10, 20  # the usual sizes: elements kept, and products for each before any is used


def is_proved_full(invariants: Invariants, generators: Sequence[Push], cells: int) -> bool:
    """Whether witnesses turn up for every orbit."""
    orbits = invariants.orbits
    unproved = [at for at, orbit in enumerate(orbits) if not _is_all_signature(orbit)]
    sizes = [len(orbit.positions) for orbit in orbits]
    if not invariants.is_complete or any(sizes[at] < _FEWEST_POSITIONS for at in unproved):
        return False
    owner = {cell: at for at, one in enumerate(orbits) for piece in one.positions for cell in piece}
    tied = {at: set(range(len(orbits))) for at in unproved}  # the orbits that each may depend on
    untwisted = {at for at in unproved if orbits[at].twists > 1}
    for places in islice(random_elements(_subproducts(generators, cells)), _TRIES):
        if not untwisted and not any(tied.values()):
            return True
        by_length: dict[int, set[int]] = {}  # the orbits that have a cycle of each length
        for cycle in perms.cycles(places):
            by_length.setdefault(len(cycle), set()).add(owner[cycle[0]])
        for at, moved in invariants.on_positions(sparse(places)).items():
            steps = [moved.get(position, (position, 0)) for position in range(sizes[at])]
            if tied.get(at) and (prime := _long_prime_cycle([place for place, _ in steps])):
                sharing = (have for length, have in by_length.items() if length % prime == 0)
                tied[at] &= set().union(*sharing) - {at}
            if at in untwisted and _twists(orbits[at], steps):
                untwisted.remove(at)
    return False


def _is_all_signature(orbit: Orbit) -> bool:
    """Whether the signature says all that there is to say about the orbit."""
    return len(orbit.positions) == 1 or (len(orbit.positions) == 2 and orbit.twists == 1)


def _long_prime_cycle(places: list[int]) -> int | None:
    longest = max(map(len, perms.cycles(places)), default=0)
    is_prime = all(longest % factor for factor in range(2, isqrt(longest) + 1))
    return longest if is_prime and len(places) / 2 < longest < len(places) - 2 else None


def _twists(orbit: Orbit, steps: list[tuple[int, int]]) -> bool:
    kept = [twist for position, (place, twist) in enumerate(steps) if place == position]
    differ = any(gcd(twist - kept[0], orbit.twists) == 1 for twist in kept[1:])
    return differ and not perms.is_odd([place for place, _ in steps])


def _subproducts(generators: Sequence[Push], cells: int) -> list[Perm]:
    """A pool that stands for thousands of generators. Each is a factor of one product at least."""
    rng, pool = Random(0), []
    for turn in range(POOL):
        places = list(range(cells))
        for number, push in enumerate(generators):
            if number % POOL == turn or rng.randrange(4) == 0:
                for cell, place in [(cell, places[to]) for cell, to in push.items()]:
                    places[cell] = place
        pool.append(tuple(places))
    return pool


def random_elements(generators: Sequence[Perm]) -> Iterator[Perm]:
    """Elements that are all but uniform, and the same every time, by product replacement.

    Each step multiplies one element of a pool by another, and a running product by the result
    (Holt, section 3.2.2). `random_chain.sample` is the compiled twin, for up to 256 cells.
    """
    rng, pool = Random(0), list(generators) * -(-POOL // len(generators))
    product = perms.identity(len(pool[0]))
    for made in count():
        first, second = rng.sample(range(len(pool)), 2)
        pool[first] = perms.apply(pool[first], pool[second])
        if made >= WARM_UP * len(pool):
            product = perms.apply(product, pool[first])
            yield product
