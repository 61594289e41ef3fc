"""The engines' history parsers, on files that real clusters wrote: see recorded/README.md."""

import gzip
from types import SimpleNamespace

import pytest
from conftest import RECORDED

from hivebench.engines import ENGINES
from hivebench.engines.mapreduce.history_files import JobHistoryFiles
from hivebench.engines.spark.event_log import SparkEventLog

LINEITEM_ROWS, LINEITEM_BYTES, PART_ROWS = 600_572, 74_246_996, 20_000


def recorded(name):
    return {file.stem: gzip.decompress(file.read_bytes()) for file in (RECORDED / "history" / name).iterdir()}


def tasks_of(engine, name):
    return [task for job in ENGINES[engine].history_sources[0].jobs(recorded(name)) for task in job.tasks]


@pytest.mark.parametrize(("engine", "maps"), [("mr", 3), ("tez", 18), ("spark", 3)])
def test_every_engine_describes_q6_in_the_same_words(engine, maps):
    tasks = tasks_of(engine, f"{engine}-q6")
    scans = [task for task in tasks if task.kind == "map"]
    [reducer] = [task for task in tasks if task.kind == "reduce"]
    assert len(scans) == maps
    assert {task.node for task in scans} == {"worker1", "worker2", "worker3"}
    assert sum(task.records_in for task in scans) == LINEITEM_ROWS
    assert sum(task.bytes_in for task in scans) == pytest.approx(LINEITEM_BYTES, rel=0.001)
    assert sum(task.records_out for task in scans) == reducer.records_in == maps
    assert reducer.shuffle_bytes > 0
    assert reducer.end >= max(task.end for task in scans)
    assert all(task.outcome == "succeeded" and 0 < task.seconds < 15 and task.cpu_seconds > 0 for task in tasks)
    assert not any(task.spilled_records or task.spilled_bytes for task in tasks)


@pytest.mark.parametrize(("engine", "localities"), [("mr", {"node"}), ("tez", {None}), ("spark", {"node"})])
def test_locality_is_given_for_scans_where_the_engine_records_it(engine, localities):
    tasks = tasks_of(engine, f"{engine}-q6")
    assert {task.locality for task in tasks if task.kind == "map"} == localities
    assert {task.locality for task in tasks if task.kind == "reduce"} == {None}


def test_a_preempted_attempt_is_kept_with_unknown_counters():
    tasks = tasks_of("tez", "tez-preempted")
    [killed] = [task for task in tasks if task.outcome == "killed"]
    assert (killed.node, killed.records_in, killed.cpu_seconds) == ("worker2", None, None)
    assert sum(task.records_in or 0 for task in tasks if task.kind == "map") == LINEITEM_ROWS + PART_ROWS


@pytest.mark.parametrize("engine", ["mr", "tez", "spark"])
def test_each_failed_attempt_is_kept(engine):
    assert [task.outcome for task in tasks_of(engine, f"{engine}-failed") if task.kind == "reduce"] == ["failed"] * 4


def test_mapreduce_gives_the_exception_of_a_failed_task():
    assert (
        "Class no.Such not found" in JobHistoryFiles(SimpleNamespace(hdfs=None)).causes(None, recorded("mr-failed"))[-1]
    )


def test_a_query_of_several_mapreduce_jobs_names_each_stage():
    stages = dict.fromkeys(task.stage for task in tasks_of("mr", "mr-q1"))
    assert list(stages) == ["Stage-1 map", "Stage-1 reduce", "Stage-2 map", "Stage-2 reduce"]


def test_a_spark_stage_that_unites_a_joins_inputs_is_told_apart_again():
    tasks = tasks_of("spark", "spark-q16")
    assert {(task.stage, task.kind) for task in tasks if task.id.startswith("196_")} == {
        ("Map 4", "map"),
        ("Reducer 6", "reduce"),
        ("Reducer 8", "reduce"),
    }
    assert [task.records_in for task in tasks if task.stage == "Map 4"] == [PART_ROWS]


class GrowingLog:
    """Stands in for HDFS, holding as much of a recorded Spark log as has been written."""

    def __init__(self):
        self.content = b""

    def files(self, folder):
        return [f"{folder}/{self.application}_1.inprogress"]

    def read(self, path, offset):
        return self.content[offset:]


def test_spark_events_go_to_their_own_query_and_only_once_its_jobs_have_ended():
    earlier, wanted = recorded("spark-q1"), recorded("spark-q6")
    log, hdfs = wanted["operation.log"].decode(), GrowingLog()
    hdfs.application = log.split("YARN Application = ")[1].split()[0]
    spark = SparkEventLog(SimpleNamespace(hdfs=hdfs))
    hdfs.content = earlier["events.jsonl"] + wanted["events.jsonl"][:-10]
    assert spark.history(log) is None
    hdfs.content = earlier["events.jsonl"] + wanted["events.jsonl"]
    assert spark.history(log) == {"events.jsonl": wanted["events.jsonl"]}


def test_a_spark_job_that_ends_before_hive_names_its_application_is_found_in_the_sessions_last():
    earlier, quick = recorded("spark-q1"), recorded("spark-q6")
    lines, hdfs = quick["operation.log"].decode().splitlines(), GrowingLog()
    log = "\n".join(line for line in lines if "application_" not in line)
    spark = SparkEventLog(SimpleNamespace(hdfs=hdfs))
    assert spark.history(log) is None
    spark.note_log(earlier["operation.log"].decode())
    hdfs.application, hdfs.content = spark.application_of(""), earlier["events.jsonl"] + quick["events.jsonl"]
    assert spark.history(log) == {"events.jsonl": quick["events.jsonl"]}
