import itertools
import math
import random
from statistics import fmean

import pytest
from conftest import RECORDED

from hivebench import load
from hivebench.report.analysis import Analysis
from hivebench.results.folder import RunFolder
from hivebench.results.records import Execution
from hivebench.results.run import Run
from hivebench.stats.estimates import Estimate, Variance, estimates
from hivebench.stats.ratios import Ratio, Standard, judge_queries, judge_suites, share_noise

REPORTS = 300
FIXED, REPEATED = Standard(), Standard(looks_repeatedly=True)


@pytest.fixture(scope="module")
def measured_noise(sweep):
    """For each engine: how far the log ratios of its real pairs lay from their query's mean, for one side of a pair."""
    noise = {}
    for cell in (cell for cell in sweep.right if cell.dataset == "uniform"):
        pairs = zip(sweep.right[cell], sweep.right[cell._replace(dataset="skewed")], strict=True)
        logs = [math.log(a.seconds / b.seconds) for a, b in pairs]
        # Deviations from a sample's own mean understate those from the true one.
        stretch = math.sqrt(len(logs) / (len(logs) - 1) / 2)
        noise.setdefault(cell.engine, []).extend((value - fmean(logs)) * stretch for value in logs)
    return list(noise.values())


def sessions(draw, deviations, queries, rounds, true_ratio, is_shared):
    """Yields the pairs so far, after each session. Sessions differ by 10%, one in ten is slow, the machine drifts,
    a session does up to a few percent more to one side, and one execution in sixty takes five times as long."""
    pairs, drift = [({}, {}) for _ in range(queries)], 0
    for session in itertools.count(1):
        own = [draw.gauss(0, 0.1) + 0.3 * (draw.random() < 0.1) for _ in range(2)]
        shifts = [(own[0] if is_shared else each) + draw.gauss(0, 0.02) for each in own]
        for number, pair in itertools.product(range(rounds), pairs):
            drift += draw.gauss(0, 0.01)
            for times, shift, ratio in zip(pair, shifts, (true_ratio, 1), strict=True):
                noise = draw.choice(deviations) + math.log(5) * (draw.random() < 1 / 60)
                times[session, session * rounds + number] = 5 * ratio * math.exp(drift + shift + noise)
        yield pairs


def report(noise, seed, true_ratio, queries, looks_repeatedly, is_shared=True):
    """Of three engines: after three rounds, or after the first session that decides them all, of up to 4 to 12."""
    draw, standard = random.Random(seed), REPEATED if looks_repeatedly else FIXED
    runs = [sessions(draw, each, queries, 4 if looks_repeatedly else 1, true_ratio, is_shared) for each in noise]
    for number, engines in enumerate(zip(*runs, strict=True), 1):
        if looks_repeatedly or number == 3:
            standard = standard._replace(is_last_look=number == 4 + seed % 9)
            found = [estimates(pairs, "rounds" if is_shared else "sessions") for pairs in engines]
            suites = [Ratio.of(suite, standard) for suite, _ in found]
            judge_suites(suites, standard)
            if not looks_repeatedly or standard.is_last_look or all(each.verdict != "undecided" for each in suites):
                break
    singles = [Ratio.of(each, standard) for _, own in found for each in own]
    judge_queries(singles, standard)
    return suites, singles


DESIGNS = [(22, False, True), (3, False, True), (3, True, True), (1, True, True), (22, False, False), (3, True, False)]


@pytest.mark.parametrize(("queries", "looks_repeatedly", "is_shared"), DESIGNS)
def test_intervals_cover_and_few_null_reports_claim_a_difference(measured_noise, queries, looks_repeatedly, is_shared):
    reports = [report(measured_noise, seed, 1, queries, looks_repeatedly, is_shared) for seed in range(REPORTS)]
    claims = fmean(any(each.differs for each in suites) for suites, _ in reports)
    covered = [fmean(not each.excludes_one for own in reports for each in own[family]) for family in (0, 1)]
    print(f"false claims {claims:.1%}; covered: suites {covered[0]:.1%}, queries {covered[1]:.1%}")
    assert (claims <= 0.05, min(covered) >= 0.93) == (True, True)


