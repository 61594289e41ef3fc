"""Hive on Tez, read from the events that hivebench.DagHistory writes for each DAG."""

import json
import re
from collections import Counter
from typing import Any

from hivebench.engines.engine import Cost, Engine, History, Splits, query_ids
from hivebench.experiment.fields import Settings
from hivebench.results.records import Job, Task


class Tez(Engine):
    name = "tez"
    title = "Tez"
    session_keys = (
        "tez.am.",
        "tez.session.",
        "tez.queue.",
        "tez.task.launch.",
        "hive.tez.container.",
        "hive.tez.java.",
    )
    own_keys = ("tez.", "hive.tez.")
    # Tez's own defaults: an idle container goes back to YARN.
    sharing = {
        "tez.am.container.idle.release-timeout-min.millis": "5000",
        "tez.am.container.idle.release-timeout-max.millis": "10000",
    }
    polling_seconds = {"default": 0.1, "stock": 0.25}
    cost = Cost(warm_up=30, per_table=0.45, per_megabyte=0.018, stock_factor=1.2)

    @staticmethod
    def split_settings(splits: Splits) -> Settings:
        """A task for each block. Tez groups blocks node by node, so any grouping would make the
        number of tasks depend on the placement."""
        # Far below, as Tez sizes an ORC split by the columns that the query reads.
        below_a_block = str(splits.block_size // 1024)
        return {
            "mapreduce.input.fileinputformat.split.minsize": str(splits.block_size),
            "tez.grouping.min-size": below_a_block,
            "tez.grouping.max-size": below_a_block,
        }

    @staticmethod
    def launched(log: str) -> int:
        return log.count(": Dag name: ")

    @staticmethod
    def totals(log: str) -> dict[str, float]:
        """From what hive.tez.exec.print.summary adds to the log."""
        counters: Counter[str] = Counter()
        group = ""
        for indent, name, value in re.findall(r"^INFO +: ( *)([\w. ]+): ?(\d*)$", log, re.MULTILINE):
            group = group if indent else name
            if indent and value and not group.startswith("TaskCounter_"):
                counters[name] += int(value)
        if not counters:
            return {}
        return {
            "engine_seconds": sum(map(float, re.findall(r"DAG finished successfully in ([\d.]+) seconds", log))),
            "tasks": counters["TOTAL_LAUNCHED_TASKS"],
            "hdfs_bytes_read": counters["HDFS_BYTES_READ"],
            "shuffle_bytes": counters["SHUFFLE_BYTES"],
            "cpu_seconds": counters["CPU_MILLISECONDS"] / 1000,
            "gc_seconds": counters["GC_TIME_MILLIS"] / 1000,
        }

    def history(self, log: str) -> History | None:
        listed = (path for query in query_ids(log) for path in self.hdfs.files(f"/history/tez/{query}"))
        files = [path for path in listed if path.endswith(".jsonl")]
        if len(files) < self.launched(log):
            return None
        return {path.rpartition("/")[2]: self.hdfs.read(path) for path in files}

    @staticmethod
    def jobs(history: History) -> list[Job]:
        return sorted(map(_dag, history.values()), key=lambda job: job.start)


def _dag(file: bytes) -> Job:
    events: dict[str, dict[str, Any]] = {}
    for line in map(json.loads, file.splitlines()):
        for event in line.get("events", []):
            events.setdefault(event["eventtype"], {})[line["entity"]] = line | {"time": event["ts"] / 1000}
    [(dag, finished)] = events["DAG_FINISHED"].items()
    initialized = events.get("DAG_INITIALIZED", {}).get(dag, {}).get("otherinfo", {})
    vertices = {vertex.rpartition("_")[2]: name for name, vertex in initialized.get("vertexNameIdMapping", {}).items()}
    ends = events.get("TASK_ATTEMPT_FINISHED", {})
    return Job(
        id=dag,
        start=events["DAG_SUBMITTED"][dag]["time"],
        end=finished["time"],
        counters=_counters(finished["otherinfo"]),
        tasks=[
            _task(vertices[attempt.split("_")[4]], started, ends[attempt])
            for attempt, started in events.get("TASK_ATTEMPT_STARTED", {}).items()
            if attempt in ends
        ],
    )


def _task(vertex: str, started: Any, ended: Any) -> Task:
    related = {entity["entitytype"]: entity["entity"] for entity in started["relatedEntities"]}
    outcome = ended["otherinfo"]["status"].lower()
    kind = "map" if vertex.startswith("Map") else "reduce"
    # Tez 0.9 does not record a task's locality.
    return Task.model_validate(
        {
            "id": started["entity"].split("_", 4)[4],
            "stage": vertex,
            "kind": kind,
            "node": related["nodeId"].partition(":")[0],
            "start": started["time"],
            "end": ended["time"],
            "outcome": outcome,
        }
        | (_work(kind, _counters(ended["otherinfo"])) if outcome == "succeeded" else {})
    )


def _work(kind: str, counters: dict[str, int]) -> dict[str, float]:
    def count(name: str) -> int:
        """Tez leaves out counters that are zero."""
        return counters.get(name, 0)

    def operators(symbol: str) -> int:
        return sum(value for name, value in counters.items() if re.match(rf"RECORDS_OUT_OPERATOR_{symbol}_", name))

    # A record that crosses a sorted edge is written to disk once on each side; only more is a spill.
    crossing = count("OUTPUT_RECORDS") + count("REDUCE_INPUT_RECORDS")
    return {
        "bytes_in": count("HDFS_BYTES_READ"),
        "bytes_out": count("OUTPUT_BYTES_PHYSICAL") + count("HDFS_BYTES_WRITTEN"),
        # INPUT_RECORDS_PROCESSED includes the small tables broadcast to a task.
        "records_in": operators("TS")
        if kind == "map"
        else count("REDUCE_INPUT_RECORDS") or count("INPUT_RECORDS_PROCESSED"),
        "records_out": count("OUTPUT_RECORDS") + operators("FS"),
        "shuffle_bytes": count("SHUFFLE_BYTES"),
        "spilled_records": max(0, count("SPILLED_RECORDS") - crossing),
        "cpu_seconds": count("CPU_MILLISECONDS") / 1000,
        "gc_seconds": count("GC_TIME_MILLIS") / 1000,
    }


def _counters(info: Any) -> dict[str, int]:
    """Without the groups that repeat the same counts edge by edge."""
    return {
        counter["counterName"]: counter["counterValue"]
        for group in info.get("counters", {}).get("counterGroups", [])
        if not group["counterGroupName"].startswith("TaskCounter_")
        for counter in group.get("counters", [])
    }
