import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import mien
from mien.media.pts import labelled_photos, read_pts

POINTS = np.random.default_rng(0).uniform(-5, 400, (68, 2)).round(2)


def pts_text(points, line="{} {}"):
    rows = "\n".join(line.format(*point) for point in points)
    return f"version: 1\nn_points:  {len(points)}\n{{\n{rows}\n}}\n"


@pytest.mark.parametrize(
    "text",
    [
        pts_text(POINTS),
        pts_text(np.delete(POINTS, [60, 64], axis=0)),
        "\ufeffmy landmarks\n\n" + pts_text(POINTS).upper().replace("\n", " \r\n\r\n"),
        pts_text(POINTS).replace(".", ","),
        pts_text(POINTS, "{};{}").replace(".", ","),
        *(pts_text(POINTS, line) for line in ("{},{}", "{}, {},", "\t{}\t{}", "{:e} {:e}")),
    ],
)
def test_a_file_as_it_is_really_saved(tmp_path, text):
    (tmp_path / "a.pts").write_bytes(text.encode())
    expected = np.delete(POINTS, [60, 64], axis=0) - 0.5
    assert read_pts(tmp_path / "a.pts") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pts_text(POINTS[:20]).encode(), "has 20 points"),
        (pts_text(POINTS)[:-20].encode(), "no points between"),
        (pts_text(POINTS, "{} {} 1").encode(), "not an x and a y"),
        (pts_text(POINTS, "{} nan").encode(), "not an x and a y"),
        (pts_text(POINTS, "{},{}").replace(".", ",").encode(), "not an x and a y"),
        (pts_text(POINTS).encode("utf-16"), "UTF-8"),
        (b" " * 200_000, "too large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause(tmp_path, content, cause):
    (tmp_path / "a.pts").write_bytes(content)
    with pytest.raises(mien.MienError, match=cause):
        read_pts(tmp_path / "a.pts")


def test_files_are_paired_by_name_in_any_case(tmp_path):
    for name in "a.JPG A.PTS b.png b.png.pts b_2.pts c.pts ._c.pts d.png d.jpg d.pts e.jpg".split():  # noqa: SIM905
        (tmp_path / name).touch()
    pairs, problems = labelled_photos(tmp_path)
    assert [photo.name for _, photo in pairs] == ["a.JPG", "b.png", "b.png"]
    assert [one.cause for one in problems] == [f"has {n} photos of its name" for n in ("no", 2)]


@given(
    arrays(float, (66, 2), elements=st.floats(-1e5, 1e5)), st.sampled_from(" \t;"), st.booleans()
)
def test_any_points_are_read_to_the_last_digit(tmp_path_factory, points, separator, commas):
    text = pts_text(points, separator.join(["{}", "{}"]))
    path = tmp_path_factory.getbasetemp() / "any.pts"
    path.write_text(text.replace(".", ",") if commas else text)
    assert np.array_equal(read_pts(path), points - 0.5)
