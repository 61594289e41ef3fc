"""Measure: run a query on an engine and say what its tasks did. Engines differ only here."""

from hivebench.engines.engine import Engine
from hivebench.engines.mapreduce import MapReduce
from hivebench.engines.spark import Spark
from hivebench.engines.tez import Tez
from hivebench.experiment.fields import EngineName, Settings

ENGINES: dict[str, type[Engine]] = {engine.name: engine for engine in (MapReduce, Tez, Spark)}


def read_by(engine: str, settings: Settings) -> Settings:
    others = tuple(prefix for name, each in ENGINES.items() if name != engine for prefix in each.own_keys)
    return {key: value for key, value in settings.items() if not key.startswith(others)}


def session_settings(engine: EngineName, settings: Settings) -> Settings:
    return {key: value for key, value in settings.items() if key.startswith(ENGINES[engine].session_keys)}
