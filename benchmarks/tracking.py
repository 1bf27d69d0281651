"""Tracking, pose and shape beside the peer: python -m benchmarks.tracking DATA TASK_FILE"""

from pathlib import Path

import numpy as np
import pandas as pd

import mien
from benchmarks.clips import write_clip
from benchmarks.harness import SCRATCH, Peer, analyze, analyze_photos, command_line
from mien.geometry.crops import Square, crop
from mien.geometry.rotations import to_angles
from mien.tracking.blaze import Blaze
from mien.tracking.finder import Finder
from mien.tracking.mesh import CROP_SIZE, Mesh
from mien.tracking.tracker import find_in_photo
from mien.workflows.samples import paste
from training.datasets import Dataset

ANGLES = ["yaw", "pitch", "roll"]


def validation(data: Path, name: str) -> tuple[pd.DataFrame, list[Path]]:
    labels = Dataset(data, name, "validation").labels
    if name == "pointing04":
        labels = labels[(labels.yaw.abs() <= 45) & (labels.pitch.abs() <= 30)]
    return labels.reset_index(drop=True), [data / name / path for path in labels.path]


def groups_of(labels: pd.DataFrame, *columns: str) -> dict[str, np.ndarray]:
    """A mask of all rows, and one for each value in these columns."""
    masks = {name: labels[column] == name for column in columns for name in labels[column].unique()}
    return {"all": labels.index >= 0} | masks


def pose(data: Path, peer: Peer) -> None:
    for name, count in (("genki", 3), ("pointing04", 2), ("london", 2)):
        labels, paths = validation(data, name)
        truth = labels.reindex(columns=ANGLES[:count], fill_value=0).to_numpy()
        flip = np.diag([1, -1, -1])  # The peer's y points up, and its z at the viewer.
        for who, angles in (
            ("mien", analyze_photos(paths)[ANGLES].to_numpy()),
            ("peer", to_angles(flip @ peer.photos(paths)["rotations"] @ flip)),
        ):
            errors = angles[:, :count] - truth
            print(
                f"{name} pose, {who}: mean error {np.nanmean(np.abs(errors)):.2f}, by angle "
                f"{np.nanmean(np.abs(errors), 0).round(2)}, bias {np.nanmean(errors, 0).round(1)}, "
                f"{np.isnan(errors[:, 0]).sum()} of {len(paths)} missed"
            )


def people(data: Path, peer: Peer) -> None:
    for clip in sorted((data / "videos").iterdir()):
        table = analyze([clip])
        seen = table.groupby("face").agg(seen=("frame", "size"), fitted=("yaw", "count"))
        print(f"{clip.name}: {table.frame.nunique()} frames; seen, fitted {seen.values.tolist()}")
    points = peer.arrays("track", data / "videos" / "five_small_faces.mp4", 5)["points"]
    print(f"five_small_faces.mp4, peer: {np.isfinite(points[..., 0, 0]).sum()} faces in all frames")


def jitter_percent(points: np.ndarray) -> float:
    """How far points (frames, faces, 478, 2) lie from their means, after the first second."""
    spread = np.sqrt(points[30:].var(axis=0).sum(axis=-1).mean(axis=-1))
    eye_corners = np.linalg.norm(points[-1, :, 33] - points[-1, :, 263], axis=-1)
    return float(np.nanmean(spread / eye_corners) * 100)


def jitter(data: Path, peer: Peer) -> None:
    random = np.random.default_rng(0)
    sitters = Dataset(data, "london", "validation").images()
    for count in (1, 4):
        canvas = np.full((360, 240 * count + 400 * (count == 1), 3), 200, np.uint8)
        for slot in range(count):
            head = next(sitters)[60:500, 130:410]
            paste(canvas, head, canvas.shape[1] * (slot + 0.5) / count, 180, 230)
        noisy = (canvas + random.normal(0, 4, canvas.shape) for _ in range(150))
        images = (image.round().clip(0, 255).astype(np.uint8) for image in noisy)
        clip = write_clip(SCRATCH / "still.mp4", images, 30, 0)
        ours, raw = (
            jitter_percent(np.array([faces.mesh[..., :2] for _, faces in analyzer.stream(clip)]))
            for analyzer in (mien.Analyzer(), mien.Analyzer(smooth=False))
        )
        theirs = jitter_percent(peer.arrays("track", clip, count)["points"])
        print(f"jitter of {count}: {ours:.3f}% ({raw:.3f}% unsmoothed), peer {theirs:.3f}%")

    lags = []
    for clip in sorted((data / "videos").glob("talking_*")):
        smoothed, raw = (
            np.array([faces.mesh[0, :, :2] for _, faces in analyzer.stream(clip)])
            for analyzer in (mien.Analyzer(), mien.Analyzer(smooth=False))
        )
        eye_corners = np.linalg.norm(raw[0, 33] - raw[0, 263])
        lags.append(np.linalg.norm(smoothed - raw, axis=-1) / eye_corners * 100)
    print(f"smoothing moves a speaker's points {np.mean(lags):.2f}%, at most {np.max(lags):.2f}%")


def parity(data: Path, peer: Peer) -> None:
    finder, mesh = Finder(Blaze(), Mesh()), Mesh()
    images = Dataset(data, "london", "validation").images()
    crops = [
        crop(image, find_in_photo(finder, image, False)[0].outline.window, CROP_SIZE)
        for image in images
    ]
    np.save(SCRATCH / "crops.npy", crops)
    whole = Square(96, 96, 128)
    ours = mesh.refine([mesh.outline(pixels, whole) for pixels in crops])
    theirs = peer.arrays("mesh_on_crops", SCRATCH / "crops.npy")["points"]
    print(f"mesh against MediaPipe's, {len(crops)} crops: {np.abs(ours - theirs).max():.5f} px")


def signature(data: Path, peer: Peer) -> None:
    def rms(values: np.ndarray) -> str:
        return f"{np.sqrt(np.nanmean(np.square(values))):.2f}"

    london = Dataset(data, "london", "validation")
    images = list(london.images())
    base = np.array([mien.analyze_image(image).signature[0] for image in images])
    for change, window, size in (
        ("moved", Square(370, 330, 800), 800),
        ("at half size", Square(270, 270, 540), 270),
        ("rolled 25 degrees", Square(270, 270, 540, 0.44), 540),
    ):
        changed = [mien.analyze_image(crop(image, window, size)).signature[0] for image in images]
        print(f"signature, {change}: {rms(changed - base)}")
    neutral, smiling = (base[london.labels.label == label] for label in ("neutral", "smiling"))
    print(f"signature, another person: {rms(neutral - np.roll(neutral, 1, axis=0))}")
    print(f"signature, a smile: {rms(neutral - smiling)}")

    labels, paths = validation(data, "pointing04")
    values = analyze_photos(paths).filter(like="signature_")
    frontal = values[(labels.yaw == 0) & (labels.pitch == 0)].set_axis(labels.person.unique())
    turn = np.maximum(labels.yaw.abs(), labels.pitch.abs())
    offsets = values.to_numpy() - frontal.loc[labels.person].to_numpy()
    for degrees in (15, 30, 45):
        print(f"signature, turned {degrees} degrees: {rms(offsets[turn == degrees])}")


if __name__ == "__main__":
    everything = {part.__name__: part for part in (pose, people, jitter, parity, signature)}
    arguments, parts = command_line(__doc__, everything)
    for part in parts:
        part(arguments.data, arguments.peer)
