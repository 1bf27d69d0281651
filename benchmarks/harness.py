"""Run mien and the peers as whole processes, with no network."""

import argparse
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from training.datasets import parser
from training.places import REPOSITORY

SCRATCH = REPOSITORY / "build" / "benchmarks"
MIEN = (sys.executable, "-m", "mien")


class Run(NamedTuple):
    seconds: float
    printed: str


def run(*command: object) -> Run:
    began = time.perf_counter()
    done = subprocess.run(["unshare", "-rn", *map(str, command)], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command[:5]} failed:\n{done.stderr}")
    return Run(time.perf_counter() - began, done.stdout)


def analyze(inputs: list[Path], *options: object) -> pd.DataFrame:
    """The table that `mien analyze` gives."""
    run(*MIEN, "analyze", *inputs, "-o", SCRATCH / "table.parquet", *options)
    return pd.read_parquet(SCRATCH / "table.parquet")


def analyze_photos(paths: list[Path], *options: object) -> pd.DataFrame:
    """One row for each photo, in order: its largest face, or an empty row."""
    table = analyze(paths, *options)
    by_size = table.assign(size=table.box_bottom - table.box_top).sort_values("size")
    largest = by_size.drop_duplicates("source", keep="last").set_index("source")
    return largest.loc[list(map(str, paths))].reset_index()


@dataclass(frozen=True)
class Peer:
    """MediaPipe, in the environment that `make peer` installs."""

    task: Path

    def run(self, job: str, *arguments: object) -> Run:
        python = REPOSITORY / ".venv-peer" / "bin" / "python"
        return run(python, Path(__file__).with_name("peer.py"), job, self.task, *arguments)

    def arrays(self, job: str, *arguments: object) -> dict[str, np.ndarray]:
        self.run(job, *arguments, SCRATCH / "peer.npz")
        return dict(np.load(SCRATCH / "peer.npz"))

    def photos(self, paths: list[Path]) -> dict[str, np.ndarray]:
        (SCRATCH / "photos.txt").write_text("\n".join(map(str, paths)))
        return self.arrays("photos", SCRATCH / "photos.txt")


def command_line(description: str | None, parts: dict) -> tuple[argparse.Namespace, list]:
    """The arguments, with `peer` ready to run, and the chosen ones of `parts`."""
    arguments = parser(description)
    arguments.add_argument("peer", type=lambda task: Peer(Path(task)), help="face_landmarker.task")
    arguments.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    SCRATCH.mkdir(parents=True, exist_ok=True)
    parsed = arguments.parse_args()
    return parsed, [parts[name] for name in parsed.only]
