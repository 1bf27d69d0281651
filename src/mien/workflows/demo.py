"""The main job on the shipped samples."""

from pathlib import Path

from mien.pipeline.analyzer import Analyzer
from mien.workflows.batch.job import BatchJob, Observer, Summary
from mien.workflows.samples import write_sample_clip, write_sample_photo

PHOTO, CLIP, TABLE = "mien-sample.jpg", "mien-sample.mp4", "mien-sample.csv"


def run_demo(analyzer: Analyzer, folder: Path, observer: Observer | None = None) -> Summary:
    """Write a photo and a clip to `folder`, then their table and marked-up copies."""
    job = BatchJob(analyzer, observer=observer or Observer())
    write_sample_photo(folder / PHOTO)
    write_sample_clip(folder / CLIP)
    return job.run([folder / PHOTO, folder / CLIP], folder / TABLE, render=folder)
