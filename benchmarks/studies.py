"""Batches and other sizes of job beside the peer: python -m benchmarks.studies DATA TASK_FILE"""

import shutil
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from benchmarks.clips import one_face, write_clip
from benchmarks.harness import MIEN, SCRATCH, Peer, command_line, run
from benchmarks.speed import TABLE, compare
from mien.media.photo import read_photo, write_photo
from mien.media.video import Video

PHOTOS = 5000


def to_table(*arguments: object) -> float:
    return run(*MIEN, "analyze", *arguments, "-o", TABLE).seconds


def workers(data: Path, peer: Peer) -> None:
    """The same 16 clips, on one core and on two."""
    folder = SCRATCH / "many"
    folder.mkdir(exist_ok=True)
    for number in range(16):
        shutil.copy(data / "videos" / "one_face.mp4", folder / f"{number}.mp4")
    line = *MIEN, "analyze", folder, "-o"
    compare(
        "many clips, two workers, against one worker on one core",
        lambda: run(*line, SCRATCH / "two.csv", "--workers", 2).seconds,
        lambda: run("taskset", "-c", 0, *line, TABLE, "--workers", 1).seconds,
        "s",
    )
    assert (SCRATCH / "two.csv").read_bytes() == TABLE.read_bytes()


def talkers(data: Path, columns: int, rows: int, frames: int) -> Path:
    """The talking clips side by side, each 320 by 256, played forwards and backwards."""
    path = SCRATCH / f"talkers-{columns}x{rows}-{frames}.mp4"
    if not path.exists():
        tiles = []
        for clip in islice(cycle(sorted((data / "videos").glob("talking_*"))), columns * rows):
            images = [cv2.resize(frame.image, (320, 256)) for frame in Video(clip).frames()]
            tiles.append(cycle(images + images[-2:0:-1]))
        grids = (np.reshape(one, (rows, columns, 256, 320, 3)) for one in zip(*tiles, strict=False))
        write_clip(path, (np.hstack(np.hstack(one)) for one in islice(grids, frames)), 25, 20)
    return path


def against_landmarker(title: str, clip: Path, peer: Peer, faces: int = 1) -> None:
    compare(
        f"{title}, file to table, against Face Landmarker",
        lambda: to_table(clip),
        lambda: peer.run("landmarker_table", clip, SCRATCH / "peer.csv", faces).seconds,
        "s",
    )
    theirs = len((SCRATCH / "peer.csv").read_text().splitlines())
    print(f"    faces measured: {pd.read_csv(TABLE).yaw.count()}, peer {theirs}")


def crowds(data: Path, peer: Peer) -> None:
    against_landmarker("four faces", talkers(data, 2, 2, 1500), peer, 4)
    against_landmarker("ten faces", talkers(data, 5, 2, 300), peer, 10)


def sizes(data: Path, peer: Peer) -> None:
    against_landmarker("4K", one_face(data, 2160, 300), peer)
    empty = SCRATCH / "no-face.mp4"
    if not empty.exists():
        images = [frame.image for frame in Video(data / "videos" / "no_face.mp4").frames()]
        write_clip(empty, islice(cycle(images + images[-2:0:-1]), 3000), 24, 20)
    against_landmarker("no face", empty, peer)


def against_photos(title: str, folder: Path, peer: Peer) -> None:
    compare(
        f"{title} to a table, against Face Landmarker",
        lambda: to_table(folder),
        lambda: peer.run("photo_table", folder, SCRATCH / "peer.csv").seconds,
        "s",
    )


def photos(data: Path, peer: Peer) -> None:
    """Web photos and portraits in turn. They are only timed, so the split does not matter."""
    folder = SCRATCH / "photos"
    if not folder.exists():
        folder.mkdir()
        found = sorted(
            path for name in ("genki", "london") for path in (data / name).rglob("*.jpg")
        )
        for number, path in enumerate(islice(cycle(found), PHOTOS)):
            shutil.copy(path, folder / f"{number}.jpg")
    against_photos(f"{PHOTOS} photos", folder, peer)


def large_photos(data: Path, peer: Peer) -> None:
    folder = SCRATCH / "large"
    if not folder.exists():
        for path in sorted((data / "london" / "neutral").glob("*.jpg"))[:60]:
            large = cv2.resize(read_photo(path), (3000, 3000), interpolation=cv2.INTER_CUBIC)
            write_photo(folder / path.name, np.pad(large, ((0, 0), (500, 500), (0, 0)), "edge"))
    against_photos("60 photos of 12 megapixels", folder, peer)


if __name__ == "__main__":
    parts = {one.__name__: one for one in (workers, crowds, sizes, photos, large_photos)}
    arguments, chosen = command_line(__doc__, parts)
    for part in chosen:
        part(arguments.data, arguments.peer)