@pytest.mark.parametrize(("queries", "looks_repeatedly"), [(22, False), (3, True), (1, True)])
def test_a_quarter_more_time_is_found_nine_times_in_ten(measured_noise, queries, looks_repeatedly):
    suites = [
        each for seed in range(REPORTS) for each in report(measured_noise, seed, 1.25, queries, looks_repeatedly)[0]
    ]
    found, covered = (
        fmean(each.verdict == "slower" for each in suites),
        fmean(each.low < 1.25 < each.high for each in suites),
    )
    print(f"found {found:.1%}, covered {covered:.1%}")
    assert (found >= 0.9, covered >= 0.93) == (True, True)


@pytest.mark.parametrize(("queries", "looks_repeatedly"), [(22, False), (3, True), (1, True)])
def test_a_time_just_beyond_the_threshold_is_seldom_called_the_same(measured_noise, queries, looks_repeatedly):
    reports = (report(measured_noise, seed, 1.11, queries, looks_repeatedly) for seed in range(REPORTS))
    called = fmean(each.verdict == "same" for suites, _ in reports for each in suites)
    print(f"called the same {called:.1%}")
    assert called <= 0.025


def test_many_comparisons_make_a_difference_harder_to_claim_and_being_the_same_no_harder():
    def judged(value, others):
        ratios = [Ratio.of(Estimate(math.log(each), Variance(0.02**2, 20), 21), FIXED) for each in (value, *others)]
        judge_suites(ratios, FIXED)
        return ratios[0]

    assert (judged(1.06, []).verdict, judged(1.06, [1] * 40).verdict) == ("slower", "undecided")
    same = judged(1.05, [1] * 40)
    assert (same.verdict, same.low, same.high) == ("same", 1, judged(1.05, []).high)


@pytest.mark.parametrize("count", [2, 3])
def test_suites_that_share_their_noise_are_not_misled_though_some_are_twice_as_noisy(measured_noise, count):
    """Six variants of one query against one baseline."""

    def suites(seed):
        draw, noise = random.Random(seed), measured_noise[seed % 3]

        def times(stretch):
            return {(n, n): math.exp(stretch * (draw.choice(noise) + draw.gauss(0, 0.02))) for n in range(count)}

        base = times(1)
        found = [Ratio.of(estimates([(times(each), base)], "rounds")[0], FIXED) for each in (1, 1, 1, 1, 2, 2)]
        share_noise(found)
        judge_suites(found, FIXED)
        return found

    reports = list(map(suites, range(3 * REPORTS)))
    claims = fmean(any(each.differs for each in own) for own in reports)
    print(f"false claims {claims:.1%}")
    assert claims <= 0.05


def test_two_sessions_of_one_query_decide_a_halving_where_like_suites_show_the_noise():
    rows = load(RECORDED / "joins").comparisons.query("engine == 'mr' and new == 'broadcast'")
    assert set(rows.verdict) == {"faster"}


@pytest.mark.parametrize("most", [4, 100])
def test_looking_after_every_session_misleads_one_run_in_twenty_at_most(most):
    draw, misled = random.Random(1), 0
    margins = {
        count: REPEATED._replace(is_last_look=count == most).margin(Variance(1, count - 1), count, 0.05)
        for count in range(2, most + 1)
    }
    for _ in range(4000):
        total = squares = 0
        for count in range(1, most + 1):
            total, squares = total + (value := draw.gauss(0, 1)), squares + value**2
            if count > 1 and abs(total / count) > margins[count] * math.sqrt(
                (squares - total**2 / count) / (count - 1) / count
            ):
                misled += 1
                break
    print(f"misled {misled / 4000:.1%}")
    assert misled / 4000 <= 0.05


@pytest.mark.parametrize(
    ("value", "error", "is_resolvable", "verdict"),
    [
        (1.3, 0.01, True, "slower"),
        (0.7, 0.01, True, "faster"),
        (1.05, 0.01, True, "same"),
        (1.09, 0.01, True, "slower"),
        (1.05, 0.1, True, "undecided"),
        (1.3, 0.01, False, "undecided"),
    ],
)
def test_the_verdict_is_what_its_interval_shows(value, error, is_resolvable, verdict):
    ratio = Ratio.of(Estimate(math.log(value), Variance(error**2, 20), 21), FIXED, is_resolvable)
    assert ratio.verdict == verdict
    assert verdict == "same" or ratio.differs == (not ratio.low <= 1 <= ratio.high)


