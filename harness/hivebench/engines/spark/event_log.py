"""Spark jobs from the session's event log."""

import json
import re
from collections import Counter
from typing import Any

from hivebench.clients.hiveserver2 import Reply
from hivebench.cluster.cluster import Cluster
from hivebench.engines.history import History, query_ids
from hivebench.engines.spark.application import FollowsApplication
from hivebench.errors import ClusterError
from hivebench.results.jobs import EXECUTORS_RELEASED, Job, Task

LOCALITY = {"PROCESS_LOCAL": "node", "NODE_LOCAL": "node", "RACK_LOCAL": "rack", "ANY": "any"}
HIVES_ROWS = "HIVE_RECORDS_IN"
_FILE = "events.jsonl"


class SparkEventLog(FollowsApplication):
    folder = "/history/spark"

    def __init__(self, cluster: Cluster) -> None:
        super().__init__(cluster)
        # One log grows for the whole session: where the next query's events begin in it.
        self._read_up_to: dict[str, int] = {}

    def causes(self, failed: Reply, history: History) -> list[str]:
        # Spark tells Hive of a failed task without its exception.
        application = self.application_of(failed.log)
        if "UnknownReason" not in f"{failed.error} {failed.log}" or not application or not self.cluster.nodes:
            return []
        logs = f"logs/userlogs/{application}/*/stderr"
        found = self.cluster.nodes.run_on_workers(f"grep -h -A1 'Exception in task' {logs} </dev/null | tail -1")
        return list(dict.fromkeys(line.strip()[:600] for line in found if line.strip()))

    def history(self, log: str) -> History | None:
        if not (application := self.application_of(log)):
            return None
        path = next((path for path in self.hdfs.files(self.folder) if f"{application}_" in path), None)
        if path is None:
            return None
        offset = self._read_up_to.get(application, 0)
        try:
            unread = self.hdfs.read(path, offset)
        except ClusterError:
            # Spark renames the log as its session ends.
            return None
        unread = unread[: unread.rfind(b"\n") + 1]
        groups = {f"queryId = {query}" for query in query_ids(log)}
        lines, ended, size = _events_of(groups, unread.splitlines(keepends=True))
        if not ended or not ended >= job_numbers(log):
            return None
        self._read_up_to[application] = offset + size
        return {_FILE: b"".join(lines)}

    @staticmethod
    def jobs(history: History) -> list[Job]:
        events: dict[str, list[Any]] = {}
        for event in map(json.loads, history.get(_FILE, b"").splitlines()):
            events.setdefault(event["Event"].removeprefix("SparkListener"), []).append(event)
        ends = {event["Job ID"]: event["Completion Time"] for event in events.get("JobEnd", [])}
        jobs = [
            _job(start, ends[start["Job ID"]], events)
            for start in events.get("JobStart", [])
            if start["Job ID"] in ends
        ]
        released = sum(
            "explicit termination request" in each["Removed Reason"] for each in events.get("ExecutorRemoved", [])
        )
        if jobs and released:
            jobs[0].counters[EXECUTORS_RELEASED] = released
        return jobs


def job_numbers(log: str) -> set[int]:
    return {int(number) for number in re.findall(r"Spark job\[(\d+)\]", log)}


def _events_of(groups: set[str], lines: list[bytes]) -> tuple[list[bytes], set[int], int]:
    """The lines about these queries' jobs, which of those jobs have ended, and how many bytes that took."""
    jobs: set[int] = set()
    stages: set[int] = set()
    ended: set[int] = set()
    kept: list[bytes] = []
    count = size = read = 0
    for line in lines:
        event, read = json.loads(line), read + len(line)
        if event["Event"] in ("SparkListenerExecutorAdded", "SparkListenerExecutorRemoved"):
            kept.append(line)
        if event["Event"] == "SparkListenerJobStart" and event["Properties"].get("spark.jobGroup.id") in groups:
            jobs.add(event["Job ID"])
            stages.update(event["Stage IDs"])
        if event.get("Job ID") in jobs or event.get("Stage Info", event).get("Stage ID") in stages:
            kept.append(line)
            if event["Event"] == "SparkListenerJobEnd":
                ended.add(event["Job ID"])
            count, size = len(kept), read
    return kept[:count], ended, size


