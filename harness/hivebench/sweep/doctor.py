"""`hivebench doctor`: the checks that a run makes before its long work, all of them and aloud."""

from collections.abc import Callable, Iterator

from hivebench.cluster import manager, preflight
from hivebench.engines.discovery import with_available_engines
from hivebench.errors import ClusterError, HivebenchError
from hivebench.experiment.model import Experiment
from hivebench.results.records import Shape
from hivebench.sweep.estimate import cached_bytes, stored_bytes

Check = tuple[str, Callable[[], str]]


def examine(experiment: Experiment, backend: str | None) -> None:
    shapes: dict[str, Shape] = {}

    def platform() -> str:
        shapes.update(manager.shapes_for(experiment.clusters, backend))
        return "; ".join(dict.fromkeys(shape.backend for shape in shapes.values()))

    with manager.exclusive("doctor"):
        failed = not _passes("back end", platform)
        for name, check in _checks(experiment, shapes):
            # The last is the long one.
            if not (failed and name == "runtime"):
                failed |= not _passes(name, check)
    if failed:
        raise ClusterError("A run would fail here, for the reasons above.")


def _checks(experiment: Experiment, shapes: dict[str, Shape]) -> Iterator[Check]:
    yield "cache", lambda: preflight.require_cache_space(cached_bytes(experiment))
    if any(shape.attach for shape in shapes.values()):
        yield "attached", lambda: f"it runs {', '.join(with_available_engines(experiment).engines)}"
    for name, shape in shapes.items():
        if not shape.attach:
            yield from _own_cluster(shape, stored_bytes(experiment, name))


def _own_cluster(shape: Shape, data_bytes: float) -> Iterator[Check]:
    backend = manager.backend_for_a_run(shape)

    def runtime() -> str:
        backend.prepare()
        return "downloaded and built"

    yield "memory", lambda: preflight.require_memory(backend)
    yield "disk", lambda: preflight.require_disk(backend, data_bytes)
    yield "ports", backend.require_ports
    yield "runtime", runtime


def _passes(name: str, check: Callable[[], str]) -> bool:
    try:
        print(f"ok      {name}: {check()}", flush=True)
    except HivebenchError as error:
        print(f"FAILED  {name}: {error}", flush=True)
        return False
    return True
