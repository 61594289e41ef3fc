"""MapReduce jobs from the job history server's REST interface."""

import json
from typing import Any

from hivebench.cluster.hadoop import Web
from hivebench.engines.engine import History
from hivebench.engines.mapreduce import job_ids, stage_name, work
from hivebench.results.records import Job, Task

NODE = "historyserver"


def history(web: Web, log: str) -> History:
    return {
        f"{name}.json": json.dumps(_fetch(web, f"/ws/v1/history/mapreduce/jobs/{name}")).encode()
        for name in job_ids(log)
    }


def job(file: bytes) -> Job:
    found = json.loads(file)
    stage = stage_name(found["name"], found["id"])
    return Job(
        id=found["id"],
        start=found["submitTime"] / 1000,
        end=found["finishTime"] / 1000,
        counters=_counters(found["counters"].get("counterGroup"), "totalCounterValue"),
        tasks=[_task(stage, attempt) for attempt in found["attempts"] if attempt["startTime"] > 0],
    )


def _fetch(web: Web, path: str) -> Any:
    found = web.json(NODE, path)["job"] | {
        "counters": web.json(NODE, f"{path}/counters")["jobCounters"],
        "attempts": [],
    }
    for task in (web.json(NODE, f"{path}/tasks")["tasks"] or {}).get("task", []):
        attempts = f"{path}/tasks/{task['id']}/attempts"
        for attempt in (web.json(NODE, attempts)["taskAttempts"] or {}).get("taskAttempt", []):
            if attempt["state"] == "SUCCEEDED":
                attempt |= web.json(NODE, f"{attempts}/{attempt['id']}/counters")["jobTaskAttemptCounters"]
            found["attempts"].append(attempt)
    return found


def _task(stage: str, attempt: Any) -> Task:
    phase = attempt["type"].lower()
    counters = _counters(attempt.get("taskAttemptCounterGroup"), "value")
    return Task.model_validate(
        {
            "id": attempt["id"].split("_", 3)[3],
            "stage": f"{stage} {phase}",
            "kind": phase,
            "node": attempt.get("nodeHttpAddress", "").rpartition(":")[0] or None,
            "start": attempt["startTime"] / 1000,
            "end": attempt["finishTime"] / 1000,
            "outcome": attempt["state"].lower(),
        }
        | (work(phase, counters) if counters else {})
    )


def _counters(groups: Any, value: str) -> dict[str, int]:
    return {counter["name"]: counter[value] for group in groups or [] for counter in group.get("counter", [])}
