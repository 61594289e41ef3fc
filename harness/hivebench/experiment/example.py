"""What `hivebench init` writes."""

import shutil
from pathlib import Path

from hivebench.errors import InputError
from hivebench.paths import SCHEMA_FILE, WORKLOADS


def write_example(folder: Path) -> Path:
    """Returns its experiment file."""
    example = WORKLOADS / "example"
    if taken := [each.name for each in [*example.iterdir(), SCHEMA_FILE] if (folder / each.name).exists()]:
        raise InputError(f"{folder} already has {min(taken)}: choose another folder")
    # Without the permissions of an installation, which may be read-only.
    for file in filter(Path.is_file, example.rglob("*")):
        (copy := folder / file.relative_to(example)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    shutil.copyfile(SCHEMA_FILE, folder / SCHEMA_FILE.name)
    return folder / "experiment.yaml"
