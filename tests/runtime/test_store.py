import errno
import multiprocessing
import os
import random
import subprocess
import sys
import threading
from itertools import count

import numpy as np
import pytest
from filelock import FileLock

import shortlex
from shortlex._runtime import store, store_file
from shortlex._runtime.run import Run
from shortlex._runtime.store_file import PAGE

DATA = random.Random(1).randbytes(5 * PAGE + 123)
KEY = store.table_key("test", 1)


def put(key=KEY, data=DATA, run=None, **options):
    return store.get_or_build(key, "table", lambda: ({"depth": 7}, data), run or Run(), **options)


def never():
    raise AssertionError("built again")


@pytest.fixture
def file(cache_dir):
    put()
    return cache_dir / f"{KEY}.shortlex-table"


def test_a_stored_table_is_not_built_again(file):
    table = store.get_or_build(KEY, "table", never, Run())
    assert table.read(PAGE - 2, 4) == DATA[PAGE - 2 : PAGE + 2]
    table.load(Run())
    assert (table.meta, bytes(table.data)) == ({"depth": 7}, DATA)
    assert table.read(PAGE - 2, 4) == DATA[PAGE - 2 : PAGE + 2]


def test_data_is_aligned_and_writing_to_it_leaves_the_file_alone(file):
    array = np.frombuffer(store.open_table(KEY).load(Run()).data, np.uint8)
    assert array.ctypes.data % 4096 == 0
    array[:] = 0
    assert store.open_table(KEY).read(0, len(DATA)) == DATA


def test_checksums_cost_little(cache_dir):
    put(data=np.zeros((2**10, 2**11), np.uint32))
    assert 2**23 < store.entries()[0].size < 1.005 * 2**23


def test_keys_follow_meaning():
    meanings = [(1, 2), ((1, 2),), (12,), ("1", 2), ((1,), 2), (1, 2, None)]
    assert len({store.table_key("test", *meaning) for meaning in meanings}) == len(meanings)
    assert store.table_key("test", np.int64(1)) == KEY


def test_a_read_checks_the_pages_it_touches_and_no_others(file):
    content = bytearray(file.read_bytes())
    content[-len(DATA) + 2 * PAGE] ^= 1
    file.write_bytes(content)
    table = store.open_table(KEY)
    assert (
        table.read(0, 2 * PAGE) + table.read(3 * PAGE, 9) == DATA[: 2 * PAGE] + DATA[3 * PAGE :][:9]
    )
    with pytest.raises(store.DamagedTableError):
        table.read(2 * PAGE - 1, 2)
    with pytest.raises(store.DamagedTableError):
        table.load(Run())
    put(damaged=True)
    assert store.open_table(KEY).read(0, len(DATA)) == DATA


def test_no_damage_yields_wrong_bytes(file):
    sound, rng = file.read_bytes(), random.Random(2)
    head = len(sound) - len(DATA)
    swapped = sound[:head] + DATA[PAGE : 2 * PAGE] + DATA[:PAGE] + DATA[2 * PAGE :]
    damaged = [b"", sound[:10], sound[:-1], sound + b"x", bytes(len(sound)), swapped]
    used = len(sound[:head].rstrip(b"\0"))
    for at in [*range(used), *rng.sample(range(head, len(sound)), 30)]:
        damaged.append(sound[:at] + bytes([sound[at] ^ 1 << rng.randrange(8)]) + sound[at + 1 :])
    for content in damaged:
        file.write_bytes(content)
        if table := store.open_table(KEY):
            with pytest.raises(store.DamagedTableError):
                table.load(Run())


@pytest.mark.parametrize("loaded", [False, True])
@pytest.mark.parametrize("harm", ["overwritten", "another table", "cut", "deleted"])
def test_a_file_that_changes_while_it_is_open_yields_no_wrong_byte(file, harm, loaded):
    table, other = store.open_table(KEY), store.table_key("test", 2)
    assert (table.load(Run()) if loaded else table).read(0, 9) == DATA[:9]
    put(other, DATA[::-1])
    contents = {
        "overwritten": bytes(file.stat().st_size),
        "another table": file.with_name(f"{other}.shortlex-table").read_bytes(),
        "cut": file.read_bytes()[: 2 * PAGE + 5],
    }
    file.write_bytes(contents[harm]) if harm in contents else file.unlink()
    assert table.read(0, 9) == DATA[:9]
    if loaded:
        assert bytes(table.data) == DATA
    else:
        with pytest.raises(store.DamagedTableError):
            table.read(PAGE, 1)


