import shutil
from pathlib import Path

from mien.media.inputs import find_inputs
from mien.media.photo import write_photo
from mien.workflows.samples import portrait


def test_a_folder_gives_its_media_once_in_natural_order(tmp_path, clip):
    write_photo(photo := tmp_path / "frame_10.jpg", portrait("hopper"))
    (tmp_path / "sub").mkdir()
    (tmp_path / ".cache").mkdir()
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    for name in ("frame_2.JPG", "scan", "._frame_2.JPG", "Thumbs.db", ".cache/a.jpg", "GX01.THM"):
        shutil.copy(photo, tmp_path / name)
    shutil.copy(clip, tmp_path / "sub" / "take 1")
    (tmp_path / "broken.mp4").write_text("no video")
    (tmp_path / "notes.txt").write_text("notes\n" * 500)
    problems = []
    found = find_inputs([tmp_path, photo], problems.append)
    names = [Path(path).relative_to(tmp_path).as_posix() for path in found]
    assert names == ["broken.mp4", "frame_2.JPG", "frame_10.jpg", "scan", "sub/take 1"]
    assert problems == []


def test_an_empty_folder_is_reported(tmp_path):
    problems = []
    assert find_inputs([tmp_path], problems.append) == []
    assert str(problems[0]) == f"{tmp_path}: holds no photos or videos"
