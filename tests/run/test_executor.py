"""The executor and its schedule, on the stand-in cluster."""

import itertools

import pytest
from conftest import stored_texts
from stand_in import StandIn

from hivebench.errors import ClusterError
from hivebench.results.folder import RunFolder
from hivebench.tune.tune import tune

TWO = "engines: tez\nqueries: [total, towns]\nwarmups: 0\n"


@pytest.fixture
def cluster():
    return StandIn()


def raising(error, at, statement="SELECT sum(n)"):
    """Raises the error at these executions of a statement, counted from 1."""
    numbers = itertools.count(1)

    def before(sql, settings):
        if sql.startswith(statement) and next(numbers) in at:
            raise error

    return before


def outcomes(run):
    return [(each.query, each.round, each.status) for each in run.executions]


def test_each_round_has_a_warm_session_and_each_execution_its_answer_and_tasks(cluster, tmp_path):
    run = cluster.run(tmp_path, TWO + "rounds: 6")
    assert outcomes(run) == [(query, number, "ok") for number in range(1, 7) for query in ("total", "towns")]
    assert (len(run.starts), len(run.warmups), len(run.plans)) == (1, 6, 2)
    assert all(each.tasks and not each.notes for each in run.executions)
    assert (tmp_path / "run/answers/uniform/tez/total.csv").read_text() == "total\n7\n"


def test_a_new_session_warms_its_next_query_before_it_times_the_first(cluster, tmp_path):
    sent = []
    cluster.before = lambda sql, settings: sent.append(sql.split()[1]) if sql.startswith("SELECT") else None
    run = cluster.run(tmp_path, "engines: tez\nqueries: [total, towns]\nrounds: 1")
    assert sent[-4:] == ["sum(n)", "town,"] * 2
    assert [(each.warmups, each.cold_seconds > 0) for each in run.executions] == [(1, True)] * 2


def test_a_query_that_breaks_the_cluster_does_not_fail_the_one_that_it_is_warmed_with(cluster, tmp_path):
    cluster.before = raising(ClusterError("worker1 stopped"), at=range(99), statement="SELECT town, count(*) AS sales")
    run = cluster.run(tmp_path, "engines: tez\nqueries: [total, towns]\nrounds: 1")
    assert outcomes(run) == [("total", 1, "ok"), ("towns", 1, "failed")]


def test_an_interrupted_run_resumes_with_what_is_left(cluster, tmp_path):
    cluster.before = raising(KeyboardInterrupt, at={2})
    with pytest.raises(KeyboardInterrupt):
        cluster.run(tmp_path, TWO)
    before = RunFolder(tmp_path / "run").read().executions
    assert "2 of 6 executions are done" in (tmp_path / "run/report.html").read_text()
    run = cluster.run(tmp_path, TWO)
    assert (run.executions[:2], len(run.executions), run.finished) == (before, 6, True)


def test_reordering_the_datasets_of_a_resumed_run_changes_its_baseline(cluster, tmp_path):
    for order in ("ab", "ba"):
        run = cluster.run(tmp_path, TWO + f"rounds: 1\ndatasets: {{{order[0]}: , {order[1]}: }}")
        assert (list(run.experiment.datasets), len(run.executions)) == (list(order), 4)
        assert f"{order[1]} over {order[0]}" in (tmp_path / "run/report.html").read_text()


@pytest.mark.parametrize(("faults", "status"), [(1, "ok"), (2, "ok"), (3, "failed")])
def test_after_a_fault_the_cluster_is_restored_and_the_third_is_the_querys(cluster, tmp_path, faults, status):
    cluster.before = raising(ClusterError("worker1 stopped"), at=range(1, faults + 1))
    run = cluster.run(tmp_path, TWO + "rounds: 1")
    assert outcomes(run) == [("total", 1, status), ("towns", 1, "ok")]
    assert [each.error for each in run.voided] == ["worker1 stopped"] * min(faults, 2)
    assert [each.restored_after for each in run.starts] == [None] + ["worker1 stopped"] * faults
    assert cluster.restorations == faults


def test_a_cluster_that_fails_again_before_any_query_ends_the_run(cluster, tmp_path):
    cluster.before = raising(ClusterError("no room"), at={1, 2}, statement="SELECT `town`, count(*)")
    with pytest.raises(ClusterError, match="no room"):
        cluster.run(tmp_path, TWO)
    assert cluster.restorations == 1


