import os
import subprocess
import sys
import venv
from pathlib import Path

import pytest


@pytest.mark.full
def test_the_wheel_runs_the_demo_from_an_empty_store_in_any_folder(tmp_path):
    repository = Path(__file__).parent.parent
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, repository], check=True)
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / "bin"
    subprocess.run([programs / "pip", "install", "--quiet", *tmp_path.glob("*.whl")], check=True)
    settings = os.environ | {"MIEN_MODELS": str(tmp_path / "models")}
    subprocess.run([programs / "mien", "demo"], cwd=tmp_path, env=settings, check=True)
    assert len((tmp_path / "mien-demo" / "mien-sample.csv").read_text().splitlines()) > 200
    assert not list((tmp_path / "env").glob("lib/*/site-packages/torch"))
