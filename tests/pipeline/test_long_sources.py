import gc
import tracemalloc
from dataclasses import replace

import pytest

import mien
from mien.outputs.parts import PartWriter
from mien.outputs.rows import RowSink
from tests.scenes import scene

IMAGE = scene(("collins", 160, 120, 240), size=(320, 240))


@pytest.mark.full
def test_an_hour_of_comings_and_goings_leaves_nothing_behind():
    """In each half minute someone shows for three frames, and is gone long enough to be new."""
    analyzer, nobody = mien.Analyzer(), scene(size=(320, 240))

    def held_after(visits):
        for visit in visits:
            for step, image in enumerate([IMAGE] * 3 + [nobody]):
                faces = analyzer.process(image, visit * 30 + step * 0.04)
                assert faces.ids.tolist() == [visit] * (image is IMAGE)
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    held_after(range(5))
    tracemalloc.start()
    try:
        early, late = held_after(range(5, 40)), held_after(range(40, 120))
    finally:
        tracemalloc.stop()
    assert late - early < 80 * 1000  # Bytes. One face's points alone take 5,700.


def test_rows_reach_the_disk_before_the_source_ends(tmp_path, analyzer):
    faces, sizes = analyzer.process(IMAGE), []
    with PartWriter(tmp_path / "part.arrows") as part:
        with RowSink(analyzer.fields, part.write) as rows:
            for minute in range(3):
                for frame in range(minute * 1500, (minute + 1) * 1500):
                    rows.write(replace(faces, frame=frame, time=frame / 25))
                sizes.append(sum(file.stat().st_size for file in tmp_path.iterdir()))
        part.finish(whole=True, costly=False)
    assert 0 < sizes[0] < sizes[1] < sizes[2]
