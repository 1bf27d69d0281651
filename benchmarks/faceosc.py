"""FaceOSC's values on the London set, as a receiver gets them, and the time that sending takes."""

import socket
import time
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
from pythonosc.osc_bundle import OscBundle

import mien
from mien.core.faces import Faces
from mien.outputs.streaming.osc import OscSink
from training.datasets import Dataset, parser

SIDE = 450
# FaceTracker's medians on all 102 people at that size, neutral and smiling.
FACETRACKER = {
    "/gesture/mouth/width": (13.8, 15.4),
    "/gesture/mouth/height": (1.05, 1.4),
    "/gesture/eyebrow/left": (6.6, 6.5),
    "/gesture/eyebrow/right": (6.6, 6.5),
    "/gesture/eye/left": (3.5, 3.2),
    "/gesture/eye/right": (3.5, 3.2),
    "/gesture/jaw": (21.5, 21.6),
    "/gesture/nostrils": (6.4, 6.9),
    "/pose/scale": (3.6, 3.65),
}


def received(frames: list[Faces], receiver: socket.socket) -> tuple[pd.DataFrame, np.ndarray]:
    """The first number of each of FaceOSC's messages, and the ms that each `write` took."""
    rows, seconds = [], []
    with OscSink(receiver.getsockname()[1]) as sink:
        for faces in frames:
            began = time.perf_counter()
            sink.write(faces)
            seconds.append(time.perf_counter() - began)
            while b"/found" not in (datagram := receiver.recv(2048)):
                pass
            rows.append({message.address: message.params[0] for message in OscBundle(datagram)})
    return pd.DataFrame(rows), np.array(seconds) * 1000


def listening() -> socket.socket:
    receiver = socket.socket(type=socket.SOCK_DGRAM)
    receiver.bind(("127.0.0.1", 0))
    receiver.settimeout(5)
    return receiver


def london(data: Path, split: str) -> pd.DataFrame:
    photos, analyzer = Dataset(data, "london", split), mien.Analyzer(measure="pose")
    small = (cv2.resize(one, (SIDE, SIDE), interpolation=cv2.INTER_AREA) for one in photos.images())
    with listening() as receiver:
        table, _ = received([analyzer.process(image) for image in small], receiver)
    return table.assign(label=photos.labels.label)


def compare(table: pd.DataFrame, split: str) -> None:
    for column, label in enumerate(("neutral", "smiling")):
        own = table[table.label == label]
        report = own[list(FACETRACKER)].quantile([0.05, 0.5, 0.95]).T
        report["FaceTracker"] = [medians[column] for medians in FACETRACKER.values()]
        report["off by %"] = (report[0.5] / report.FaceTracker - 1) * 100
        print(f"{label}, {split}: {own['/found'].sum()} of {len(own)} found")
        print(report.round(2), end="\n\n")


def sending(data: Path) -> None:
    frames = [faces for _, faces in mien.Analyzer().stream(data / "videos" / "one_face.mp4")]
    with listening() as receiver:
        _, ms = received(frames, receiver)
    print(
        "write, one face, default measures: median {:.2f} ms, 95th percentile {:.2f} ms".format(
            *np.percentile(ms, [50, 95])
        )
    )


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    train, validation = london(data, "train"), london(data, "validation")
    compare(train, "train, which set the gains")
    compare(validation, "validation")
    compare(pd.concat([train, validation]), "both, as for FaceTracker")
    sending(data)
