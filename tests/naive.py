"""Slow, obvious twins of the engines, and seeded random puzzles to try them on."""

import shortlex
from shortlex._engines.census.start import starting_from

MAGIC = {
    "A": [7, 6, 5, 4, 3, 2, 1, 0],
    "B": [3, 0, 1, 2, 5, 6, 7, 4],
    "C": [0, 6, 1, 3, 4, 2, 5, 7],
}


def turns(moves):
    """The successors of a board under named pull lists."""
    return lambda board: [(name, tuple(board[i] for i in move)) for name, move in moves.items()]


def slides(rows, columns, blank="x"):
    """The successors of a sliding board."""

    def successors(board):
        at = board.index(blank)
        for name, down, right in (("d", 1, 0), ("l", 0, -1), ("r", 0, 1), ("u", -1, 0)):
            row, column = at // columns + down, at % columns + right
            if 0 <= row < rows and 0 <= column < columns:
                after = list(board)
                after[at], after[row * columns + column] = after[row * columns + column], blank
                yield name, tuple(after)

    return successors


def words_from(start, successors, most=None):
    """Every reachable board's shortlex word, as a tuple of names, in shortlex order."""
    words = {tuple(start): ()}
    queue = [tuple(start)]
    for board in queue:
        if most and len(queue) > most:
            return None
        for name, after in successors(board):
            if after not in words:
                words[after] = (*words[board], name)
                queue.append(after)
    return words


def counts(words):
    """The census of such a table."""
    lengths = [len(word) for word in words.values()]
    return [lengths.count(length) for length in range(lengths[-1] + 1)]


def matches(board, target):
    """Whether a board fits a target in which None is any label."""
    return all(want in (None, have) for have, want in zip(board, target, strict=True))


def all_shortest(start, target, successors, length):
    """Every word of exactly `length` moves that ends on the target, in order."""
    ends = [((), tuple(start))]
    for _ in range(length):
        ends = [((*word, name), after) for word, board in ends for name, after in successors(board)]
    return [word for word, board in ends if matches(board, target)]


def random_moves(rng, cells, count):
    """Named moves, each shuffling a random subset of the cells."""
    moves = {}
    for name in "ABCDEFGH"[:count]:
        move = list(range(cells))
        touched = rng.sample(move, rng.randint(2, cells))
        for cell, source in zip(touched, rng.sample(touched, len(touched)), strict=True):
            move[cell] = source
        moves[name] = move
    return moves


def random_puzzle(rng, repeats=False, most_cells=7):
    """A small puzzle, and its successor function."""
    cells = rng.randint(4, most_cells)
    moves = random_moves(rng, cells, rng.randint(2, 4))
    solved = [rng.randrange(3) for _ in range(cells)] if repeats else range(1, cells + 1)
    return shortlex.Puzzle(moves, solved), turns(moves)


def finished(counting, keep=0):
    """A census's last counts, whether they are all, and so many of the farthest boards."""
    *_, (counts, complete, least) = counting
    farthest = [tuple(map(int, row)) for row in least(keep)] if keep else []
    return shortlex.Census(counts, complete, farthest)


def with_slack(starts, is_goal, successors, slack, blank=None):
    """Every word that `--slack` admits from any of the starts, straight from its definition."""
    lengths = [
        len(word)
        for start in starts
        for board, word in words_from(start, successors).items()
        if is_goal(board)
    ]
    found = set()

    def is_shortlex(board, run):
        named = tuple(blank if label == blank else cell for cell, label in enumerate(board))
        ends = [((), board if len(set(board)) == len(board) else named)]
        layers = [ends]
        for _ in run:
            ends = [((*word, m), after) for word, board in ends for m, after in successors(board)]
            layers.append(ends)
        end = dict(ends)[run]
        return run == next(word for layer in layers for word, board in layer if board == end)

    def extend(word, trail):
        if is_goal(trail[-1]):
            found.add(word)
        elif len(word) < min(lengths) + slack:
            for name, after in successors(trail[-1]):
                fresh = after not in trail and after not in starts
                if fresh and is_shortlex(trail[-3:][0], (*word, name)[-3:]):
                    extend((*word, name), [*trail, after])

    for start in starts if lengths else ():
        extend((), [start])
    return [()] if () in found else sorted(found, key=lambda word: (len(word), word))


