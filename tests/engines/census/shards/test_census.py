import errno
import io
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import naive
import pytest

import shortlex
from shortlex._engines.census.shards import checkpoint, folder, partition
from shortlex._engines.census.shards.cosets import CosetPartition
from shortlex._engines.census.shards.folder import partition_of
from shortlex._runtime import files, memory, store
from shortlex._runtime.run import Run

FROZEN = Path(__file__).parent / "format-1"


class CancelledError(Exception):
    pass


def cancel_at(distance):
    def progress(event):
        if event.detail == f"distance {distance}":
            raise CancelledError

    return progress


def contents(path):
    return {file: file.read_bytes() for file in path.rglob("*") if file.is_file()}


def layers_counted(events):
    return sorted({int(event.detail.split()[1]) for event in events if event.detail})


@pytest.fixture
def old(monkeypatch):
    """The run counts as one that took long, on a disk that flushes at once."""
    monkeypatch.setattr(files.os, "fsync", lambda _: None)
    monkeypatch.setattr(checkpoint, "YOUNG_SECONDS", 0)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("shard_bytes", [1, 2**23])
def test_disk_agrees_with_the_naive_search(count, truth, monkeypatch, threads, shard_bytes):
    monkeypatch.setattr(partition, "SHARD_BYTES", shard_bytes)
    assert count(threads=threads) == truth()


@pytest.mark.parametrize("seed", range(25))
def test_random_puzzles(count, seed):
    rng = random.Random(seed)
    cells = rng.randint(3, 7)
    moves = {**naive.random_moves(rng, cells, rng.randint(1, 7)), "X": [1, 0, *range(2, cells)]}
    words = naive.words_from(range(cells), naive.turns(moves))
    counts = naive.counts(words)
    last = sorted(board for board, word in words.items() if len(word) == len(counts) - 1)
    census = count(shortlex.Puzzle(moves, range(cells)), farthest=5)
    assert census == (tuple(counts), True, tuple(last[:5]))


def test_a_sliding_puzzle(count):
    puzzle = shortlex.load("slide:2x4")
    counts = naive.counts(naive.words_from(puzzle.solved, naive.slides(2, 4)))
    assert list(count(puzzle).counts) == counts


@pytest.mark.parametrize("name", ["cube2", "magic:5", "burnt-pancake:6"])
def test_disk_agrees_with_memory(count, monkeypatch, name):
    """These have words with spare bits, shards of several sections, and many moves."""
    monkeypatch.setattr(partition, "SHARD_BYTES", 100_000)
    assert count(name) == shortlex.Solver(shortlex.load(name)).census()


def test_old_layers_go_and_the_disk_bound_holds(count, work, monkeypatch):
    monkeypatch.setattr(partition, "SHARD_BYTES", 50_000)
    monkeypatch.setattr(partition, "_FILE_BYTES", 0)
    shards = partition_of(shortlex.load("magic:5"))
    sizes, counts = [], [1]
    for distance in range(1, 31):
        bound = shards.disk_bytes(counts, distance)
        counts = list(count("magic:5", max_length=distance, farthest=0).counts)
        kept = list((work / "shards").iterdir())
        sizes.append(sum(file.stat().st_size for file in kept))
        assert len(kept) <= 2 * shards.shards
        assert sizes[-1] <= bound or len(counts) <= distance
    assert max(sizes) == 2 * 3_628_800 // 8
    assert max(sizes[0], sizes[-1]) < max(sizes) / 50


def test_a_resumed_run_counts_only_what_is_left(count, truth):
    with pytest.raises(CancelledError):
        count(progress=cancel_at(15))
    events = []
    assert count(threads=1, memory="64G", progress=events.append) == truth()
    assert layers_counted(events) == list(range(15, 23))


def test_a_finished_run_answers_again_without_counting(count, truth):
    count(farthest=0)
    events = []
    assert count(progress=events.append, max_length=99) == truth()
    assert layers_counted(events) == []


def test_any_maximum_length_can_follow_any_other(count, truth, work):
    for distance in (0, 9, 9, 14, 5, 0, 22, 21):
        assert count(max_length=distance, farthest=7) == truth(distance, 7)
    assert not (work / "earlier").exists()


def test_the_last_whole_layer_of_a_stopped_run(count, truth):
    with pytest.raises(CancelledError):
        count(progress=cancel_at(15))
    assert count(max_length=14) == truth(14)
    assert count() == truth()


