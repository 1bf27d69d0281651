import pytest

from mien.core.atomic import atomic_path
from mien.core.errors import OutputError


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(OutputError, match=r"table.csv.*No space"), atomic_path(path) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "table.csv"
    path.touch(0o600)
    with atomic_path(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
