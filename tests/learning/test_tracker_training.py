import numpy as np
import pytest

import mien
from mien.learning.tracker_training import train_tracker
from mien.media.photo import write_photo
from mien.workflows.samples import PORTRAITS
from tests.media.test_pts import pts_text
from tests.scenes import only, scene


def write_faces(folder, count, relabel=lambda points: points):
    folder.mkdir()
    for index in range(count):
        image = scene(
            (PORTRAITS[index % 2], 160, 150, 200 + 9 * index, 4 * index - 20), size=(320, 300)
        )
        write_photo(folder / f"{index}.png", image)
        points = relabel(only(image, landmarks=68).landmarks[:, :2].copy())
        (folder / f"{index}.pts").write_text(pts_text(points + 0.5))
    return folder


def with_higher_brows(points):
    points[17:27] += (points[27] - points[8]) * 0.05
    return points


@pytest.mark.full
def test_a_trained_tracker_follows_its_own_labels(tmp_path, command):
    write_faces(tmp_path / "faces", 12, with_higher_brows)
    (tmp_path / "faces" / "lone.pts").touch()
    result = command("train-tracker", "faces", "-o", "own.tracker")
    assert "trained on 12 faces" in result.stdout
    assert "lone.pts: has no photos" in result.stderr
    image = scene(("collins", 300, 190, 330, 7))
    own = only(image, tracker=tmp_path / "own.tracker", landmarks=68).landmarks[:, :2]
    usual = only(image, landmarks=68).landmarks[:, :2]
    wanted = with_higher_brows(usual.copy())
    assert np.hypot(*(own - wanted).T).mean() < 2
    assert np.abs(own - wanted)[17:27].mean() < np.abs(own - usual)[17:27].mean() / 2
    assert not mien.analyze_image(scene(), tracker=tmp_path / "own.tracker", cropped=True)


@pytest.mark.parametrize(
    ("relabel", "cause"),
    [
        (lambda points: points, "has 1 usable photos"),
        (lambda points: points / 320, "not pixels of a face"),
        (lambda points: points + 900, "not pixels of a face"),
        (lambda points: np.roll(points, 20, axis=0), "iBUG's order"),
        (lambda points: points[:, ::-1], "iBUG's order"),
    ],
)
def test_unfit_landmarks_are_refused(tmp_path, relabel, cause):
    with pytest.raises(mien.MienError, match=cause):
        train_tracker(write_faces(tmp_path / "faces", 1, relabel))
