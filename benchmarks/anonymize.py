"""Hiding faces: python -m benchmarks.anonymize DATA TASK_FILE

`clips` leaves its copies in build/benchmarks/anonymize, with contact sheets of every frame.
"""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

import mien
from benchmarks.harness import SCRATCH, Peer, command_line
from mien.core.schemes import SCHEMES
from mien.effects.anonymize import STYLES, Anonymizer, hide, places_in_photo, possible_faces
from mien.effects.bare_mesh import bare_shapes, read_moves
from mien.effects.covers import FILL
from mien.identity.aligning import aligned_face, identity_window
from mien.identity.embedder import Embedder
from mien.identity.matching import directions, gallery_limit
from mien.media.photo import write_photo
from mien.media.video import Video
from mien.pipeline.threads import in_batches
from mien.tracking.haar import Haar
from mien.workflows.anonymizing import anonymize
from training.datasets import Dataset

FOLDER = SCRATCH / "anonymize"
FEATURES = SCHEMES[68][17:]  # The brows, nose, eyes and lips.
HARD_PHOTOS = 60
SHEET_COLUMNS, SHEET_ROWS, TILE = 10, 16, (192, 108)


def covered(image: np.ndarray) -> np.ndarray:
    """Which pixels have the fill's colour, give or take what an encoder does to it."""
    return cv2.inRange(image, np.subtract(FILL, 7), np.add(FILL, 7)) > 0


def london(data: Path, peer: Peer) -> None:
    """Each smiling photo is shown to a gallery of the neutral ones, and the other way about."""
    analyzer, embed = mien.Analyzer(measure=()), Embedder()
    splits = [Dataset(data, "london", split) for split in ("train", "validation")]
    units = {name: [] for name in ("original", *STYLES)}
    colours = {name: [] for name in units}
    meshes, keys = [], []
    for split in splits:
        keys += zip(split.labels.label, split.labels.person, strict=True)
        for image in split.images():
            faces = analyzer.process(image)
            places, window = (
                places_in_photo(possible_faces(image, faces)),
                identity_window(faces.mesh[0]),
            )
            meshes.append(faces.mesh[0])
            for name, found in units.items():
                shown = image if name == "original" else hide(image, places, name, faces)
                face = aligned_face(shown, window)
                found.append(directions(embed(face), embed))
                colours[name].append(cv2.resize(face, (8, 8), interpolation=cv2.INTER_AREA).ravel())
    order = np.reshape(sorted(range(len(keys)), key=keys.__getitem__), (2, -1))
    units = {name: np.array(found)[order] for name, found in units.items()}
    people = order.shape[1]

    def nearest_is_own(apart: np.ndarray) -> int:
        return int((apart.argmin(axis=-1) == np.arange(apart.shape[-1])).sum())

    print(f"london: {2 * people} photos, of which chance puts 2 nearest to their own person")
    for name, probes in units.items():
        plain, same, alike = (
            1 - probes @ gallery.transpose(0, 2, 1)
            for gallery in (units["original"][::-1], units["original"], probes[::-1])
        )
        named = [(one.min(axis=-1) < gallery_limit(people)).sum() for one in (plain, same)]
        pixels = np.array(colours[name], float)[order]
        by_colour = np.linalg.norm(pixels[:, :, None] - pixels[::-1, None], axis=-1)
        print(
            f"{name}: {named[0]} named ({named[1]} by a gallery of the very same photos), least "
            f"distance {min(plain.min(), same.min()):.2f}; own person nearest in "
            f"{nearest_is_own(plain)}, and if the gallery is hidden too, in "
            f"{nearest_is_own(alike)} by embedding and {nearest_is_own(by_colour)} by colours"
        )
    moves, surfaces, _ = read_moves(np.array(meshes))
    unseen = order[0] >= len(splits[0].labels)  # The others trained the blendshape network.
    for name, shapes in ("own", surfaces), ("drawn", bare_shapes(moves)):
        pairs = shapes.reshape(len(shapes), -1)[order[:, unseen]]
        pairs = pairs - pairs.mean(axis=1, keepdims=True)  # Takes the smile away.
        apart = np.linalg.norm(pairs[:, :, None] - pairs[::-1, None], axis=-1)
        print(f"{name} shape: own person nearest in {nearest_is_own(apart)} of {2 * unseen.sum()}")


