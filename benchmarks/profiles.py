"""Query times under one profile, and the figures that compare the two."""

from collections.abc import Iterator
from statistics import geometric_mean, median

from figure import Figure

from hivebench.cluster.managed import Managed
from hivebench.data import loader
from hivebench.data.files import DatasetFiles
from hivebench.engines import ENGINES
from hivebench.engines.session import Session
from hivebench.engines.target import Target
from hivebench.engines.timing import Work, measure, warm_up
from hivebench.experiment.model import ExperimentSpec
from hivebench.experiment.resolve import resolve
from hivebench.experiment.workload import script_for, warmup_for
from hivebench.sql.script import HiveScript, Script

SMALL, LARGE = ["q6", "q12", "q14"], ["q6", "q14"]
# What is timed, in order, on each engine at each scale.
RUNS: dict[str, dict[float, list[str]]] = {
    "mr": {0.1: SMALL},
    "tez": {0.1: SMALL * 3, 1.0: LARGE * 2},
    "spark": {0.1: SMALL * 3, 1.0: LARGE * 2},
}

Medians = dict[tuple[str, float], dict[str, float]]


def tpch_script(query: str, scale: float) -> HiveScript:
    script = script_for(resolve(ExperimentSpec(scale=scale)), query, "uniform")
    assert isinstance(script, HiveScript)
    return script


def targets(cluster: Managed) -> dict[float, Target]:
    layouts = {
        scale: loader.Layout(
            cluster, DatasetFiles(resolve(ExperimentSpec(name="perf", scale=scale)), "uniform", cluster.shape)
        )
        for scale in (0.1, 1.0)
    }
    loader.load(cluster, list(layouts.values()), ENGINES["tez"])
    return {scale: layout.target for scale, layout in layouts.items()}


def time_queries(cluster: Managed) -> Medians:
    loaded, medians = targets(cluster), Medians()
    for engine, by_scale in RUNS.items():
        with ENGINES[engine].open(cluster, {}) as session:
            warmup = warmup_for(resolve(ExperimentSpec()), "uniform") if session.engine.keeps_containers else None
            warm_up(session, [Work(warmup or tpch_script("q6", 0.1), loaded[0.1])])
            for scale, queries in by_scale.items():
                times: dict[str, list[float]] = {}
                for query in queries:
                    times.setdefault(query, []).append(_seconds(session, tpch_script(query, scale), loaded[scale]))
                medians[engine, scale] = {query: median(seconds) for query, seconds in times.items()}
    return medians


def profile_figures(default: Medians, stock: Medians) -> Iterator[Figure]:
    for (engine, scale), ours in default.items():
        theirs = stock[engine, scale]
        ratio = geometric_mean(ours[query] / theirs[query] for query in ours)
        name = f"{ENGINES[engine].title} at scale {scale:g}"
        basis = "; ".join(f"{query} {ours[query]:.1f} s, stock {theirs[query]:.1f} s" for query in ours)
        if ENGINES[engine].keeps_containers:
            yield Figure(f"{name}, default over stock", f"{ratio:.2f}×", basis, "at most 1.0×")
        else:
            yield Figure(f"{name}, stock over default", f"{1 / ratio:.2f}×", basis, "5×")


def _seconds(session: Session, script: Script, target: Target) -> float:
    statement = measure(session, Work(script, target)).last
    if statement.error:
        raise SystemExit(statement.error)
    return statement.seconds
