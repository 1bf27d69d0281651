"""Batches in several processes, and on a real Dask cluster on loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pandas as pd
import psutil
import pytest

from mien.media.photo import write_photo
from mien.workflows.batch.job import BatchJob, Observer
from mien.workflows.batch.local import usual_workers
from mien.workflows.batch.task import Task, bundled
from mien.workflows.samples import portrait
from tests.scenes import scene, write_clip

MIEN = sys.executable, "-m", "mien"


@pytest.fixture(scope="module")
def study(tmp_path_factory, clip):
    """Photos, clips of one and two people, a cut-off clip and a file that is no picture."""
    folder = tmp_path_factory.mktemp("study") / "in"
    for name in ("collins", "hopper"):
        write_photo(folder / f"{name}.png", portrait(name))
    pair = [scene(("hopper", 150 + 3 * n, 180, 240), ("collins", 470, 180, 260)) for n in range(40)]
    write_clip(folder / "pair.mkv", pair)
    (folder / "cut.mkv").write_bytes((folder / "pair.mkv").read_bytes()[:-60_000])
    shutil.copy(clip, folder / "one.mp4")
    (folder / "bad.jpg").write_text("not a picture")
    return folder


def results(folder, name):
    return [(folder / f"{name}{end}").read_text() for end in (".csv", ".csv.meta.json", "-e.csv")]


def analyze(study, name, *options):
    outputs = "-o", f"{name}.csv", "--events", f"{name}-e.csv"
    line = [*MIEN, "analyze", "in", *outputs, *options]
    return subprocess.Popen(line, cwd=study.parent, stderr=subprocess.PIPE, text=True)


@pytest.fixture(scope="module")
def alone(study):
    assert len(analyze(study, "alone", "--workers", "1").communicate()[1].splitlines()) == 2
    return results(study.parent, "alone")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def reader_among(processes):
    """One that is in the middle of a whole clip."""
    for process in processes:
        try:
            if any(file.path.endswith(("pair.mkv", "one.mp4")) for file in process.open_files()):
                return process
        except psutil.Error:
            pass
    return None


def test_two_workers_give_the_same_though_one_is_killed(study, alone):
    run = analyze(study, "two", "--workers", "2")
    wait_until(lambda: reader_among(psutil.Process(run.pid).children())).kill()
    errors = run.communicate()[1]
    assert (run.returncode, len(errors.splitlines())) == (1, 2)
    assert results(study.parent, "two") == alone
    assert not (study.parent / "two.csv.parts").exists()


@pytest.mark.full
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_leaves_no_worker_and_goes_on(study, alone, stop):
    name = f"stopped{stop}"
    run = analyze(study, name, "--workers", "2")
    parts = study.parent / f"{name}.csv.parts"
    wait_until(lambda: [part for part in parts.glob("*.arrows") if "unfinished" not in part.name])
    workers = psutil.Process(run.pid).children()
    run.send_signal(stop)
    assert "Traceback" not in run.communicate()[1]  # It returns when all have closed the pipe.
    wait_until(lambda: not reader_among(workers))
    assert not (study.parent / f"{name}.csv").exists()
    analyze(study, name, "--workers", "2").communicate()
    assert results(study.parent, name) == alone


@pytest.mark.full
def test_a_file_that_kills_each_worker_is_reported(tmp_path, study, analyzer):
    class Killer(Observer):
        def advanced(self, source, share):
            for child in psutil.Process().children():
                if any(file.path.endswith("long.mp4") for file in child.open_files()):
                    child.kill()

    long = write_clip(tmp_path / "long.mp4", [portrait("collins")] * 600)
    job = BatchJob(analyzer, observer=Killer(), workers=2)
    summary = job.run([long, study / "hopper.png"], tmp_path / "t.csv")
    assert [one.cause[:11] for one in summary.problems] == ["each worker"]
    assert len(pd.read_csv(tmp_path / "t.csv")) == 1


@contextmanager
def cluster(folder):
    """Its workers run in another folder than the command does."""
    dask, quiet = [sys.executable, "-m", "dask"], {"stderr": subprocess.DEVNULL, "cwd": folder}
    shared = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    shared += "--scheduler-file", "scheduler.json"
    with ExitStack() as stack:

        def start(*words):
            process = stack.enter_context(subprocess.Popen([*dask, *words, *shared], **quiet))
            stack.callback(process.kill)
            return psutil.Process(process.pid)

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        file = folder / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], workers


@pytest.mark.full
def test_a_cluster_gives_the_same_though_a_worker_is_killed(tmp_path, study, alone):
    with cluster(tmp_path) as (address, workers):
        run = analyze(study, "dask", "--scheduler", address)
        wait_until(lambda: reader_among(workers)).kill()
        errors = run.communicate()[1]
    assert (run.returncode, len(errors.splitlines())) == (1, 2), errors
    assert results(study.parent, "dask") == alone


def test_a_full_disk_stops_the_run_and_the_next_goes_on(tmp_path, study, command):
    resource = pytest.importorskip("resource")

    def with_little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    line = "analyze", study / "hopper.png", study / "one.mp4", "-o", "t.csv"
    failed = command(*line, preexec_fn=with_little_room)
    assert (failed.returncode, "cannot be written" in failed.stderr) == (1, True)
    assert os.listdir(tmp_path) == ["t.csv.parts"]  # noqa: PTH208
    assert "51 rows from 2 files (1 from an earlier run)" in command(*line).stdout


def tasks(*seconds):
    return [Task(str(place), "", Path(), None, one) for place, one in enumerate(seconds)]


def test_workers_are_started_only_where_they_help():
    assert usual_workers([]) == usual_workers(tasks(*[0.01] * 20)) == 1
    assert usual_workers(tasks(600, 0.01, 5)) == 1
    assert 1 <= usual_workers(tasks(*[60] * 500)) <= os.cpu_count()


def test_long_tasks_go_first_and_short_ones_together():
    bundles = bundled(tasks(0.1, 30, 0.1, 0.1, 0.1, 60))
    assert [[task.source for task in bundle] for bundle in bundles] == [
        ["5"],
        ["1"],
        ["0", "2", "3"],
        ["4"],
    ]
