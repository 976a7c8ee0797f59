"""The boards that meet a question's goal, where they are few enough to list.

Both lists grow a cell or a level at a time, and drop a partial board once too much of it is wrong.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from shortlex._group.chain import Chain
from shortlex._model.question import Question

Boards = NDArray[np.int16]

MAX_LISTING = 2**23  # cells of partial boards at one step


def arrangements(question: Question) -> Boards | None:
    """Every arrangement of the start's colours that meets the goal; None if they are too many."""
    if question.target is not None:
        return np.array([question.target], np.int16)
    goal, colours = question.goal, max(frozenset(question.start).union(*set(question.goal))) + 1
    sole = np.array([min(each) if len(each) == 1 else -1 for each in goal], np.int16)
    chosen = np.flatnonzero((sole < 0) | bool(question.wrong))
    needed = np.bincount(sole[sole >= 0], minlength=colours).astype(np.int16)
    supply = np.bincount(question.start, minlength=colours).astype(np.int16)[None]
    boards, wrong = sole[None], np.zeros(1, np.int64)
    if not question.wrong and (needed > supply).any():
        return boards[:0]
    for cell in chosen.tolist():
        rows, picks = np.nonzero(supply)
        if len(rows) * (colours + len(goal)) > MAX_LISTING:
            return None
        needed[sole[cell]] -= sole[cell] >= 0
        supply, wrong = supply[rows], wrong[rows] + ~np.isin(picks, list(goal[cell]))
        supply[np.arange(len(rows)), picks] -= 1
        kept = wrong + np.maximum(needed - supply, 0).sum(axis=1) <= question.wrong
        boards, supply, wrong = boards[rows[kept]], supply[kept], wrong[kept]
        boards[:, cell] = picks[kept]
    return boards


def reachable(question: Question, chain: Chain) -> Boards | None:
    """Those that the group makes of the start, which may be far fewer. There must be no blank."""
    cells, colours = np.arange(chain.cells), max(question.start) + 1
    if chain.cells * colours > MAX_LISTING:
        return None
    refuses = np.array([[c not in each for c in range(colours)] for each in question.goal])
    carriers = [np.array(list(level.transversal.values())) for level in chain.levels]
    settled = [np.ones(chain.cells, np.bool_)]  # the cells that no later level moves
    for level in reversed(carriers):
        settled.append(settled[-1] & (level == cells).all(axis=0))
    boards = np.array([question.start], np.int16)
    for level in [cells[None], *carriers]:
        if len(boards) * level.size > MAX_LISTING:
            return None
        boards, done = boards[:, level].reshape(-1, chain.cells), settled.pop()
        boards = boards[refuses[cells[done], boards[:, done]].sum(axis=1) <= question.wrong]
        rows = np.ascontiguousarray(boards).view(f"V{2 * chain.cells}").ravel()
        boards = boards[np.unique(rows, return_index=True)[1]]
    return boards