def test_another_tables_file_or_format_is_not_used(file, monkeypatch):
    other = store.table_key("test", 2)
    file.with_name(f"{other}.shortlex-table").write_bytes(file.read_bytes())
    assert store.open_table(other) is None
    monkeypatch.setattr(store_file, "VERSION", 2)
    assert store.open_table(KEY) is None


def test_the_least_recently_used_tables_make_room(file, monkeypatch):
    monkeypatch.setenv("SHORTLEX_CACHE_SIZE", str(3 * file.stat().st_size))
    second, third, fourth = (store.table_key("test", n) for n in (2, 3, 4))
    for age, key in enumerate([KEY, second, third]):
        put(key)
        os.utime(file.with_name(f"{key}.shortlex-table"), (age, age))
    store.open_table(KEY)
    put(fourth)
    assert {entry.key for entry in store.entries()} == {KEY, third, fourth}


@pytest.mark.parametrize("cap", ["0", "1K"])
def test_a_table_over_the_cap_is_used_and_evicts_nothing(file, monkeypatch, cap):
    monkeypatch.setenv("SHORTLEX_CACHE_SIZE", cap)
    table = put(store.table_key("test", 2))
    assert (bytes(table.data), "cap" in table.trouble) == (DATA, True)
    assert [entry.key for entry in store.entries()] == [KEY]


def test_a_bad_cap_is_named(monkeypatch):
    monkeypatch.setenv("SHORTLEX_CACHE_SIZE", "lots")
    with pytest.raises(shortlex.InputError, match="SHORTLEX_CACHE_SIZE: 'lots'"):
        store.get_or_build(KEY, "table", never, Run())


