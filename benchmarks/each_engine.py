"""`run` on each runtime and engine, at two scales."""

from collections.abc import Iterator

from figure import Figure, growth
from trees import current

_COMMON = "rounds: 1\nwarmups: 1\ndatasets: {usual: {scale: 0.1}, tenfold: {scale: 1}}\n"
_RUNS = {
    "Hive 3": "queries: 14",
    "Hive 4": "queries: 14\nengines: [mr, tez, llap, spark-sql]\ncluster: {hive: 4}",
    "Pig": "workload: workloads/pig\ntables: tpch\nqueries: discounts\nengines: mr",
}


def engine_figures() -> Iterator[Figure]:
    for number, (name, experiment) in enumerate(_RUNS.items()):
        run = current().run(f"engines-{number}", _COMMON + experiment)
        loading = [run.datasets["default", each].seconds for each in ("usual", "tenfold")]
        yield Figure(f"{name}: cluster start", f"{run.starts[0].seconds:.1f} s", "")
        yield growth(f"{name}: loading scale 0.1", *loading)
        for warmup in run.warmups:
            yield Figure(f"{name}: a warm session of {warmup.engine}", f"{warmup.seconds:.1f} s", "")
        for engine, title in run.experiment.titles.items():
            seconds = {each.dataset: each.seconds for each in run.executions if each.engine == engine}
            yield growth(f"{name}: a query on {title} at scale 0.1", seconds["usual"], seconds["tenfold"])
