import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from hivebench.results.folder import RunFolder

ROOT = Path(__file__).parents[1]
RECORDED = ROOT / "tests/recorded"
SAMPLE = ROOT / "results/sample"
COMMAND = [sys.executable, "-m", "hivebench"]


def hivebench(*arguments, cwd=None):
    environment = os.environ | {"COLUMNS": "200"}
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, cwd=cwd, env=environment)


def experiment_file(folder, text, name="test.yaml"):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path


def stored(path, records):
    path.mkdir(parents=True)
    (path / "record.jsonl").write_text("".join(record.model_dump_json() + "\n" for record in records), encoding="utf-8")
    return RunFolder(path)


@pytest.fixture
def from_wheel(tmp_path_factory, monkeypatch):
    """Makes every Python that the test starts import hivebench from a newly built wheel, and gives its folder."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "uv", "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return folder / "hivebench"


@pytest.fixture(scope="session")
def repeated():
    """A real run of three rounds, in which `uniform` and `twin` are the same data: see recorded/README.md."""
    return RunFolder(RECORDED / "repeated").read()


@pytest.fixture(scope="session")
def sample():
    return RunFolder(SAMPLE).read()