@pytest.mark.parametrize("manner", ["", "streams: 2"])
def test_a_variant_whose_session_cannot_run_a_job_fails_alone(cluster, tmp_path, manner):
    cluster.before = lambda sql, settings: "tez.am.spoilt" in settings and sql.startswith("SELECT") and "SELECT absent"
    run = cluster.run(tmp_path, TWO + f"rounds: 2\nvariants: {{fine: , spoilt: {{tez.am.spoilt: 1}}}}\n{manner}")
    assert {(each.variant, each.status) for each in run.executions} == {("fine", "ok"), ("spoilt", "failed")}
    assert (run.finished, run.voided, cluster.restorations) == (True, [], 0)


def test_streams_each_run_every_query_and_arrive_in_turn(cluster, tmp_path):
    [batch] = cluster.run(tmp_path, TWO + "rounds: 1\nstreams: 3\narrival: 0.2").batches
    ran = sorted((each.stream, each.query, each.status) for each in batch.executions)
    assert ran == [(stream, query, "ok") for stream in (1, 2, 3) for query in ("total", "towns")]
    assert all(each.arrived >= 0.2 * number for number, each in enumerate(batch.connections))
    assert all(each.tasks for each in batch.executions)


def test_a_fault_in_one_stream_voids_the_whole_batch(cluster, tmp_path):
    cluster.before = raising(ClusterError("dropped"), at={2})
    run = cluster.run(tmp_path, TWO + "rounds: 1\nstreams: 2")
    assert (len(run.voided), [each.status for each in run.executions]) == (1, ["ok"] * 4)


def test_a_merged_batch_has_its_jobs_in_the_first_execution(cluster, tmp_path):
    run = cluster.run(tmp_path, TWO + "rounds: 1\nvariants: {merged: {batch: merged}}")
    [batch] = run.batches
    assert (batch.merge.table, outcomes(run)) == ("sales", [("total", 1, "ok"), ("towns", 1, "ok")])
    assert [bool(each.jobs) for each in batch.executions] == [True, False]


def test_when_the_shared_scan_fails_so_does_every_query_of_it(cluster, tmp_path):
    cluster.before = lambda sql, settings: sql.startswith("FROM") and "SELECT absent"
    total, towns = cluster.run(tmp_path, TWO + "rounds: 1\nvariants: {merged: {batch: merged}}").executions
    assert (total.status, towns.status) == ("failed", "failed")
    assert towns.error.startswith("The script with the shared scan did not end")


def test_pig_is_listed_as_mapreduce_and_its_answer_is_checked(cluster, tmp_path):
    [execution] = cluster.run(tmp_path, "engines: mr\nqueries: sums\nrounds: 1").executions
    assert (execution.engine, execution.status, execution.checked.reference) == ("mr", "ok", "expected")
    assert sum(task.records_in for task in execution.tasks if task.kind == "map") == 3


def test_pig_scripts_run_in_streams_too(cluster, tmp_path):
    run = cluster.run(tmp_path, "engines: mr\nqueries: sums\nrounds: 1\nstreams: 2")
    assert [(each.stream, each.status, len(each.jobs)) for each in run.executions] == [(1, "ok", 1), (2, "ok", 1)]


def test_a_search_survives_a_fault_and_an_interrupt_and_keeps_its_secrets(cluster, tmp_path):
    text = TWO + "rounds: 2\ntune: {trials: 6}\nvariants: {base: {db.password: MADE-UP-ONE}}"
    sent = []
    cluster.before = raising(ClusterError("dropped"), at={2})
    fault, interrupt = cluster.before, raising(KeyboardInterrupt, at={3, 9})

    def before(sql, settings):
        sent.extend([settings.get("db.password")] if sql.startswith("SELECT sum(n)") else [])
        return fault(sql, settings) or interrupt(sql, settings)

    cluster.before = before
    # The first interrupt is in the search, and the second while its results are measured.
    for is_measuring in (False, True):
        with pytest.raises(KeyboardInterrupt):
            cluster.run(tmp_path, text, tune)
        assert RunFolder(tmp_path / "run").exists() == is_measuring
    run, search = cluster.run(tmp_path, text, tune), RunFolder(tmp_path / "run/search").read()
    assert (len(search.voided), [each.scope for each in search.tried].count("default")) == (1, 2)
    assert (list(run.experiment.variants), run.finished) == (["base", "whole-workload", "per-query"], True)
    assert set(sent) == {"MADE-UP-ONE"}
    assert [name for name, text in stored_texts(tmp_path / "run").items() if "MADE-UP" in text] == []