def test_a_folder_that_cannot_be_made_costs_only_the_caching(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SHORTLEX_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert put().read(0, len(DATA)) == DATA
    assert (store.entries(), store.clear()) == ([], [])


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
def test_a_failed_write_leaves_nothing(cache_dir, monkeypatch, failure):
    def fail(*_):
        raise failure

    monkeypatch.setattr(store.os, "replace", fail)
    if isinstance(failure, OSError):
        assert (bytes(put().data), put().trouble) == (DATA, "No space")
    else:
        with pytest.raises(KeyboardInterrupt):
            put()
    assert {path.suffix for path in cache_dir.iterdir()} <= {".shortlex-lock"}


def test_dead_builders_temporaries_go_and_live_ones_stay(cache_dir):
    dead, live = (store.table_key("test", n) for n in (2, 3))
    for key in (KEY, dead, live):
        (cache_dir / f"{key}.shortlex-part1").touch()
    with FileLock(cache_dir / f"{live}.shortlex-lock"):
        put()
        store.clear()
    assert [path.name for path in cache_dir.glob("*part*")] == [f"{live}.shortlex-part1"]


def test_clear_removes_only_its_own_files(file, cache_dir):
    others = {"notes.txt", "mine.shortlex-table", f"{KEY}.shortlex-table.bak"}
    for name in others:
        (cache_dir / name).touch()
    assert [entry.key for entry in store.clear()] == [KEY]
    assert {path.name for path in cache_dir.iterdir() if "lock" not in path.name} == others


def test_waiting_for_a_builder_obeys_the_time_limit(cache_dir):
    building, finish = threading.Event(), threading.Event()

    def slowly():
        building.set()
        finish.wait(30)
        return {}, DATA

    builder = threading.Thread(target=store.get_or_build, args=(KEY, "table", slowly, Run()))
    builder.start()
    building.wait(30)
    try:
        with pytest.raises(shortlex.LimitError, match="time limit"):
            store.get_or_build(KEY, "table", never, Run(timeout=2, clock=count().__next__))
    finally:
        finish.set()
        builder.join()


def test_of_several_processes_one_builds():
    program = f"""
import sys
from shortlex._runtime import run, store

def build():
    print("building", flush=True)
    sys.stdin.read()
    return {{}}, b"abc" * 99999

waiting = run.Run(progress=lambda event: print(event.kind, flush=True))
print(store.get_or_build({KEY!r}, "table", build, waiting).read(299994, 3))
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", program], **pipes) for _ in range(4)]
    began = sorted(process.stdout.readline().strip() for process in processes)
    for process in processes:
        process.stdin.close()
    for process in processes:
        with process:
            lines = process.stdout.read().split()
        assert ("building" in lines, lines[-1]) == (False, "b'abc'")
    assert began == ["building", "work", "work", "work"]


def test_opening_a_table_imports_nothing_heavy(file):
    program = (
        f"import sys; from shortlex._runtime import store; store.open_table({KEY!r}).read(0, 9);"
        "print({'numpy', 'filelock', 'psutil', 'hashlib', 'logging'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


@pytest.fixture
def mapped(file, monkeypatch):
    """The table in place, whatever pages this file system has."""
    if sys.platform != "linux":
        pytest.skip("only Linux has leases")
    monkeypatch.setattr(store_file, "_MAPPED_BYTES", 0)
    monkeypatch.setattr("shortlex._runtime.mapping.LeasedFile._read", lambda *_: True)
    return lambda: store.get_verified(KEY, "table", lambda: ({}, DATA), Run(), mapped=True)


def is_mapped(file):
    with open("/proc/self/maps") as maps:
        return str(file) in maps.read()


@pytest.mark.parametrize("contents", [b"", bytes(9 * PAGE)])
def test_a_writer_waits_until_a_mapped_table_has_been_copied(file, mapped, contents):
    table = mapped()
    array = np.frombuffer(table.data, np.uint8)  # which stays at its address, as in a kernel
    assert table.is_intact(Run())
    assert is_mapped(file)
    with pytest.raises(BlockingIOError):
        os.open(file, os.O_WRONLY | os.O_NONBLOCK)
    assert table.is_intact(Run())
    assert not is_mapped(file)
    file.write_bytes(contents)
    assert table.is_intact(Run())
    assert array.tobytes() == DATA


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_writer_waits_for_a_forked_reader_too(file, mapped):
    table, (parent, child) = mapped(), multiprocessing.Pipe()

    def read():
        for _ in range(2):
            child.send(table.is_intact(Run()) and bytes(table.data) == DATA)
            child.recv()

    reader = multiprocessing.get_context("fork").Process(target=read, daemon=True)
    reader.start()
    assert parent.recv()
    with pytest.raises(BlockingIOError):
        os.open(file, os.O_WRONLY | os.O_NONBLOCK)
    assert table.is_intact(Run())
    with pytest.raises(BlockingIOError):  # though the parent has given way
        os.open(file, os.O_WRONLY | os.O_NONBLOCK)
    parent.send("go on")
    assert parent.recv()
    os.close(os.open(file, os.O_WRONLY | os.O_NONBLOCK))
    parent.send("end")
    reader.join()


def test_a_mapped_table_is_copied_from_its_own_file_under_any_name(file, mapped):
    table, renamed = mapped(), file.rename(file.with_name("renamed"))
    with pytest.raises(BlockingIOError):
        os.open(renamed, os.O_WRONLY | os.O_NONBLOCK)
    assert table.is_intact(Run())
    assert bytes(table.data) == DATA


def run_out(table):
    """End a table's lease, as the system does once a writer has waited long enough."""
    import fcntl

    fcntl.fcntl(table._lease[0]._file, fcntl.F_SETLEASE, fcntl.F_UNLCK)


@pytest.mark.parametrize("contents", [b"", bytes(9 * PAGE)])
def test_a_mapped_table_that_was_changed_after_all_says_so(file, mapped, contents):
    run_out(table := mapped())
    file.write_bytes(contents)
    assert not table.is_intact(Run())
    assert not table.is_intact(Run())


def test_a_mapped_table_outlives_its_file(file, mapped):
    table = mapped()
    store.clear()
    put(data=DATA[::-1])
    assert table.is_intact(Run())
    assert bytes(table.data) == DATA


def test_a_table_is_copied_without_a_lease_or_huge_pages(file, mapped, monkeypatch):
    with open(file, "r+b"):
        tables = [mapped()]
    monkeypatch.setattr("shortlex._runtime.mapping.LeasedFile._read", lambda *_: False)
    tables.append(mapped())
    assert not is_mapped(file)
    assert [bytes(table.data) for table in tables] == [DATA, DATA]


def test_a_damaged_table_is_not_mapped(file, mapped):
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    assert bytes(mapped().data) == DATA
