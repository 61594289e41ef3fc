"""What `hivebench plan` shows."""

from hivebench.engines import session_settings
from hivebench.experiment.model import Experiment
from hivebench.experiment.plan import plan
from hivebench.sweep.estimate import duration, total_seconds, trial_seconds


def as_objects(experiment: Experiment) -> list[dict[str, object]]:
    return [
        {
            "id": trial.id,
            "cluster": "default",
            "dataset": trial.dataset,
            "engine": trial.engine,
            "variant": trial.variant,
            "streams": 1,
            "stream": 1,
            "query": trial.query,
            "round": trial.round,
            "estimated_seconds": round(trial_seconds(experiment, trial), 1),
        }
        for trial in plan(experiment, session_settings)
    ]


def print_plan(experiment: Experiment) -> None:
    trials = plan(experiment, session_settings)
    width = max(len(name) for name in ["dataset", *experiment.datasets])
    rows = [(trial.round, trial.engine, trial.query, trial.dataset, trial.variant) for trial in trials]
    for number, engine, query, dataset, variant in [("round", "engine", "query", "dataset", "variant"), *rows]:
        print(f"{number:<6} {engine:<7} {query:<6} {dataset:<{width}}  {variant}")
    print(f"\n{experiment.name}: {len(trials)} executions, about {duration(total_seconds(experiment, trials))}.")
