"""Finds out which engines an attached cluster has. Hive accepts the name of an engine that is not installed."""

import contextlib
import logging

from hivebench.cluster.attached import Attached
from hivebench.engines import ENGINES
from hivebench.engines.session import ANY_JOB, Session, Target
from hivebench.errors import ClusterError, InputError
from hivebench.experiment.fields import EngineName
from hivebench.experiment.model import Experiment
from hivebench.experiment.script import Script

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 600


def with_available_engines(experiment: Experiment) -> Experiment:
    """An engine that the experiment names has to be there. If it names none, it gets those that are."""
    are_named = "engines" in experiment.model_fields_set
    for cluster in (Attached(spec.attach) for spec in experiment.clusters.values() if spec.attach):
        cluster.start_record()
        used = dict.fromkeys(cell.engine for cell in experiment.cells())
        failures = {
            engine: why for engine in experiment.engines if engine in used and (why := _failure(cluster, engine))
        }
        reasons = [
            f"{cluster.attach.address} cannot run {ENGINES[name].title}: {why}" for name, why in failures.items()
        ]
        if failures.keys() == used.keys():
            raise ClusterError("\n".join(reasons))
        if failures and are_named:
            raise InputError("\n".join([*reasons, f"Remove {' and '.join(failures)} from `engines`."]))
        for reason in reasons:
            log.warning("%s\nIt is left out.", reason)
        if failures:
            left = [engine for engine in experiment.engines if engine not in failures]
            experiment = experiment.model_copy(update={"engines": left})
    return experiment


def _failure(cluster: Attached, engine: EngineName) -> str | None:
    log.info("Trying %s.", ENGINES[engine].title)
    with contextlib.closing(cluster.connect()) as hive:
        if error := hive.execute(f"SET hive.execution.engine={engine}").error:
            return error
    try:
        with Session(cluster, engine, {}) as session:
            session.run_script(Script(ANY_JOB), Target(cluster.attach.address.database or "default"), _PATIENCE_SECONDS)
    except ClusterError as error:
        return str(error).removeprefix(f"{ENGINES[engine].title} could not run a job:\n")
    return None
