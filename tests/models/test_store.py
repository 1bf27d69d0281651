import os
import subprocess
import sys
import zipfile

import pytest

from mien.core.errors import ModelError
from mien.models.catalog import DETECTOR, MESH, MODELS
from mien.models.store import ModelStore
from mien.workflows.samples import write_sample_photo


@pytest.fixture
def wheel(store, tmp_path):
    """A small stand-in for the maker's wheel, with the real model files in it."""
    (tmp_path / "index").mkdir()
    path = tmp_path / "index" / "mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for model in MODELS:
            archive.write(store.folder / model.file_name, model.path)
        info = "mediapipe-0.10.21.dist-info"
        archive.writestr(
            f"{info}/METADATA", "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n"
        )
        archive.writestr(
            f"{info}/WHEEL", "Wheel-Version: 1.0\nTag: cp311-cp311-manylinux_2_28_x86_64\n"
        )
    return path


@pytest.fixture
def empty(wheel, tmp_path, monkeypatch):
    """An empty store, with the stand-in's folder as the only package index."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(wheel.parent))
    monkeypatch.setenv("MIEN_MODELS", str(tmp_path / "models"))
    return ModelStore()


def test_processes_that_start_together_download_once(empty, tmp_path):
    write_sample_photo(tmp_path / "a.jpg")
    line = [sys.executable, "-c", "import mien; assert len(mien.analyze_image('a.jpg')) == 2"]
    runs = [
        subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE, text=True) for _ in range(3)
    ]
    assert sum(run.communicate()[1].count("Fetching") for run in runs) == 1
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert [empty.state(model) for model in MODELS] == ["ready", "ready"]


def test_a_failed_download_says_how_to_do_without(empty, wheel, command):
    wheel.unlink()
    result = command("models", "pull")
    assert result.returncode == 1
    assert "could not be downloaded" in result.stderr
    assert "mien models add FILE" in result.stderr


def test_a_damaged_model_is_named_and_pull_mends_it(empty, wheel, command):
    empty.add(wheel)
    for path in empty.folder.glob("*.onnx"):
        path.unlink()
    (empty.folder / MESH.file_name).write_bytes(b"damaged")
    with pytest.raises(ModelError, match=f"{MESH.file_name} is damaged"):
        empty.load(MESH, "mesh_outline")
    assert command("models", "verify").returncode == 1
    assert command("models", "pull").returncode == 0
    assert command("models", "verify").returncode == 0


def test_a_damaged_conversion_is_made_again_with_no_download(empty, wheel):
    empty.add(wheel)
    wheel.unlink()
    whole = empty.load(DETECTOR, "detector")
    next(empty.folder.glob("detector*.onnx")).write_bytes(whole[:1000])
    assert empty.load(DETECTOR, "detector") == whole


def test_add_knows_a_file_by_its_hash(empty, store, tmp_path, command):
    content = (store.folder / MESH.file_name).read_bytes()
    (tmp_path / "changed").write_bytes(content[:-1] + b"?")
    assert "no SHA-256 matches" in command("models", "add", "changed").stderr
    (tmp_path / "renamed").write_bytes(content)
    assert command("models", "add", "renamed").returncode == 0
    assert [empty.state(model) for model in (DETECTOR, MESH)] == ["missing", "ready"]


def test_importing_loads_nothing_and_turns_telemetry_off(empty):
    script = (
        "import mien, os, sys\n"
        "assert not {'onnxruntime', 'av', 'pandas', 'pyarrow', 'torch'} & set(sys.modules)\n"
        "assert os.environ['ORT_DISABLE_TELEMETRY'] == '1'"
    )
    clean = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    subprocess.run([sys.executable, "-c", script], check=True, env=clean)
    assert not empty.folder.exists()
