"""What `hivebench plan` shows."""

from hivebench.engines import session_settings
from hivebench.experiment.model import Experiment
from hivebench.experiment.plan import plan
from hivebench.sweep.estimate import cell_seconds, duration, total_seconds


def as_objects(experiment: Experiment) -> list[dict[str, object]]:
    return [
        {
            "id": trial.id,
            **trial.cell._asdict(),
            "streams": 1,
            "stream": 1,
            "round": trial.round,
            "estimated_seconds": None
            if experiment.clusters[trial.cell.cluster].attach
            else round(cell_seconds(experiment, trial.cell), 1),
        }
        for trial in plan(experiment, session_settings)
    ]


def print_plan(experiment: Experiment) -> None:
    trials = plan(experiment, session_settings)
    factors = [*(["cluster"] if len(experiment.clusters) > 1 else []), "engine", "query", "dataset", "variant"]
    rows = [["round", *factors]]
    rows += [[str(trial.round), *(getattr(trial.cell, factor) for factor in factors)] for trial in trials]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    is_unknown = any(cluster.attach for cluster in experiment.clusters.values())
    estimate = "" if is_unknown else f", about {duration(total_seconds(experiment, trials))}"
    print(f"\n{experiment.name}: {len(trials)} executions{estimate}.")