def hard_cases(image: np.ndarray, mesh: np.ndarray) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """A photo made difficult in several ways, with where its features then are."""
    centre, width = mesh[FEATURES, :2].mean(axis=0), np.ptp(mesh[:, 0])

    def placed(side=90, x=240, y=180, turn=0) -> tuple[np.ndarray, np.ndarray]:
        matrix = cv2.getRotationMatrix2D(centre.tolist(), turn, side / width)
        matrix[:, 2] += (x, y) - centre
        source = cv2.GaussianBlur(image, (0, 0), max(0.35 * width / side, 0.1))
        points = mesh[FEATURES, :2] @ matrix[:, :2].T + matrix[:, 2]
        return cv2.warpAffine(source, matrix, (480, 360), borderValue=(96, 104, 112)), points

    plain, points = placed()
    yield "plain", plain, points
    yield "20 px", *placed(20)
    yield "larger than the picture", *placed(520)
    for turn in (45, 90, 180):
        yield f"turned {turn}", *placed(turn=turn)
    yield "halved by a side", *placed(x=0)
    yield "halved by the bottom", *placed(y=360)
    yield "halved by the top", *placed(y=0)
    yield "smeared by a third", cv2.blur(plain, (30, 1)), points
    yield "a tenth of the light", plain // 10, points
    skin = plain[170:190, 220:260].mean(axis=(0, 1)).tolist()
    yield (
        "lower half hidden",
        cv2.ellipse(plain.copy(), (240, 215), (55, 35), 0, 0, 360, skin, -1),
        points,
    )


def photos(data: Path, peer: Peer) -> None:
    """A face counts as hidden if all of its features that are in the picture are."""
    analyzer, results = mien.Analyzer(measure=()), {}

    def judge(name: str, image: np.ndarray, points: np.ndarray) -> None:
        faces = analyzer.process(image)
        hidden = covered(
            hide(np.zeros_like(image), places_in_photo(possible_faces(image, faces)), "fill", None)
        )
        x, y = points[((points >= 0) & (points < image.shape[1::-1])).all(axis=1)].astype(int).T
        results.setdefault(name, []).append((hidden[y, x].all(), len(faces) > 0))

    genki = Dataset(data, "genki", "validation")
    fitted = (one for one in zip(genki.images(), genki.meshes(), strict=True) if one[1][0, 0] > 0)
    for image, mesh in islice(fitted, HARD_PHOTOS):
        for case in hard_cases(image, mesh):
            judge(*case)
    for name, rows in results.items():
        hidden, found = np.sum(rows, axis=0)
        print(f"{name}: {hidden} of {len(rows)} hidden; the analyzer alone finds {found}")

    poses = Dataset(data, "pointing04", "validation")
    side_on = (poses.labels.yaw.abs() >= 75) | (poses.labels.pitch.abs() >= 60)
    images = [image for image, wanted in zip(poses.images(), side_on, strict=True) if wanted]
    found = [places_in_photo(possible_faces(image, analyzer.process(image))) for image in images]
    heads = sum(any(place.side > len(images[0]) / 5 for place in places) for places in found)
    print(f"pointing04, from 75 degrees of yaw or 60 of pitch: {heads} of {len(images)} covered")


def clips(data: Path, peer: Peer) -> None:
    """Haar's cascade had no part in hiding, so it is an independent search of the copy."""
    analyzer, haar = mien.Analyzer(measure=()), Haar()
    for source in sorted((data / "videos").iterdir()):
        copy, began = FOLDER / f"{source.stem}.mp4", time.perf_counter()
        try:
            done = anonymize(source, copy)
        except mien.MienError as error:
            print(error)
            continue
        rate, shares, tiles, left = done.frames / (time.perf_counter() - began), [], [], ([], [])
        for frame, faces in analyzer.stream(copy):
            shares.append(covered(frame.image).mean())
            left[0].extend([frame.index] * bool(faces))
            left[1].extend(
                [frame.index] * any(one.score > 0.8 for one in haar.search_frame(frame.image))
            )
            tile = cv2.resize(frame.image, TILE, interpolation=cv2.INTER_AREA)
            tiles.append(cv2.putText(tile, str(frame.index), (2, 104), 0, 0.4, (255, 255, 0)))
        write_sheets(tiles, source.stem)
        print(
            f"{source.name}{' (doubtful)' * done.doubtful}: covers in {done.frames_with_face} of "
            f"{done.frames} frames, over {np.mean(shares):.0%} of the picture, at {rate:.1f} a "
            f"second; frames with a face left, by the analyzer {left[0]} and by Haar {left[1]}"
        )


def write_sheets(tiles: list[np.ndarray], name: str) -> None:
    tiles = tiles + [tiles[0] * 0] * (-len(tiles) % SHEET_COLUMNS)
    rows = map(np.hstack, in_batches(tiles, lambda _: 1, SHEET_COLUMNS))
    for number, sheet in enumerate(in_batches(rows, lambda _: 1, SHEET_ROWS)):
        write_photo(FOLDER / f"{name}-{number}.png", np.vstack(sheet))


def live(data: Path, peer: Peer) -> None:
    for name in ("one_face", "two_faces"):
        effect, spent = Anonymizer(), []
        for frame, faces in list(
            mien.Analyzer().stream(Video(data / "videos" / f"{name}.mp4"), end=2)
        ):
            began, _ = time.perf_counter(), effect(frame.image, faces)
            spent.append(time.perf_counter() - began)
        print(f"the live effect on {name}, {frame.size}: {np.mean(spent) * 1000:.0f} ms a frame")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    everything = {part.__name__: part for part in (london, photos, clips, live)}
    arguments, parts = command_line(__doc__, everything)
    for part in parts:
        part(arguments.data, arguments.peer)
