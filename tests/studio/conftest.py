import pytest

from mien.studio.server import serving
from mien.studio.studio_session import StudioSession


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "studio"


@pytest.fixture
def address(folder):
    with serving(StudioSession(folder)) as address:
        yield address
