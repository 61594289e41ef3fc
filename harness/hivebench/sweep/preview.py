"""What `hivebench plan` shows."""

from hivebench.engines import session_settings
from hivebench.experiment.model import Experiment
from hivebench.experiment.plan import Trial, plan
from hivebench.sweep.estimate import cell_seconds, duration, total_seconds


def as_objects(experiment: Experiment) -> list[dict[str, object]]:
    return _objects(experiment, plan(experiment, session_settings))


def _objects(experiment: Experiment, trials: list[Trial]) -> list[dict[str, object]]:
    return [
        {
            "id": planned.id,
            **planned.cell._asdict(),
            "stream": planned.stream,
            "round": trial.round,
            "estimated_seconds": None
            if experiment.clusters[planned.cell.cluster].attach
            else round(cell_seconds(experiment, planned.cell), 1),
        }
        for trial in trials
        for planned in trial.executions
    ]


def print_plan(experiment: Experiment) -> None:
    trials = plan(experiment, session_settings)
    columns = ["round", *["cluster"] * (len(experiment.clusters) > 1), "engine", "query", "dataset", "variant"]
    columns += ["streams", "stream"] * (max(experiment.streams) > 1)
    rows = [columns, *([str(each[column]) for column in columns] for each in _objects(experiment, trials))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    is_unknown = any(cluster.attach for cluster in experiment.clusters.values())
    estimate = "" if is_unknown else f", about {duration(total_seconds(experiment, trials))}"
    print(f"\n{experiment.name}: {experiment.executions} executions{estimate}.")
