"""Recognition: python -m benchmarks.identity DATA TASK_FILE

DATA also holds `lfw`. All of `london` is measured: it trained nothing that recognition uses.
"""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import mien
from benchmarks.clips import one_face
from benchmarks.harness import MIEN, SCRATCH, Peer, analyze_photos, command_line, run
from mien.identity.embedder import Embedder
from mien.identity.matching import SAME_WITHIN, directions, gallery_limit
from mien.learning.portraits import Portraits

GALLERY = SCRATCH / "people.gallery"
GROUPS = ("white", "black", "east_asian", "west_asian")
DRAWS = 200


def directions_of(paths: list[Path], cropped: bool = False) -> np.ndarray:
    """As `mien compare` takes them. A photo that it refuses gives NaN."""
    embedder = Embedder()
    portraits = Portraits(embedder, choosy=False, cropped=cropped)

    def embed(path: Path) -> np.ndarray:
        try:
            return directions(portraits.embeddings(path)[0], embedder)
        except mien.MienError:
            return np.full(128, np.nan)

    with ThreadPoolExecutor(2) as pool:
        return np.array(list(pool.map(embed, paths)))


@cache
def sitters(data: Path) -> tuple[pd.DataFrame, np.ndarray]:
    labels = pd.read_csv(data / "london" / "labels.csv", dtype=str)
    units = directions_of([data / "london" / path for path in labels.path])
    return labels, 1 - units @ units.T


def lfw(data: Path, peer: Peer) -> None:
    """The photos are tight crops, so they are taken as with `--cropped`."""
    pairs = pd.read_csv(data / "lfw" / "pairs.csv")
    names = sorted({*pairs.a, *pairs.b})
    units = pd.DataFrame(directions_of([data / "lfw" / name for name in names], True), names)
    apart = 1 - (units.loc[pairs.a].to_numpy() * units.loc[pairs.b].to_numpy()).sum(axis=1)
    same = pairs.same.to_numpy() == 1
    for name, limit in (("compare", SAME_WITHIN), *((n, gallery_limit(n)) for n in (1, 10, 1000))):
        right = np.where(same, apart < limit, apart >= limit)
        print(
            f"lfw, {name}, limit {limit:.3f}: {right.mean():.2%} right, {right[same].mean():.1%} "
            f"of true pairs, {(apart[~same] < limit).sum()} of {(~same).sum()} false matches, "
            f"{np.isnan(apart).sum()} refused"
        )


def groups(data: Path, peer: Peer) -> None:
    labels, apart = sitters(data)
    strangers = np.triu(labels.person.to_numpy()[:, None] != labels.person.to_numpy())
    for group in GROUPS:
        members = (labels.ethnicity == group).to_numpy()
        pairs = apart[strangers & np.outer(members, members)]
        shares = [
            f"{(pairs < limit).mean():.2%}"
            for limit in (SAME_WITHIN, gallery_limit(1), gallery_limit(10))
        ]
        print(
            f"london, {group}: {members.sum() // 2} people, {len(pairs)} pairs; false in compare, "
            f"and galleries of 1 and 10: {shares}; nearest {np.sort(pairs)[:4].round(2)}"
        )


def enrolled(data: Path, peer: Peer) -> None:
    labels, apart = sitters(data)
    resting, smiling = (np.flatnonzero(labels.label == name) for name in ("neutral", "smiling"))
    people = labels.person.to_numpy()
    gallery = mien.Gallery()
    for row in resting[::2]:
        gallery.enroll(people[row], data / "london" / labels.path[row])
    GALLERY.unlink(missing_ok=True)
    gallery.save(GALLERY)
    photos = [data / "london" / path for path in labels.path[smiling]]
    named = analyze_photos(photos, "--gallery", GALLERY, "--measure", "pose").person
    known = np.isin(people[smiling], gallery.names)
    print(
        f"london, every other sitter enrolled: {(named == people[smiling])[known].sum()} of "
        f"{known.sum()} named rightly, {named[~known].notna().sum()} strangers named"
    )
    counts = []
    for random in map(np.random.default_rng, range(DRAWS)):
        half = random.choice(resting, len(resting) // 2, replace=False)
        others = smiling[~np.isin(people[smiling], people[half])]
        counts.append((apart[np.ix_(others, half)].min(axis=1) < gallery_limit(len(half))).sum())
    print(f"over {DRAWS} random halves, strangers named: {np.bincount(counts)} times 0, 1, ...")


def speed(data: Path, peer: Peer) -> None:
    embed, spent = Embedder(), []
    for face in np.random.default_rng(0).integers(0, 256, (100, 112, 112, 3), np.uint8):
        began, _ = time.perf_counter(), embed(face)
        spent.append(time.perf_counter() - began)
    print(f"one embedding: {statistics.median(spent) * 1000:.1f} ms")

    # Random vectors cost as much to search as people's.
    clip, gallery = one_face(data, 360, 3000), mien.Gallery()
    for number, face in enumerate(np.random.default_rng(0).normal(0, 0.09, (1000, 1, 128))):
        gallery.roster = gallery.roster.with_faces(str(number), face)
    GALLERY.unlink(missing_ok=True)
    gallery.save(GALLERY)
    command = (*MIEN, "analyze", clip, "-o", SCRATCH / "table.csv")
    pairs = [(run(*command).seconds, run(*command, "--gallery", GALLERY).seconds) for _ in range(3)]
    without, within = (statistics.median(side) for side in zip(*pairs, strict=True))
    print(
        f"a clip with 1,000 people: {within:.1f} s, {within / without - 1:.0%} over {without:.1f}"
    )


if __name__ == "__main__":
    everything = {part.__name__: part for part in (lfw, groups, enrolled, speed)}
    arguments, parts = command_line(__doc__, everything)
    for part in parts:
        part(arguments.data, arguments.peer)
