"""Warming up and `rounds: auto`, on the stand-in cluster. Its times are the recorded ones, multiplied."""

import random
from datetime import timedelta

import pytest
from stand_in import StandIn

from hivebench import load
from hivebench.engines.timing import warm_up
from hivebench.results.folder import RunFolder
from hivebench.run import loaded_cluster, schedule
from hivebench.run.warming import is_steady

TOTAL = "engines: tez\nqueries: total\n"
AUTO = TOTAL + "rounds: auto\nwarmups: 1\nvariants: {base: , twin: {a.factor: 1.0}, slow: {a.factor: 2.0}}\n"


def timed(factor):
    """A cluster on which the query takes ten times as long as it did, and longer by this function of its settings."""
    cluster = StandIn()
    cluster.pace = lambda sql, settings: 10 * factor(settings) if sql.startswith("SELECT sum(n)") else 1
    return cluster


def noisy(deviation):
    draw = random.Random(1)
    return timed(lambda settings: float(settings.get("a.factor", 1)) * draw.lognormvariate(0, deviation))


def verdicts(folder):
    return load(folder / "run").comparisons.query("query == ''").set_index("new").verdict.to_dict()


@pytest.mark.parametrize(
    ("passes", "patience", "expected"),
    [
        ([3, 2], 1, False),
        ([3, 2, 1.95], 1, True),
        ([3, 2, 1.95], 2, False),
        ([3, 2, 2.4, 1.95], 2, True),
        ([3], 1, False),
    ],
)
def test_a_time_is_steady_once_it_no_longer_beats_its_best(passes, patience, expected):
    assert is_steady(passes, patience) == expected


def test_a_query_is_timed_once_its_time_has_stopped_falling_and_its_cold_time_is_kept(tmp_path, monkeypatch):
    factors = iter([3, 2, 1.5, 1.2, 1, 1, 1, 1])
    # Far from the minute after which warming ends anyway.
    cluster = timed(lambda settings: next(factors) / 10)
    monkeypatch.setattr("hivebench.run.loaded_cluster.LoadedCluster.warms_until_steady", True)
    [execution] = cluster.run(tmp_path, TOTAL + "rounds: 1").executions
    assert (execution.warmups, execution.cold_seconds) == (7, pytest.approx(3 * execution.seconds))


@pytest.mark.parametrize(("is_repeatable", "count"), [(True, 1), (False, 2)])
def test_a_session_is_warmed_twice_for_a_script_that_cannot_warm_itself(tmp_path, monkeypatch, is_repeatable, count):
    scripts = []
    monkeypatch.setattr(loaded_cluster.LoadedCluster, "warms_until_steady", True)
    monkeypatch.setattr(loaded_cluster.LoadedCluster, "is_repeatable", lambda *_: is_repeatable)
    monkeypatch.setattr(loaded_cluster, "warm_up", lambda session, runs: scripts.extend(runs) or warm_up(session, runs))
    StandIn().run(tmp_path, TOTAL + "rounds: 1")
    assert len(scripts) == count


def test_on_a_shared_cluster_it_is_warmed_once_unless_more_is_asked_for(tmp_path):
    for name, text, count in (("little", "", 1), ("more", "warmups: 3", 6), ("none", "warmups: 0", 0)):
        (tmp_path / name).mkdir()
        run = StandIn().run(tmp_path / name, TOTAL + f"rounds: 1\nvariants: {{a: , b: }}\n{text}")
        assert sum(each.warmups for each in run.executions) == count


def test_it_stops_when_all_is_decided_and_leaves_out_what_already_is(tmp_path):
    run = noisy(0.08).run(tmp_path, AUTO + "minutes: 1000")
    assert (verdicts(tmp_path), run.scheduled[-1].end, run.finished) == (
        {"twin": "same", "slow": "slower"},
        "decided",
        True,
    )
    sessions = {
        name: {each.session for each in run.executions if each.variant == name} for name in ("base", "twin", "slow")
    }
    assert sessions["slow"] < sessions["twin"] == sessions["base"]
    assert len(run.warmups) == len(sessions["base"]) < run.rounds
    assert noisy(0.08).run(tmp_path, AUTO + "minutes: 1000").executions == run.executions


def test_it_stops_when_its_minutes_are_spent_and_goes_on_with_more(tmp_path, monkeypatch):
    # The stand-in answers at once, so the clock is the sum of its times.
    monkeypatch.setattr(schedule, "seconds_spent", lambda run: sum(each.seconds for each in run.executions))
    run = noisy(0.3).run(tmp_path, AUTO + "minutes: 10")
    assert (verdicts(tmp_path)["twin"], run.scheduled[-1].end) == ("undecided", "minutes")
    assert 300 < sum(each.seconds for each in run.executions) < 660
    assert "With more --minutes, deciding would take about" in (tmp_path / "run/report.html").read_text()
    assert len(noisy(0.3).run(tmp_path, AUTO + "minutes: 20").executions) > len(run.executions)


def test_the_time_between_an_interrupt_and_its_resume_is_not_spent(tmp_path):
    cluster, count = noisy(0.08), iter(range(1000))

    def before(sql, settings):
        if sql.startswith("SELECT sum(n)") and next(count) == 20:
            raise KeyboardInterrupt

    cluster.before = before
    with pytest.raises(KeyboardInterrupt):
        cluster.run(tmp_path, AUTO)
    earlier = RunFolder(tmp_path / "run").read()
    run = cluster.run(tmp_path, AUTO)
    assert (earlier.finished, run.finished, run.executions[: len(earlier.executions)]) == (
        False,
        True,
        earlier.executions,
    )
    spent = schedule.seconds_spent(run)
    for record in [*run.executions[: len(earlier.executions)], *run.scheduled[: len(earlier.scheduled)], run.starts[0]]:
        name = "started_at" if record.type == "execution" else "at"
        setattr(record, name, getattr(record, name) - timedelta(days=1))
    assert schedule.seconds_spent(run) < spent + 600


def test_a_run_of_fixed_rounds_can_go_on_until_it_is_decided(tmp_path):
    fixed = noisy(0.08).run(tmp_path, AUTO.replace("auto", "2"))
    assert "With --rounds auto, deciding would take about" in (tmp_path / "run/report.html").read_text()
    run = noisy(0.08).run(tmp_path, AUTO + "minutes: 1000")
    assert (run.executions[:6], verdicts(tmp_path)) == (fixed.executions, {"twin": "same", "slow": "slower"})
