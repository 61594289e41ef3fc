"""Two MapReduce jobs are alike if each side has the same kinds of operator, and their inputs are of one magnitude."""

import math
import re
from collections.abc import Iterator

from hivebench.engines.mapreduce import stage_of
from hivebench.results.records import Job

# Nearly every job has these, and they hold no more than a row at a time.
_PASSING = {"Select", "Filter", "File Output"}
# Jobs with less input than this do little but start.
_SMALLEST_POWER = 5


def signatures(plan: str, jobs: list[Job]) -> Iterator[tuple[Job, str]]:
    """For the jobs that ran. Those of a script with several statements have none, as each has its own Stage-1."""
    stages = re.findall(r"(?ms)^  Stage: (Stage-\d+)\n(.*?)(?=^  Stage: |\Z)", plan)
    trees = dict(stages) if len(dict(stages)) == len(stages) else {}
    for job in jobs:
        if tree := trees.get(stage_of(job)):
            mapping, _, reducing = tree.partition("Reduce Operator Tree:")
            read = sum(task.bytes_in or 0 for task in job.tasks if task.kind == "map")
            power = max(_SMALLEST_POWER, int(math.log10(max(1, read))))
            yield job, f"map: {_operators(mapping)}; reduce: {_operators(reducing)}; input: 1e{power}"


def _operators(tree: str) -> str:
    kinds = set(re.findall(r"(?m)^ +([A-Z][A-Za-z ]*?)(?: Operator|(?<=Limit))$", tree)) - _PASSING
    return ", ".join(sorted(kinds)).lower() or "none"
