"""Where shipped files and the cache are, and how things are named on disk."""

import hashlib
import json
from pathlib import Path
from urllib.parse import quote

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries these inside the package; a checkout has them at its top.
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]
RUNTIME_SOURCE = SHIPPED / "cluster"
WORKLOADS = SHIPPED / "workloads"
SCHEMA_FILE = WORKLOADS / "experiment.schema.json"
COMPOSE_FILE = SHIPPED / "docker-compose.yml"


def cache(kind: str) -> Path:
    folder = platformdirs.user_cache_path("hivebench") / kind
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def digest(*parts: object) -> str:
    """A short, stable name for whatever depends on exactly these values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def file_name(name: str) -> str:
    """A user's name for something as one path component, whatever it holds."""
    quoted = quote(name, safe="")
    return "%2E" + quoted[1:] if quoted.startswith(".") else quoted
