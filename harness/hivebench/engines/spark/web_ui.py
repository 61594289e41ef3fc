"""Spark jobs from the running application's REST interface, through the ResourceManager's proxy."""

import itertools
import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

from hivebench.engines.history import History, ServedHistory
from hivebench.engines.spark.application import FollowsApplication
from hivebench.engines.spark.event_log import HIVES_ROWS, LOCALITY, job_numbers
from hivebench.results.jobs import Job, Task

_PAGE = 1000
_KEPT = {
    *("index", "attempt", "host", "launchTime", "duration", "status", "taskLocality"),
    *("taskMetrics", "accumulatorUpdates"),
}
_OUTCOME = {"SUCCESS": "succeeded", "FAILED": "failed", "KILLED": "killed"}


class SparkWebUi(ServedHistory, FollowsApplication):
    node = "resourcemanager"

    def fetch(self, log: str) -> History | None:
        if not (application := self.application_of(log)):
            return None
        path, found = f"/proxy/{application}/api/v1/applications/{application}", {}
        for number in sorted(job_numbers(log)):
            served = self.get(f"{path}/jobs/{number}")
            if "completionTime" not in served:
                return None
            served["stages"] = [each for stage in served["stageIds"] for each in attempts_of(self.get, path, stage)]
            found[f"job_{number}.json"] = json.dumps(served).encode()
        return found

    @staticmethod
    def jobs(history: History) -> list[Job]:
        return sorted((job_of(json.loads(file)) for file in history.values()), key=lambda job: job.start)


def attempts_of(get: Callable[[str], Any], application: str, stage: int) -> list[Any]:
    """A stage's attempts, with their tasks page by page: the driver would hold a large stage's all at once."""
    attempts = get(f"{application}/stages/{stage}?details=false")
    for attempt in (each for each in attempts if each["status"] not in ("SKIPPED", "PENDING")):
        attempt["tasks"], path = {}, f"{application}/stages/{stage}/{attempt['attemptId']}/taskList"
        for offset in itertools.count(0, _PAGE):
            page = get(f"{path}?offset={offset}&length={_PAGE}")
            attempt["tasks"] |= {task["taskId"]: {key: task[key] for key in _KEPT & task.keys()} for task in page}
            if len(page) < _PAGE:
                break
    return list(attempts)


def job_of(found: Any) -> Job:
    return Job(
        id=f"job_{found['jobId']}",
        start=_time(found["submissionTime"]),
        end=_time(found["completionTime"]),
        counters={name: value for name, value in found.items() if name.startswith("num")},
        tasks=[
            _task(stage, task)
            for stage in found["stages"]
            for task in (stage.get("tasks") or {}).values()
            if task["status"] in _OUTCOME
        ],
    )


def _task(stage: Any, task: Any) -> Task:
    done = _work(task["taskMetrics"]) if task["status"] == "SUCCESS" and "taskMetrics" in task else {}
    for counter in task.get("accumulatorUpdates", []) if done.get("bytes_in") else []:
        if counter["name"] == HIVES_ROWS:
            done["records_in"] = max(done["records_in"], int(counter["update"]))
    return Task.model_validate(
        {
            "id": f"{stage['stageId']}_{task['index']}_{task['attempt']}",
            "stage": stage["name"],
            "kind": "map" if done.get("bytes_in") or stage["name"].startswith("Map") else "reduce",
            "node": task["host"],
            "start": _time(task["launchTime"]),
            "end": _time(task["launchTime"]) + task.get("duration", 0) / 1000,
            "outcome": _OUTCOME[task["status"]],
            "locality": LOCALITY.get(task["taskLocality"]) if done.get("bytes_in") else None,
        }
        | done
    )


def _work(metrics: Any) -> dict[str, float]:
    received, sent, read = metrics["shuffleReadMetrics"], metrics["shuffleWriteMetrics"], metrics["inputMetrics"]
    return {
        "bytes_in": read["bytesRead"],
        "records_in": read["recordsRead"] + received["recordsRead"],
        "shuffle_bytes": received["remoteBytesRead"] + received["localBytesRead"],
        "spilled_bytes": metrics["diskBytesSpilled"],
        "cpu_seconds": (metrics["executorCpuTime"] + metrics["executorDeserializeCpuTime"]) / 1e9,
        "gc_seconds": metrics["jvmGcTime"] / 1000,
    } | ({"bytes_out": sent["bytesWritten"], "records_out": sent["recordsWritten"]} if sent["bytesWritten"] else {})


def _time(text: str) -> float:
    return datetime.fromisoformat(text.replace("GMT", "Z")).timestamp()