def coloured_puzzle(rng):
    """A puzzle with repeated labels, and each board's word, in the library's own colours.

    Its pieces are plain, slide round a blank, or have stickers that the moves twist.
    """
    while True:
        if rng.random() < 0.2:
            rows, columns = rng.choice([(2, 3), (2, 4), (3, 3)])
            start = ["x", *(rng.randrange(1, 4) for _ in range(rows * columns - 1))]
            puzzle = starting_from(
                shortlex.load(f"slide:{rows}x{columns}"), rng.sample(start, len(start))
            )
        else:
            puzzle = _with_stickers(rng)
        words = words_from(puzzle.pieces.solved, steps(puzzle), most=4000)
        if words and len(words) > 3 and not puzzle.pieces.distinct:
            return puzzle, words


def steps(puzzle):
    """The successors of a board in the library's own colours."""
    return lambda board: [
        (name, tuple(board[cell] for cell in step.perm))
        for name, step in zip(
            puzzle.moves, puzzle.move_table.steps(puzzle.pieces.mode_of(board)), strict=True
        )
        if step
    ]


def _with_stickers(rng):
    moves, solved = {name: [] for name in "ABCD"[: rng.randint(2, 4)]}, []
    for _ in range(rng.randint(1, 3)):
        twists = rng.choice([1, 1, 2, 3, 4])
        slots, keeps_sum = rng.randint(2, 9 if twists == 1 else 4), rng.random() < 0.7
        shuffles = random_moves(rng, slots, len(moves)).values()
        for move, sources in zip(moves.values(), shuffles, strict=True):
            added = [rng.randrange(twists) for _ in sources]
            added[0] -= keeps_sum * sum(added)
            move += [
                len(solved) + source * twists + (side + turn) % twists
                for source, turn in zip(sources, added, strict=True)
                for side in range(twists)
            ]
        colours = rng.randint(2, 5)
        solved += [rng.randrange(colours) for _ in range(slots * twists)]
    return shortlex.Puzzle(moves, solved)


def ruled(moves, illegal=(), glued=()):
    """The successors of a board, from the arguments that `Puzzle` takes for conditions."""

    def holds(case, board):
        wanted = all(board[cell] in labels for cell, labels in case.get("if", {}).items())
        return wanted and not any(
            board[c] in labels for c, labels in case.get("unless", {}).items()
        )

    def successors(board):
        for name, move in moves.items():
            cases = move if isinstance(move[0], dict) else [{"do": move}]
            for perm in [case["do"] for case in cases if holds(case, board)][:1]:
                after = tuple(board[cell] for cell in perm)
                torn = any(
                    len({perm[c] == c for c, label in enumerate(board) if label in group}) > 1
                    for group in glued
                )
                if not torn and holds({"unless": dict(illegal)}, after):
                    yield name, after

    return successors


def random_ruled_puzzle(rng):
    """A small puzzle with some of the three kinds of condition, and its successor function."""
    cells = rng.randint(5, 7)
    moves, illegal, glued = random_moves(rng, cells, rng.randint(3, 5)), {}, []
    solved = [0, 1, *rng.choices(range(5), k=cells - 2)] if rng.random() < 0.4 else [*range(cells)]
    labels, kinds = (
        sorted(set(solved)),
        rng.sample(["illegal", "glued", "cases"], rng.randint(1, 2)),
    )
    if "illegal" in kinds:
        for cell in rng.sample(range(cells), 2):
            illegal[cell] = [label for label in labels[:2] if label != solved[cell]]
    if "glued" in kinds:
        glued = [rng.sample(labels, 2) for _ in range(rng.randint(1, 2))]
    if "cases" in kinds:
        for name in rng.sample(sorted(moves), 2):
            cell, some, other = rng.randrange(cells), labels[-2:], rng.sample(range(cells), cells)
            # Both cases bring that cell's piece to one place, so they exclude each other after too.
            here, there = other.index(cell), moves[name].index(cell)
            other[here], other[there] = other[there], other[here]
            cases = [{"unless": {cell: some}, "do": moves[name]}, {"if": {cell: some}, "do": other}]
            moves[name] = cases[: rng.randint(1, 2)]
    puzzle = shortlex.Puzzle(moves, solved, illegal=illegal, glued=glued)
    return puzzle, ruled(moves, illegal, glued)
