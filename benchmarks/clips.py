"""Long clips for the benchmarks, made once."""

from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks.harness import SCRATCH
from mien.media.video import Video


def write_clip(path: Path, images: Iterable[np.ndarray], rate: int, crf: int) -> Path:
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate, {"crf": str(crf), "preset": "veryfast"})
        for index, image in enumerate(images):
            if index == 0:
                stream.height, stream.width = image.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(stream.encode())
    return path


def one_face(data: Path, height: int, frames: int) -> Path:
    """`one_face.mp4` played forwards and backwards, at 24 frames a second."""
    path = SCRATCH / f"one-face-{height}p-{frames}.mp4"
    if not path.exists():
        images = [frame.image for frame in Video(data / "videos" / "one_face.mp4").frames()]
        played = islice(cycle(images + images[-2:0:-1]), frames)
        size = height * 16 // 9, height
        draft = path.with_name("draft.mp4")
        write_clip(draft, (cv2.resize(image, size) for image in played), 24, 20).rename(path)
    return path


def repeated(clip: Path, times: int) -> Path:
    """A clip several times over, without encoding it again."""
    path = clip.with_stem(f"{clip.stem}-x{times}")
    with av.open(str(path), "w") as output:
        stream = None
        for turn in range(times):
            with av.open(str(clip)) as source:
                video = source.streams.video[0]
                stream = stream or output.add_stream_from_template(video)
                for packet in source.demux(video):
                    if packet.size:
                        packet.pts += turn * video.duration
                        packet.dts += turn * video.duration
                        packet.stream = stream
                        output.mux(packet)
    return path
