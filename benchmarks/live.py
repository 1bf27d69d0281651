"""Latency, CPU and memory of a live run: python -m benchmarks.live DATA TASK_FILE"""

import multiprocessing
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import psutil

import mien
from benchmarks.clips import one_face, repeated
from benchmarks.harness import MIEN, SCRATCH, Peer, command_line
from mien.media.live import Live
from mien.media.video import Video
from mien.media.video_writer import write_video
from mien.outputs.live_table import LiveTable
from mien.workflows.live import run_live

RATE, SECONDS = 30, 30


def webcam_clip(data: Path) -> Path:
    """One face at 640 by 480, and 30 frames a second."""
    path = SCRATCH / "webcam.mp4"
    if not path.exists():
        with write_video(path, RATE) as clip:
            for frame in Video(one_face(data, 720, 3000)).frames():
                if frame.index < RATE * SECONDS:
                    small = cv2.resize(
                        frame.image[:, 160:-160], (640, 480), None, 0, 0, cv2.INTER_AREA
                    )
                    clip.write(small, frame.index / RATE)
    return path


@contextmanager
def receiver():
    with socket.socket(type=socket.SOCK_DGRAM) as one:
        one.bind(("127.0.0.1", 0))
        yield one, one.getsockname()[1]


def note_arrivals(listening: socket.socket, times, count) -> None:
    """On Linux, `perf_counter` reads the same in every process."""
    while True:
        if b"/found\0" in listening.recv(2048)[:40]:
            times[count.value] = time.perf_counter()
            count.value += 1


def timed_run(clip: Path, seconds: float) -> tuple[np.ndarray, list[float], int]:
    """Milliseconds until another process has each frame, MB each minute, and frames dropped."""
    times = multiprocessing.RawArray("d", int(RATE * seconds) + 100)
    count = multiprocessing.RawValue("i")
    captured, megabytes, analyzer = np.ones(len(times)), [], mien.Analyzer()

    def show(status) -> None:
        captured[status.frames - 1] = status.last.captured
        if status.last.time >= 60 * (len(megabytes) + 1) - 1:
            megabytes.append(round(psutil.Process().memory_info().rss / 1e6))

    with receiver() as (listening, port):
        other = multiprocessing.Process(target=note_arrivals, args=(listening, times, count))
        other.start()
        (SCRATCH / "live.parquet").unlink(missing_ok=True)
        with (
            mien.OscSink(port) as osc,
            LiveTable(SCRATCH / "live.parquet", analyzer.fields, {}) as table,
        ):
            status = run_live(analyzer, Live(clip), [osc], table, seconds, show)
        other.kill()
    assert count.value >= status.frames
    return (np.array(times) - captured)[: status.frames] * 1000, megabytes, status.dropped


def latency(data: Path, peer: Peer) -> None:
    clip = webcam_clip(data)
    delays, _, dropped = timed_run(clip, SECONDS)
    print(f"frame to packet: median, 95th {np.percentile(delays, [50, 95]).round(1)} ms")
    print(f"{dropped} frames dropped")
    seconds = float(peer.run("frame_time", clip).printed)
    print(f"Face Landmarker, back to back: {seconds * 1000:.1f} ms")
    print(f"at the clip's speed, median, 95th and CPU share: {peer.run('paced', clip).printed}")


def cpu(data: Path, peer: Peer) -> None:
    with receiver() as (_, port):
        line = [*MIEN, "live", webcam_clip(data), "--osc", str(port)]
        with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            time.sleep(4)
            print(f"mien live: {psutil.Process(run.pid).cpu_percent(SECONDS - 6):.1f}% of a core")
    began = time.process_time()
    for _ in Live(webcam_clip(data)).frames(end=10):
        pass
    print(f"of which decoding the clip: {(time.process_time() - began) * 10:.1f}%")


def soak(data: Path, peer: Peer) -> None:
    delays, megabytes, dropped = timed_run(repeated(webcam_clip(data), 1800 // SECONDS), 1800)
    print(f"MB at each minute: {megabytes}; {dropped} frames dropped")
    for part in np.array_split(delays, 6):
        print(f"five minutes: median, 95th {np.percentile(part, [50, 95]).round(1)} ms")


if __name__ == "__main__":
    cv2.setNumThreads(1)  # As the command does.
    arguments, parts = command_line(__doc__, {"latency": latency, "cpu": cpu, "soak": soak})
    for part in parts:
        part(arguments.data, arguments.peer)
