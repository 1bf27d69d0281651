import av
import numpy as np
import pytest
from PIL import Image

import mien
from mien.core.errors import InputError, MienError, OutputError, SettingsError
from mien.effects.average import Average, alike_in_turn
from mien.effects.morph import Morph
from mien.geometry.rotations import from_vectors
from mien.media.photo import read_photo, write_photo
from mien.workflows.average import average
from mien.workflows.morph import morph
from mien.workflows.samples import PORTRAITS, portrait
from tests.scenes import difference, scene


@pytest.fixture(scope="module")
def photos(analyzer):
    return [(portrait(name), analyzer.process(portrait(name)).mesh[0, :468]) for name in PORTRAITS]


@pytest.fixture(scope="module")
def between(photos):
    return Morph(*photos)


@pytest.fixture
def files(tmp_path):
    for name in PORTRAITS:
        write_photo(tmp_path / f"{name}.png", portrait(name))
    return [tmp_path / f"{name}.png" for name in PORTRAITS]


def mean_of(*photos):
    mean = Average([points for _, points in photos], 320)
    for photo in photos:
        mean.add(*photo)
    return mean


def spotted(photo, vertex):
    """A black photo with a white spot on one of the face's points."""
    image, points = photo
    y, x = np.indices(image.shape[:2]) + 0.5
    spot = np.exp(-((x - points[vertex, 0]) ** 2 + (y - points[vertex, 1]) ** 2) / 4)
    return np.dstack([255 * spot] * 3).astype(np.uint8), points


@pytest.mark.parametrize("vertex", [33, 4, 291, 152])
def test_an_average_brings_each_feature_to_one_place(photos, vertex):
    mean = mean_of(*(spotted(photo, vertex) for photo in photos))
    picture = mean.picture()[..., 0]
    assert picture.max() > 200
    y, x = np.unravel_index(picture.argmax(), picture.shape)
    assert np.hypot(*(mean.points[vertex, :2] - (x + 0.5, y + 0.5))) < 1.5


def test_an_average_has_the_mean_colour_and_the_mean_shape(photos):
    levels = zip(photos, (40, 200), strict=True)
    mean = mean_of(*((np.full_like(image, level), points) for (image, points), level in levels))
    assert (mean.picture()[150:230, 150:170] == 120).all()
    halfway = np.mean([mean_of(one).points for one in photos], 0)
    assert np.abs(mean.points - halfway).max() < 0.01


def test_an_average_does_not_depend_on_size_or_tilt(analyzer, photos):
    other = scene(("collins", 400, 400, 760, 20), size=(800, 800))
    both = mean_of(photos[0], (other, analyzer.process(other).mesh[0, :468])).picture()
    assert difference(both[140:300, 100:220], mean_of(photos[0]).picture()[140:300, 100:220]) < 5


def test_only_faces_turned_from_the_rest_are_left_out():
    turns = from_vectors(np.radians([[0, yaw, 0] for yaw in (40, 45, 35, 0)]))
    assert alike_in_turn(turns).tolist() == [True, True, True, False]


def test_a_group_photo_is_averaged_and_bad_files_are_named(tmp_path):
    write_photo(tmp_path / "in" / "group.png", np.hstack([portrait(name) for name in PORTRAITS]))
    write_photo(tmp_path / "in" / "empty.png", scene())
    done = average(tmp_path / "in", tmp_path / "mean.png")
    assert (done.faces, done.photos) == (2, 1)
    assert [problem.cause for problem in done.problems] == ["no face was found in it"]
    (face,) = mien.analyze_image(done.output, measure="pose")
    assert abs(face.pose.roll) < 2
    with pytest.raises(MienError, match="no face to average"):
        average(tmp_path / "in" / "empty.png", tmp_path / "none.png")
    with pytest.raises(OutputError, match="also an input"):
        average(tmp_path / "in", tmp_path / "in" / "group.png")


def test_a_morph_leaves_each_photo_without_a_jump(between, photos):
    for share, near, (image, _) in zip((0, 1), (0.0001, 0.9999), photos, strict=True):
        assert np.array_equal(between.at(share), image)
        assert difference(between.at(near), image) < 0.1


def test_shape_and_colour_mix_apart(between, photos, analyzer):
    reshaped = between.at(1, 0)
    found = analyzer.process(reshaped).mesh[0, :468]
    first, second = (np.linalg.norm((found - one)[:, :2], axis=1).mean() for _, one in photos)
    assert second < 3 < 10 < first
    assert difference(reshaped[20:60, 350:], photos[0][0][20:60, 350:]) < 12


def test_stills_are_numbered_and_end_in_the_inputs(files, tmp_path):
    paths = morph(*files, tmp_path / "step.png", steps=3)
    assert [path.name for path in paths] == ["step_000.png", "step_001.png", "step_002.png"]
    assert np.array_equal(read_photo(paths[0]), portrait("collins"))
    assert np.array_equal(read_photo(paths[2]), portrait("hopper"))
    assert "Shape 0.5, colour 0.5" in Image.open(paths[1]).info["Description"]
    with pytest.raises(OutputError, match="longer series"):
        morph(*files, tmp_path / "step.png", steps=2)


@pytest.mark.full
def test_a_gif_goes_there_and_back_and_a_clip_goes_there(files, tmp_path):
    with Image.open(*morph(*files, tmp_path / "a.GIF", steps=4)) as gif:
        assert gif.n_frames == 6
        gif.seek(3)
        assert difference(np.array(gif.convert("RGB")), portrait("hopper")) < 7
    with av.open(str(*morph(*files, tmp_path / "a.mp4", steps=4, width=200))) as clip:
        assert [frame.width for frame in clip.decode(video=0)] == [200] * 4


@pytest.mark.parametrize(
    "wrong",
    [
        {"steps": 1},
        {"at": [50]},
        {"at": []},
        {"shape": np.nan},
        {"steps": 3, "at": [0]},
        {"width": 0},
    ],
)
def test_wrong_steps_are_refused(wrong, tmp_path):
    with pytest.raises(SettingsError):
        morph("a.png", "b.png", tmp_path / "out.png", **wrong)


def test_a_morph_needs_one_face_in_each_photo(files, tmp_path):
    write_photo(files[1], np.hstack([portrait(name) for name in PORTRAITS]))
    with pytest.raises(InputError, match="shows 2 faces"):
        morph(*files, tmp_path / "out.png")