def test_in_every_recorded_comparison_the_interval_and_the_verdict_agree():
    for name in ("sweep", "joins", "shared-scan", "scheduling", "speed-up", "tuning"):
        rows = load(RECORDED / name).comparisons
        is_within = (rows.low >= 1 / 1.1) & (rows.high <= 1.1)
        assert list(rows.verdict == "same") == list(is_within)
        assert list(rows.verdict == "slower") == list((rows.low > 1) & ~is_within)
        assert list(rows.verdict == "faster") == list((rows.high < 1) & ~is_within)


def test_identical_datasets_do_not_differ_and_engines_do(repeated):
    analysis = Analysis(repeated)
    twins = analysis.changes["twin over uniform"]
    assert len(twins) == 3
    assert not any(ratio.differs for each in twins for ratio in (each.suite, *each.queries.values()))
    over_mapreduce = [each.suite for each in analysis.effects if each.factor == "engine" and each.base.engine == "mr"]
    assert [suite.verdict for suite in over_mapreduce] == ["faster"] * 4


def test_one_outlier_hardly_moves_a_suite():
    steady = [
        ({(n, n): 2 + 0.02 * ((n + query) % 3) for n in (1, 2, 3)}, {(n, n): 1 for n in (1, 2, 3)})
        for query in range(3)
    ]
    steady[0][0][2, 2] *= 5
    ratio = Ratio.of(estimates(steady, "rounds")[0], FIXED)
    assert (ratio.value, ratio.verdict) == (pytest.approx(2.02, rel=0.02), "slower")


def test_pairs_cancel_what_a_session_does_to_both_and_rounds_in_one_session_are_not_sessions():
    base = {(1, 1): 5.0, (2, 2): 8.0, (3, 3): 6.0}
    pairs = [({at: 1.3 * seconds * (1 + 0.01 * at[0]) for at, seconds in base.items()}, base)]
    assert [Ratio.of(estimates(pairs, pairing)[0], FIXED).verdict for pairing in ("rounds", "none")] == [
        "slower",
        "undecided",
    ]
    in_one = [tuple({(1, number): seconds for (_, number), seconds in each.items()} for each in pairs[0])]
    assert not Ratio.of(estimates(in_one, "rounds")[0], FIXED).is_tested


def test_one_round_gives_no_interval_and_says_what_deciding_would_take(value_skew):
    analysis = Analysis(value_skew)
    assert {(each.suite.low, each.suite.verdict) for each in analysis.effects} == {(None, "undecided")}
    assert analysis.cautions[0].startswith("With one round")
    assert any("With --rounds auto, deciding would take at least about" in each for each in analysis.sentences)


def altered(change):
    records = RunFolder(RECORDED / "repeated").records()
    change(next(record for record in records if isinstance(record, Execution) and record.dataset == "twin"))
    return Analysis(Run(records))


def test_one_wrong_answer_keeps_its_cell_out_of_every_comparison():
    analysis = altered(lambda execution: setattr(execution, "status", "wrong"))
    [cell] = analysis.problems
    compared = {
        setup.cell(query) for each in analysis.effects for setup in (each.new, each.base) for query in each.queries
    }
    assert compared == set(analysis.timings.times)
    assert cell not in compared
    assert "1 gave a wrong answer" in analysis.sentences[0]


def test_a_noisy_cell_is_flagged():
    analysis = altered(lambda execution: setattr(execution, "seconds", execution.seconds * 2))
    assert any("vary by over 10%" in caution and "q6 (mr, twin)" in caution for caution in analysis.cautions)


def test_a_plan_that_changes_with_the_placement_is_flagged(repeated):
    records = RunFolder(RECORDED / "repeated").records()
    run = Run(records)
    run.plans["default", "twin", "tez", "default", "q6", 1].plan += " changed"
    assert not any("The plan" in caution for caution in Analysis(repeated).cautions)
    assert any(caution.endswith("with the placement: q6 (tez, twin).") for caution in Analysis(run).cautions)
