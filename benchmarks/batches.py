"""The queries of `shared-scan`, apart and merged."""

from collections.abc import Iterator

from figure import Figure
from trees import current

_EXPERIMENT = """
queries: [1, 6, 12, 14, 15, 19]
engines: [mr, tez]
variants: {apart: {batch: apart}, merged: {batch: merged}}
cluster: {workers: 3, disk: 8 MB/s}
rounds: 1
"""


def batch_figures() -> Iterator[Figure]:
    run = current().run("batches", _EXPERIMENT)
    for engine, title in run.experiment.titles.items():
        seconds, said = {}, []
        for variant in run.experiment.variants:
            own = [each for each in run.executions if (each.engine, each.variant) == (engine, variant)]
            seconds[variant] = sum(each.seconds for each in own)
            parts = ", ".join(f"{each.query} {each.seconds:.1f}" for each in own)
            said.append(
                f"{variant} {seconds[variant]:.1f} s in {sum(len(each.jobs or []) for each in own)} jobs ({parts})"
            )
        ratio = seconds["apart"] / seconds["merged"]
        yield Figure(f"a batch on {title}, apart over merged", f"{ratio:.2f}×", "; ".join(said), "2×")
