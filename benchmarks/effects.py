"""The speed of average, swap and amplify: python -m benchmarks.effects DATA TASK_FILE"""

import statistics
import sys
import time
from pathlib import Path

import cv2

import mien
from benchmarks.clips import one_face
from benchmarks.harness import MIEN, SCRATCH, Peer, command_line, run
from benchmarks.speed import PEAK_MEGABYTES
from mien.effects.amplify import Amplify
from mien.effects.effect import Effect
from mien.effects.swap import Swap
from mien.media.video import Video
from mien.workflows.effects import neutral_of
from mien.workflows.material import one_face as face_in

FRAMES = 1000


def milliseconds(clip: Path, effect: Effect) -> tuple[float, float]:
    """Tracking and the effect, one after the other, over the frames whose one face is fitted."""
    analyzer, spent = mien.Analyzer(measure=""), []
    for frame in Video(clip).frames():
        began = time.perf_counter()
        faces = analyzer.process(frame.image, frame.time)
        tracked = time.perf_counter()
        effect(frame.image, faces)
        if len(faces) == 1 and faces[0].fitted:
            spent.append((tracked - began, time.perf_counter() - tracked))
    assert len(spent) > 0.8 * frame.index
    return tuple(statistics.mean(part) * 1000 for part in zip(*spent, strict=True))


def frames(data: Path, peer: Peer) -> None:
    cv2.setNumThreads(1)  # As in the command.
    clip, analyzer = one_face(data, 720, FRAMES), mien.Analyzer(measure="")
    theirs = 1 / float(peer.run("frame_time", clip).printed)
    print(
        f"Face Landmarker: {theirs:.0f} frames a second; the target is {min(theirs / 2, 100):.0f}"
    )
    effects = {
        "swap": Swap(*face_in(data / "london" / "neutral" / "004.jpg", analyzer)),
        "amplify, gain 2, own neutral": Amplify(2, neutral_of(clip, analyzer, 0, 1)),
        "amplify, gain 3, mean face": Amplify(3),
    }
    for title, effect in effects.items():
        tracking, own = milliseconds(clip, effect)
        rate = 1000 / (tracking + own)
        print(f"{title}: {rate:.0f} frames a second ({tracking:.1f} + {own:.1f} ms)", flush=True)


def average(data: Path, peer: Peer) -> None:
    output = "-o", SCRATCH / "average.png"
    runs = [run(*MIEN, "average", data / "london" / "neutral", *output) for _ in range(5)]
    print(f"{runs[0].printed.strip()}: {statistics.median(one.seconds for one in runs):.2f} s")


def memory(data: Path, peer: Peer) -> None:
    photos = sorted((data / "london").glob("*/*.jpg"))
    for count in (20, len(photos)):
        command = *MIEN, "average", *photos[:count], "-o", SCRATCH / "average.png"
        peak = run(sys.executable, "-c", PEAK_MEGABYTES, *command).printed.split()[-1]
        print(f"average of {count} photos: at most {peak} MB")


if __name__ == "__main__":
    arguments, parts = command_line(
        __doc__, {"frames": frames, "average": average, "memory": memory}
    )
    for part in parts:
        part(arguments.data, arguments.peer)
