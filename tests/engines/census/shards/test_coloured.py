"""Work folders of puzzles with repeated labels."""

import random
import shutil
from pathlib import Path

import naive
import numpy as np
import pytest

import shortlex
from shortlex._engines.census.shards import checkpoint, folder, gaps, partition
from shortlex._engines.census.start import starting_from
from shortlex._group.reach import Reach
from shortlex._model.board_text import public_board

FROZEN = Path(__file__).parent / "format-1" / "coloured"
START = (0, 0, 0, 0, 1, 1, 2, 2)


@pytest.fixture(scope="module")
def words():
    return naive.words_from(START, naive.turns(naive.MAGIC))


def expected(words, distance=None, keep=20):
    counts = naive.counts(words)
    last = len(counts) - 1 if distance is None else distance
    least = sorted(board for board, word in words.items() if len(word) == last)[:keep]
    return tuple(counts[: last + 1]), last == len(counts) - 1, tuple(least)


@pytest.mark.parametrize("seed", range(30))
def test_random_puzzles(count, monkeypatch, seed):
    puzzle, words = naive.coloured_puzzle(random.Random(seed))
    monkeypatch.setattr(folder, "board_chain", lambda _: None)
    monkeypatch.setattr(partition, "SHARD_BYTES", 1 if len(words) < 500 else 64)
    if seed % 3 == 0:
        monkeypatch.setattr(Reach, "boards", lambda _: None)
    counts, complete, least = expected(words)
    census = counts, complete, tuple(public_board(puzzle.pieces, board) for board in least)
    assert count(puzzle, threads=1 + seed % 2) == census
    assert count(puzzle) == census


def test_any_maximum_length_can_follow_any_other(count, words):
    for distance in (0, 6, 6, 9, 3, None, 8):
        assert count(start=START, max_length=distance) == expected(words, distance)


@pytest.mark.parametrize("name", ["lrx:14", "pancake:14"])
def test_disk_agrees_with_memory_within_the_disk_bound(count, work, monkeypatch, name):
    monkeypatch.setattr(partition, "SHARD_BYTES", 2**9)
    monkeypatch.setattr(partition, "_FILE_BYTES", 0)
    puzzle = starting_from(shortlex.load(name), "0" * 7 + "1" * 6 + "2")
    shards, whole = folder.partition_of(puzzle), shortlex.Solver(puzzle).census()
    for distance in range(1, whole.diameter, 1 + whole.diameter // 8):
        count(puzzle, max_length=distance, farthest=0)
        used = sum(file.stat().st_size for file in (work / "shards").iterdir())
        assert used <= shards.disk_bytes(list(whole.counts[:distance]), distance)
    assert count(puzzle) == whole


def test_a_ring_gains_from_few_shards(monkeypatch):
    monkeypatch.setattr(partition, "SHARD_BYTES", 2**12)
    shards = folder.partition_of(starting_from(shortlex.load("lrx:24"), "01" * 12))
    assert shards.shards > 80
    assert max(map(len, shards.sources)) <= 12


@pytest.mark.parametrize("place", [0, 9, -1])
def test_a_damaged_list_or_bitmap_is_mended_or_named(count, work, words, monkeypatch, place):
    def damage():
        file = min(work.glob("shards/007-*"))
        content = bytearray(file.read_bytes())
        content[place] ^= 1
        file.write_bytes(content)
        return file.name

    monkeypatch.setattr("os.fsync", lambda _: None)
    monkeypatch.setattr(checkpoint, "YOUNG_SECONDS", 0)
    count(start=START, max_length=7)
    damage()
    assert count(start=START) == expected(words)
    shutil.rmtree(work)
    count(start=START, max_length=7)
    min(work.glob("shards/006-*")).unlink()
    with pytest.raises(shortlex.InputError, match=f"{damage()} is damaged"):
        count(start=START)


def test_a_folder_of_format_1_still_resumes(count, work, words):
    """Users' folders depend on this."""
    shutil.copytree(FROZEN, work)
    notes = []
    assert count(start=START, progress=notes.append) == expected(words)
    assert min(int(note.detail.split()[1]) for note in notes if note.detail) == 8


@pytest.mark.parametrize("share", [0, 1e-4, 0.02, 0.3, 0.4, 1])
def test_a_list_gives_its_numbers_back_in_at_most_a_bit_each(share):
    spans, span = 4, 2**14
    bits = np.random.default_rng(0).random(spans * span) < share
    newer = np.packbits(bits, bitorder="little").view("u8")
    content = np.full(gaps.list_bytes(spans, len(bits)) + 8, 0xFF, np.uint8)
    gained, numbers = gaps.GapList(content, 1000, spans, span), np.empty(span, np.int64)
    assert gaps.write_list(newer, np.zeros_like(newer), gained) <= len(content) - 8
    read = [numbers[: gaps.read_span(gained, at, numbers)].copy() for at in range(spans)]
    assert np.concatenate(read).tolist() == (1000 + np.flatnonzero(bits)).tolist()
