import json

import pytest

from shortlex._cli.main import main


@pytest.fixture
def cache(capsys):
    def run(*arguments, status=0):
        assert main(["cache", *arguments]) == status
        output = capsys.readouterr()
        return output.err if status else output.out

    return run


def test_build_list_and_clear(cache, cache_dir):
    assert (cache("path"), cache("list")) == (f"{cache_dir}\n", "")
    cache("build", "-p", "magic:5")
    [file] = cache_dir.glob("*.shortlex-table")
    assert "magic:5" in cache("list")
    listing = json.loads(cache("list", "--json"))
    assert [table["size"] for table in listing["tables"]] == [file.stat().st_size]
    assert (listing["cap"], listing["size"]) == (8 * 2**30, file.stat().st_size)
    (cache_dir / "mine.txt").touch()
    cache("clear")
    assert (cache("list"), file.exists(), (cache_dir / "mine.txt").exists()) == ("", False, True)


@pytest.mark.parametrize("cut_short", [False, True])
def test_build_mends_a_damaged_table(cache, cache_dir, cut_short):
    cache("build", "-p", "magic:5")
    [file] = cache_dir.glob("*.shortlex-table")
    sound = file.read_bytes()
    file.write_bytes(sound[:-50_000] + (b"" if cut_short else bytes(50_000)))
    assert ("damaged" in cache("list")) == cut_short
    cache("build", "-p", "magic:5")
    assert file.read_bytes() == sound


def test_build_says_when_nothing_was_stored(cache, monkeypatch):
    monkeypatch.setenv("SHORTLEX_CACHE_SIZE", "1K")
    assert "could not be stored" in cache("build", "-p", "magic:5", status=3)


def test_clear_does_not_pretend_to_pick_a_puzzle(cache):
    cache("build", "-p", "magic:5")
    assert "takes no puzzle" in cache("clear", "-p", "magic:6", status=2)
    assert "magic:5" in cache("list")