def test_a_time_limit_stops_the_run_and_frees_the_folder(count, truth, ticking):
    with pytest.raises(shortlex.LimitError, match="time limit"):
        count(timeout=200)
    events = []
    assert count(progress=events.append) == truth()
    assert layers_counted(events)[0] > 1


KILLED = """
import sys, shortlex
from shortlex._engines.census.shards import partition, checkpoint

def report(event, met=set()):
    if event.detail and event.detail not in met:
        met.add(event.detail)
        print(event.detail.split()[1], flush=True)
        sys.stdin.read(1)  # each layer needs leave to go on

partition.SHARD_BYTES, checkpoint.YOUNG_SECONDS = 10_000, int(sys.argv[2])
shortlex.Solver(shortlex.load("magic:5"), threads=2, progress=report).census(work_dir=sys.argv[1])
"""


def test_runs_killed_at_random_moments(count, work):
    rng, reached = random.Random(3), 1
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    for young_seconds in ("999", "999", "999", "0"):
        with subprocess.Popen([sys.executable, "-c", KILLED, work, young_seconds], **pipes) as run:
            assert int(run.stdout.readline()) >= reached
            with pytest.raises(shortlex.InputError, match="still running"):
                count("magic:5")
            layers = rng.randint(2, 4)
            run.stdin.write(b"." * (layers + 2))
            reached = [int(run.stdout.readline()) for _ in range(layers)][-1]
            run.kill()
    events = []
    resumed = count("magic:5", progress=events.append)
    assert resumed == shortlex.Solver(shortlex.load("magic:5")).census()
    assert layers_counted(events)[0] >= reached
    assert not list(work.rglob("*.part"))


