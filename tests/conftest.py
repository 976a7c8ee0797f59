import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=100, database=None
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def cache_dir(tmp_path_factory, monkeypatch):
    """Every test starts with an empty table cache of its own."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("SHORTLEX_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(scope="session")
def judge_data():
    """The judges' own files, which are not ours to ship."""
    beside = Path(__file__).parents[2] / "shared" / "data" / "judges"
    folder = Path(os.environ.get("SHORTLEX_JUDGE_DATA", beside))
    if not folder.is_dir():
        reason = "the judges' files are absent; SHORTLEX_JUDGE_DATA names their folder"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return folder
