"""Tries settings before the sweep. Hive refuses a misspelt hive.* key, but takes any other, and any word for false."""

import difflib
from collections.abc import Mapping
from importlib import resources

from hivebench.cluster.hive import Hive
from hivebench.errors import InputError
from hivebench.experiment.model import Settings

# A name that is this like a known one is taken for a slip. Others may be a library's or a user's own.
_LIKENESS = 0.9


def require_settings(hive: Hive, variants: Mapping[str, Settings], scripts: Mapping[str, Settings]) -> None:
    """A script may keep a stale name that beeline lets pass. A variant with one would measure nothing."""
    if not any([*variants.values(), *scripts.values()]):
        return
    current = {key: value for (line,) in hive.execute("SET -v").rows for key, _, value in [line.partition("=")]}
    known = {*current, *resources.files("hivebench.engines").joinpath("settings.txt").read_text().split()}
    for who, settings in {**{f"Variant {name}": each for name, each in variants.items()}, **scripts}.items():
        for key, value in settings.items():
            refusal = hive.execute(f"SET {key}={value}").error
            fault = refusal and f"Hive refuses it. {refusal.removeprefix('Error while processing statement: ')}"
            if key not in known and (nearest := nearest_name(key, known, 0.6 if refusal else _LIKENESS)):
                fault = f"there is no such setting; did you mean {nearest}?" if refusal or who not in scripts else None
            elif (
                current.get(key) in ("true", "false") and value.lower() not in ("true", "false") and who not in scripts
            ):
                fault = fault or "it takes true or false, and would ignore this"
            if fault:
                raise InputError(f"{who}: {key}={value}: {fault}")


def nearest_name(key: str, known: set[str], likeness: float) -> str | None:
    by_lower_case = {name.lower(): name for name in known}
    found = difflib.get_close_matches(key.lower(), by_lower_case, n=1, cutoff=likeness)
    # Some names go on with a part of the user's choosing.
    is_extended = bool(found) and key.startswith(by_lower_case[found[0]] + ".")
    return by_lower_case[found[0]] if found and not is_extended else None
