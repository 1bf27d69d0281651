"""Pictures and clips with known answers, made from the shipped portraits."""

from fractions import Fraction

import av
import cv2
import numpy as np

import mien
from mien.workflows.samples import paste, portrait

# Pupils (the image's left first) and mouth corners, model-labelled by looking at the portraits.
PUPILS = {"collins": [(170, 145), (231, 148)], "hopper": [(168, 159), (238, 156)]}
MOUTH_CORNERS = {"collins": [(168, 202), (229, 204)], "hopper": [(177, 233), (233, 232)]}
# A face's width, as a share of its portrait's.
FACE_SHARE = {"collins": 0.33, "hopper": 0.39}


def scene(*people, size=(640, 360)):
    """Each person is a name, then x, y and the width of the portrait, and perhaps its tilt."""
    canvas = np.full((size[1], size[0], 3), (96, 104, 112), np.uint8)
    for name, *place in people:
        paste(canvas, portrait(name), *place)
    return canvas


def centre(face):
    return (face.box.left + face.box.right) / 2, (face.box.top + face.box.bottom) / 2


def follow(images, rate=25, **settings):
    analyzer = mien.Analyzer(**settings)
    return [analyzer.process(image, index / rate) for index, image in enumerate(images)]


def write_clip(path, images, times=None, codec="libx264", sound=None, prepare=None, **options):
    """`sound` names a codec for a tone. `prepare` may change the container and the stream."""
    times = [index / 25 for index in range(len(images))] if times is None else times
    with av.open(f"file:{path}", "w", **options) as container:
        stream = container.add_stream(codec, 25, {"crf": "12", "g": "10"})
        stream.height, stream.width = images[0].shape[:2]
        clock = Fraction(1, 1000 if codec == "libx264" and path.suffix != ".avi" else 25)
        stream.codec_context.time_base = clock
        audio = container.add_stream(sound, 48000, layout="mono") if sound else None
        if prepare:
            prepare(container, stream)
        for image, time in zip(images, times, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "rgb24")
            frame.pts, frame.time_base = round(time / clock), clock
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if audio:
            # Silent for the first second, so that a shift against the picture shows.
            seconds = np.arange(round((times[-1] + 0.04) * 48000)) / 48000
            tone = (np.sin(seconds * 2 * np.pi * 440) * (seconds >= 1) / 2).astype(np.float32)
            frame = av.AudioFrame.from_ndarray(tone[None], "flt", "mono")
            frame.sample_rate, frame.pts = 48000, 0
            container.mux(audio.encode(frame) + audio.encode())
    return path


def difference(first, second):
    """The mean difference of two pictures, from 0 to 255."""
    assert first.shape == second.shape
    return np.abs(first.astype(int) - second).mean()


def pulled(image, centre, reach, shift, flatness=1):
    """The picture with what lies around `centre` moved by `shift` pixels."""
    places = np.indices(image.shape[:2], np.float32)[::-1].transpose(1, 2, 0)
    distance = (((places - centre) / reach) ** 2).sum(axis=2, keepdims=True) / 2
    nearness = np.exp(-(distance**flatness))
    return cv2.remap(image, (places - nearness * shift).astype(np.float32), None, cv2.INTER_LINEAR)


def only(image, **settings):
    (face,) = mien.analyze_image(image, **settings)
    return face


def with_lids_down(name, *eyes):
    """A portrait with those eyes painted shut: 0 is the image's left, which is the right eye."""
    image = portrait(name).astype(np.float32)
    for eye in eyes:
        x, y = PUPILS[name][eye]
        lid, lashes = np.zeros((2, *image.shape[:2]), np.float32)
        cv2.ellipse(lid, (x, y - 1), (16, 8), 0, 0, 360, 1, -1)
        cv2.ellipse(lashes, (x, y), (14, 5), 0, 10, 170, 0.75, 2)
        skin = image[y + 14 : y + 20, x - 6 : x + 6].mean(axis=(0, 1))
        image += (skin * 0.9 - image) * cv2.GaussianBlur(lid, (0, 0), 1.5)[..., None]
        image *= 1 - cv2.GaussianBlur(lashes, (0, 0), 0.8)[..., None]
    return image.astype(np.uint8)


def with_irises_moved(name, shift):
    """A portrait whose eyes are turned, by `shift` pixels (x, y)."""
    image = portrait(name)
    for pupil in PUPILS[name]:
        image = pulled(image, pupil + np.divide(shift, 2), (8, 4), shift, flatness=2)
    return image
