import subprocess
import sys

import pytest
from hypothesis import settings

import mien
from mien.models.store import ModelStore
from tests.scenes import scene, write_clip

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def store():
    """The user's own store, filled from the maker the first time."""
    store = ModelStore()
    store.pull()
    return store


@pytest.fixture(scope="session")
def analyzer(store):
    """For photos and files only: `process` with a time would carry over between tests."""
    return mien.Analyzer()


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Two seconds at 25 frames a second: nobody for 5 frames, then one face that drifts."""
    images = [
        scene(*[("collins", 140 + index, 120, 240)] * (index >= 5), size=(320, 240))
        for index in range(50)
    ]
    return write_clip(tmp_path_factory.mktemp("clip") / "clip.mp4", images)


@pytest.fixture
def command(tmp_path):
    """Run `mien` in the test's folder."""

    def run(*arguments, **options):
        line = [sys.executable, "-m", "mien", *map(str, arguments)]
        result = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, **options)
        assert "Traceback" not in result.stderr
        return result

    return run
