"""Speed and memory beside the peers: python -m benchmarks.speed DATA TASK_FILE"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import mien
from benchmarks.clips import one_face, repeated
from benchmarks.harness import MIEN, SCRATCH, Peer, command_line, run
from mien.media.video import Video

FRAMES = 3000
TABLE = SCRATCH / "table.csv"
# A child's peak starts at its parent's size, so a small process stands between.
PEAK_MEGABYTES = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 // 10**6)
"""


def compare(title: str, ours: Callable, theirs: Callable, unit: str, turns: int = 1) -> None:
    """Take turns, so that a busy spell falls on both, and print the medians."""
    pairs = [(ours(), theirs()) for _ in range(turns)]
    own, peer = (statistics.median(side) for side in zip(*pairs, strict=True))
    print(f"{title}: {own:.2f} {unit}, peer {peer:.2f} {unit}, {peer / own:.2f} times", flush=True)


def process_milliseconds(clip: Path, **settings) -> float:
    """The mean over the frames whose one face is fitted."""
    analyzer = mien.Analyzer(**settings)
    spent = []
    for frame in Video(clip).frames():
        began = time.perf_counter()
        faces = analyzer.process(frame.image, frame.time)
        seconds = time.perf_counter() - began
        spent += [seconds] * (len(faces) == 1 and faces[0].fitted)
    assert len(spent) > 0.8 * frame.index
    return statistics.mean(spent) * 1000


def at_height(height: int, data: Path, peer: Peer) -> None:
    clip, turns = one_face(data, height, FRAMES), 3 if height == 360 else 1
    compare(
        f"{height}p, one frame, against Face Landmarker",
        lambda: process_milliseconds(clip),
        lambda: float(peer.run("frame_time", clip).printed) * 1000,
        "ms",
    )
    jobs = (
        lambda: run(*MIEN, "analyze", clip, "-o", TABLE),
        lambda: peer.run("landmarker_table", clip, TABLE),
        lambda: run(*MIEN, "analyze", clip, "-o", TABLE, "--measure", "pose"),
        lambda: peer.run("facemesh_table", clip, TABLE),
    )
    seconds = np.median([[job().seconds for job in jobs] for _ in range(turns)], axis=0)
    every, landmarker, pose, facemesh = seconds
    print(
        f"{height}p, file to table: {every:.2f} s, {landmarker / every:.2f} times Face Landmarker; "
        f"pose alone {landmarker / pose:.2f} times, and {facemesh / pose:.2f} times FaceMesh",
        flush=True,
    )


def start(data: Path, peer: Peer) -> None:
    photo = data / "london" / "neutral" / "002.jpg"
    script = f"import mien; assert mien.analyze_image({str(photo)!r})"
    for title, command in (
        ("library", (sys.executable, "-c", script)),
        ("command", (*MIEN, "analyze", photo, "-o", TABLE)),
    ):
        compare(
            f"start to first result, {title}",
            lambda command=command: run(*command).seconds,
            lambda: peer.run("first_result", photo).seconds,
            "s",
            7,
        )


def memory(data: Path, peer: Peer) -> None:
    for height, times in ((1080, 3), (360, 1), (360, 17)):
        clip = one_face(data, height, FRAMES)
        command = (*MIEN, "analyze", repeated(clip, times), "-o", TABLE)
        result = run(sys.executable, "-c", PEAK_MEGABYTES, *command)
        frames = FRAMES * times
        print(
            f"{height}p, {frames} frames: at most {result.printed.split()[-1]} MB, "
            f"{frames / result.seconds:.0f} frames a second",
            flush=True,
        )


def report(data: Path, peer: Peer) -> None:
    """An hour's table is one clip's rows over and over, so it has real blinks."""
    rows = mien.analyze_video(data / "videos" / "party.mp4").to_pandas()
    hour = rows.iloc[np.arange(108_000) % len(rows)].reset_index(drop=True)
    hour.assign(frame=hour.index, time=hour.index / 30).to_csv(TABLE, index=False)
    seconds = run(*MIEN, "report", TABLE, "-o", SCRATCH / "report.html").seconds
    size = (SCRATCH / "report.html").stat().st_size
    print(f"report on an hour's CSV: {seconds:.1f} s, {size / 1000:.0f} kB")


if __name__ == "__main__":
    heights = {f"{height}p": partial(at_height, height) for height in (360, 720, 1080)}
    arguments, parts = command_line(
        __doc__, heights | {"start": start, "memory": memory, "report": report}
    )
    for part in parts:
        part(arguments.data, arguments.peer)
