"""Gaze, eye contact and blinks: python -m benchmarks.eyes DATA TASK_FILE

DATA also holds `bioid` and `zju`. A missed face counts as wrong.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import SCRATCH, Peer, analyze, analyze_photos, command_line
from benchmarks.tracking import groups_of, validation
from mien.geometry.rotations import from_angles
from training.datasets import Dataset

ZJU_RATE = 30


def gaze_errors(table: pd.DataFrame, yaw, pitch) -> np.ndarray:
    """The angles in degrees between the measured gazes and the true ones."""
    zeros = np.zeros(len(table))
    ours, true = (
        from_angles(np.column_stack([across + zeros, up + zeros, zeros]))[:, :, 2]
        for across, up in ((table.gaze_yaw, table.gaze_pitch), (yaw, pitch))
    )
    return np.degrees(np.arccos((ours * true).sum(axis=1).clip(max=1)))


def events_in(clips: list[Path]) -> pd.DataFrame:
    analyze(clips, "--measure", "pose,eyes", "--events", SCRATCH / "events.parquet")
    return pd.read_parquet(SCRATCH / "events.parquet")


def bioid(data: Path, peer: Peer) -> None:
    labels = pd.read_csv(data / "bioid" / "labels.csv")
    contact = analyze_photos([data / "bioid" / path for path in labels.path]).eye_contact
    looking = labels.label == "looking"
    right = pd.Series(np.where(looking, contact >= 0.5, contact < 0.5))
    error = (contact - looking).groupby(contact // 0.1).sum().abs().sum() / len(labels)
    by_person = right.groupby(labels.person).mean()
    print(
        f"bioid: {right.mean():.1%} right ({right[looking].mean():.1%} of looking, "
        f"{right[~looking].mean():.1%} of away), calibration error {error:.3f}; "
        f"by person {sorted(by_person.round(2))}"
    )


def london(data: Path, peer: Peer) -> None:
    labels, paths = validation(data, "london")
    table = analyze_photos(paths)
    errors, opening = gaze_errors(table, 0, 0), table.filter(like="eye_open").min(axis=1)
    for name, group in groups_of(labels, "label", "ethnicity").items():
        print(
            f"london, {name}: {(table.eye_contact[group] >= 0.5).sum()} of {group.sum()} looking, "
            f"gaze error {errors[group].mean():.1f}, opening {opening[group].mean():.2f} "
            f"(least {opening[group].min():.2f})"
        )


def pointing04(data: Path, peer: Peer) -> None:
    labels = Dataset(data, "pointing04", "validation").labels
    table = analyze_photos([data / "pointing04" / path for path in labels.path])
    furthest = labels[["yaw", "pitch"]].abs().max(axis=1)
    contact = table.eye_contact[furthest >= 30]
    print(
        f"pointing04 at 30° or more: {(contact < 0.5).sum()} away, {(contact >= 0.5).sum()} "
        f"looking, {contact.isna().sum()} not measured"
    )
    errors = gaze_errors(table, labels.yaw, labels.pitch)[furthest <= 30]
    print(
        f"pointing04 within 30°: gaze error {np.nanmean(errors):.1f}, "
        f"{np.isnan(errors).sum()} of {len(errors)} empty"
    )


def genki(data: Path, peer: Peer) -> None:
    """Web photos have no gaze labels, but most of their sitters look at the lens."""
    table = analyze_photos(validation(data, "genki")[1])
    turns = pd.cut(table.yaw.abs(), [0, 10, 20, 30, 90])
    shares = (table.eye_contact >= 0.5).groupby(turns, observed=True).mean()
    print(f"genki, read as looking, by the head's yaw: {shares.round(2).to_dict()}")


def zju(data: Path, peer: Peer) -> None:
    """Each labelled blink matches at most one event that overlaps it."""
    blinks = pd.read_csv(data / "zju" / "blinks.csv")
    events = events_in(sorted((data / "zju").glob("*.mp4")))
    found = events[events.event == "blink"]
    unmatched = set(found.index)
    for blink in blinks.itertuples():
        overlaps = (found.start * ZJU_RATE < blink.last_frame + 0.5) & (
            found.end * ZJU_RATE > blink.first_frame + 0.5
        )
        candidates = unmatched & set(found.index[overlaps & found.source.str.endswith(blink.path)])
        unmatched -= set(sorted(candidates)[:1])
    matched = len(found) - len(unmatched)
    print(
        f"zju: F1 {2 * matched / (len(found) + len(blinks)):.3f}, {matched} of {len(blinks)} "
        f"found, {len(unmatched)} false; all events {events.event.value_counts().to_dict()}"
    )


def clips(data: Path, peer: Peer) -> None:
    """These clips have no labels: the events are listed to be checked by eye."""
    events = events_in(sorted((data / "videos").iterdir()))
    for (source, name), rows in events.groupby(["source", "event"]):
        spans = [f"{row.face}: {row.start:.2f}-{row.end:.2f}" for row in rows.itertuples()]
        print(f"{Path(source).name}, {name}: {spans}")


if __name__ == "__main__":
    everything = {part.__name__: part for part in (bioid, london, pointing04, genki, zju, clips)}
    arguments, parts = command_line(__doc__, everything)
    for part in parts:
        part(arguments.data, arguments.peer)