@pytest.mark.parametrize("writes", [0, 1, 2, *random.Random(4).sample(range(3, 150), 8)])
def test_a_full_disk_at_any_moment(count, truth, work, monkeypatch, writes):
    left = iter(range(writes))

    class Filling(io.FileIO):
        def write(self, data):
            if next(left, None) is None:
                super().write(data[: len(data) // 2])
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(data)

    with monkeypatch.context() as patch:
        patch.setattr(files, "open", Filling, raising=False)
        with pytest.raises(shortlex.LimitError, match=r"No space left.*resumes"):
            count()
    assert not list(work.rglob("*.part"))
    assert count() == truth()


def test_an_old_run_flushes_every_file_before_the_checkpoint_names_it(
    count, work, old, monkeypatch
):
    flushed, named = set(), []

    def flush(path, *_):
        path = Path(path)
        if path.name.startswith("state.json"):
            rows = json.loads(path.read_bytes())["newer"]
            named.extend(
                f"{at:03}-{n:06}.bin" in flushed for n, _, at, checksum in rows if checksum
            )
        flushed.add(path.name)

    monkeypatch.setattr(files, "flush", flush)
    count()
    assert len(named) > 100
    assert all(named)


def forget_inputs(work, distance):
    """Remove the files that only the layer before this one needs, as starting the next does."""
    newer = json.loads((work / "state.json").read_bytes())["newer"]
    kept = {f"{at:03}-{number:06}.bin" for number, _, at, _ in newer}
    for file in work.glob(f"shards/{distance - 1:03}-*"):
        if file.name not in kept:
            file.unlink()


DAMAGE = {
    "flip": lambda file: file.write_bytes(bytes([(data := file.read_bytes())[0] ^ 1]) + data[1:]),
    "zeros": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "short": lambda file: file.write_bytes(file.read_bytes()[:-8]),
    "grown": lambda file: file.write_bytes(file.read_bytes() + bytes(100_000)),
    "empty": lambda file: file.write_bytes(b""),
    "gone": Path.unlink,
}


@pytest.mark.parametrize("name", ["shards/005-*", "shards/016-*", "state.json", folder.RUN_FILE])
def test_a_damaged_file_is_named_and_a_sound_copy_resumes(count, truth, work, old, name):
    distance = 5 if "005" in name else 16
    count(max_length=distance)
    forget_inputs(work, distance)
    file = min(work.glob(name))
    sound = file.read_bytes()
    for damage in DAMAGE.values():
        damage(file)
        with pytest.raises(shortlex.InputError, match=file.name):
            count()
        file.write_bytes(sound)
    assert count() == truth()


@pytest.mark.parametrize("distance", [1, 5, 16, 21])
def test_damaged_shards_are_computed_again_from_the_layer_before(count, truth, work, old, distance):
    count(max_length=distance)
    for file, damage in zip(work.glob(f"shards/{distance:03}-*"), DAMAGE.values(), strict=False):
        damage(file)
    events = []
    assert count(progress=events.append) == truth()
    assert any("computed again" in event.text for event in events)
    assert layers_counted(events)[0] == distance + 1


def test_the_farthest_boards_are_found_again_if_their_files_are_damaged(count, truth, work, old):
    count()
    DAMAGE["flip"](max(work.glob("shards/*")))
    assert count() == truth()


def test_a_read_only_folder_answers_what_it_holds(count, truth, work, monkeypatch):
    def read_only(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    for distance, further in ((9, 10), (22, None)):
        count(max_length=distance)
        before = contents(work)
        with monkeypatch.context() as patch:
            patch.setattr(folder, "locked", read_only)
            assert count(max_length=further and distance) == truth(distance)
            assert count(max_length=3, farthest=0) == truth(3, 0)
            with pytest.raises(shortlex.InputError, match="Read-only file system"):
                count(max_length=further or 3)
        assert contents(work) == before


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("code", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_disk_without_locks_serves_as_work_folder_and_cache(
    count, truth, work, cache_dir, monkeypatch, code
):
    def flock(*_):
        raise OSError(code, "no locks here")

    key = store.table_key("any")
    count(max_length=3)
    for left_by_a_killed_job in (work / folder.LOCK_FILE, cache_dir / f"{key}.shortlex-lock"):
        left_by_a_killed_job.write_text("1\nanother-node\n")
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    assert count(max_length=6) == truth(6)
    waits_little = Run(timeout=9, clock=iter(range(99)).__next__)
    store.get_or_build(key, "table", lambda: ({}, b"built"), waits_little)
    assert store.open_table(key)
    assert len(store.clear()) == 1


def test_an_edited_count_is_noticed(count, work):
    count(max_length=5)
    file = work / "state.json"
    file.write_text(file.read_text().replace('"counts": [1, 3,', '"counts": [1, 4,'))
    with pytest.raises(shortlex.InputError, match=r"state\.json is damaged"):
        count()


def test_a_young_run_with_a_damaged_file_starts_again(count, truth, work):
    count(max_length=16)
    forget_inputs(work, 16)
    DAMAGE["zeros"](min(work.glob("shards/016-*")))
    assert count() == truth()


def test_a_run_that_grew_old_is_not_thrown_away_for_a_damaged_file(count, truth, work, monkeypatch):
    monkeypatch.setattr(files.os, "fsync", lambda _: None)
    sound = {}

    def progress(event):
        if event.text.startswith("distance 14:"):
            monkeypatch.setattr(checkpoint, "YOUNG_SECONDS", 0)
        if event.text.startswith("distance 16:") and not sound:
            file = min(work.glob("shards/016-*"))
            sound[file] = file.read_bytes()
            DAMAGE["flip"](file)

    with pytest.raises(shortlex.InputError, match=r"016-\d+\.bin is damaged"):
        count(progress=progress)
    for file, content in sound.items():
        file.write_bytes(content)
    events = []
    assert count(progress=events.append) == truth()
    assert layers_counted(events)[0] == 17


def test_a_state_with_other_shards_is_named(count, work, tmp_path):
    shortlex.Solver(shortlex.load("magic:3")).census(work_dir=tmp_path / "other", max_length=2)
    count(max_length=2)
    shutil.copy(tmp_path / "other" / "state.json", work)
    with pytest.raises(shortlex.InputError, match=r"state\.json is that of another census"):
        count()


def test_what_a_killed_recount_left_is_removed(count, truth, work):
    count(max_length=9)
    shutil.copytree(FROZEN / "6" / "shards", work / "earlier" / "shards")
    shutil.copy(FROZEN / "6" / "state.json", work / "earlier")
    (work / "earlier" / f"state.json.{'0' * 16}.part").touch()
    assert count() == truth()
    assert not (work / "earlier").exists()


def test_a_task_that_runs_twice_does_no_harm(count, truth, monkeypatch):
    advance = CosetPartition.advance

    def twice(shards, files, task):
        first = advance(shards, files, task)
        file = files.folder / first.file
        written = first.checksum and file.read_bytes()
        assert advance(shards, files, task) == first
        assert written == (first.checksum and file.read_bytes())
        return first

    monkeypatch.setattr(CosetPartition, "advance", twice)
    assert count(threads=1) == truth()


def test_other_peoples_folders_are_left_alone(count, work):
    (work / "shards").mkdir(parents=True)
    (work / "shards" / "001-000000.bin").write_text("mine")
    before = contents(work)
    with pytest.raises(shortlex.InputError, match="holds 'shards'"):
        count()
    assert contents(work) == before
    shutil.rmtree(work)
    work.write_text("mine")
    with pytest.raises(shortlex.InputError, match="is a file"):
        count()


def test_files_put_beside_a_run_stay(count, truth, work):
    count(max_length=5)
    notes = [work / "log.txt", work / "shards" / "notes.bin", work / "shards" / "2024-01.bin"]
    for note in notes:
        note.touch()
    assert count() == truth()
    assert all(note.exists() for note in notes)


@pytest.mark.parametrize("other", [{"metric": "quarter"}, {"moves": "B,C"}])
def test_another_puzzles_run_is_left_alone(count, work, other):
    count(max_length=5)
    before = contents(work)
    with pytest.raises(shortlex.InputError, match="another puzzle, 'magic"):
        count(shortlex.load("magic", **other))
    assert contents(work) == before


def test_the_same_puzzle_under_other_names_resumes(count, truth):
    count(max_length=5)
    events = []
    assert count(shortlex.Puzzle(naive.MAGIC, name="mine"), progress=events.append) == truth()
    assert layers_counted(events)[0] == 6


@pytest.mark.parametrize(
    ("changed", "complaint"),
    [
        ((folder, "FORMAT", 2), "in format 1"),
        ((CosetPartition, "digest", lambda _: "other"), "numbers the boards"),
    ],
)
def test_another_versions_run_is_left_alone(count, work, monkeypatch, changed, complaint):
    count(max_length=5)
    before = contents(work)
    monkeypatch.setattr(*changed)
    with pytest.raises(shortlex.InputError, match=complaint):
        count()
    assert contents(work) == before


def test_a_folder_of_format_1_still_resumes(count, truth, work, old):
    """Users' folders depend on this. Its files are plain, or packed against either background."""
    for distance in (6, 17, 21):
        shutil.rmtree(work, ignore_errors=True)
        shutil.copytree(FROZEN / str(distance), work)
        events = []
        assert count(progress=events.append) == truth()
        assert layers_counted(events)[0] == distance + 1


def test_too_little_disk_is_refused_before_anything_is_made(count, work, monkeypatch):
    monkeypatch.setattr(partition, "SHARD_BYTES", 2**23)
    monkeypatch.setattr(folder, "free_bytes", lambda _: 2**30)
    with pytest.raises(shortlex.LimitError, match=r"needs up to 20\.3G of disk.*room for 1G"):
        count("magic:7")
    assert not work.exists()
    assert count("magic:7", max_length=1, farthest=0).counts == (1, 3)
    with pytest.raises(shortlex.LimitError, match=r"needs up to 20\.3G of disk"):
        count("magic:7")


def test_too_little_memory_is_refused_before_anything_is_made(count, work):
    with pytest.raises(shortlex.LimitError, match="of memory, and the limit is 20M"):
        count(memory="20M")
    assert not work.exists()


def test_threads_give_way_to_the_memory_cap(monkeypatch):
    shards = partition_of(shortlex.load("magic:6"), 1)
    monkeypatch.setattr(memory, "in_use", lambda: 0)
    monkeypatch.setattr(memory, "compiler_bytes", lambda: 0)
    run = Run(64, shards.memory_bytes(3) + 2**20)
    assert run.threads_that_fit(shards.memory_bytes, "it") == 3


@pytest.mark.parametrize("start", [[0, 1] * 40, [1] * 2 + [0] * 298, range(30)])
def test_puzzles_without_dense_numbers_are_refused(count, work, start):
    with pytest.raises(shortlex.InputError, match="cannot be counted in a work folder"):
        count(f"lrx:{len(start)}", start=list(start))
    assert not work.exists()