def _job(start: Any, end: int, events: dict[str, list[Any]]) -> Job:
    stages = {stage["Stage ID"]: stage for stage in start["Stage Infos"]}
    counters: Counter[str] = Counter()
    for completed in events.get("StageCompleted", []):
        for total in completed["Stage Info"]["Accumulables"] if completed["Stage Info"]["Stage ID"] in stages else []:
            if isinstance(total.get("Value"), int) and "Name" in total:
                counters[total["Name"].removeprefix("internal.metrics.")] += total["Value"]
    # A job does not wait for the loser of two attempts.
    attempts = {
        event["Task Info"]["Task ID"]: event | {"Task Info": event["Task Info"] | {"Killed": True, "Finish Time": end}}
        for event in events.get("TaskStart", [])
    } | {event["Task Info"]["Task ID"]: event for event in events.get("TaskEnd", [])}
    return Job(
        id=f"job_{start['Job ID']}",
        start=start["Submission Time"] / 1000,
        end=end / 1000,
        counters=counters,
        tasks=[_task(stages[event["Stage ID"]], event) for event in attempts.values() if event["Stage ID"] in stages],
    )


def _task(stage: Any, event: Any) -> Task:
    info = event["Task Info"]
    vertex = _vertex(stage, info["Index"])
    outcome = "killed" if info["Killed"] else "failed" if info["Failed"] else "succeeded"
    work = _work(event["Task Metrics"]) if outcome == "succeeded" else {}
    # For ORC and Parquet, Spark counts batches of rows, and Hive the rows. For text, Hive misses the last few.
    for counter in info.get("Accumulables", []) if work.get("bytes_in") else []:
        if counter.get("Name") == HIVES_ROWS:
            work["records_in"] = max(work["records_in"], int(counter["Update"]))
    return Task.model_validate(
        {
            "id": f"{stage['Stage ID']}_{info['Index']}_{info['Attempt']}",
            "stage": vertex,
            "kind": "map" if vertex.startswith("Map") else "reduce",
            "node": info["Host"],
            "start": info["Launch Time"] / 1000,
            "end": info["Finish Time"] / 1000,
            "outcome": outcome,
            # Spark calls a task that reads no block local wherever it runs.
            "locality": LOCALITY.get(info["Locality"]) if work.get("bytes_in") else None,
        }
        | work
    )


def _vertex(stage: Any, partition: int) -> str:
    """The part of Hive's plan that a task ran. Spark puts all the inputs of a join into one stage, as a union."""
    datasets = {rdd["RDD ID"]: rdd for rdd in stage["RDD Info"]}
    rdd = datasets[max(datasets)]
    while rdd["Name"].startswith("UnionRDD"):
        for parent in rdd["Parent IDs"]:
            rdd = datasets[parent]
            if partition < rdd["Number of Partitions"]:
                break
            partition -= rdd["Number of Partitions"]
    return str(rdd["Callsite"])


def _work(metrics: Any) -> dict[str, float]:
    received, sent, read = metrics["Shuffle Read Metrics"], metrics["Shuffle Write Metrics"], metrics["Input Metrics"]
    work = {
        "bytes_in": read["Bytes Read"],
        "records_in": read["Records Read"] + received["Total Records Read"],
        "shuffle_bytes": received["Remote Bytes Read"] + received["Local Bytes Read"],
        "spilled_bytes": metrics["Disk Bytes Spilled"],
        "cpu_seconds": (metrics["Executor CPU Time"] + metrics["Executor Deserialize CPU Time"]) / 1e9,
        "gc_seconds": metrics["JVM GC Time"] / 1000,
    }
    # Hive writes a last stage's files itself, unseen by Spark.
    if sent["Shuffle Bytes Written"]:
        work |= {"bytes_out": sent["Shuffle Bytes Written"], "records_out": sent["Shuffle Records Written"]}
    return work
