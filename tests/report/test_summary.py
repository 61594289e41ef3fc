"""Holds the summary's sentences to comparisons.csv, and summary.md and junit.xml to the run."""

import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from conftest import RECORDED, hivebench, stored

from hivebench.report.analysis import Analysis
from hivebench.report.build import write_report
from hivebench.results.folder import RunFolder
from hivebench.results.run import Run

RUNS = sorted(file.parent.name for file in RECORDED.glob("*/record.jsonl"))
RATIO = re.compile(r"(\d+\.\d\d)×(?: \((?:([\d.]+)–([\d.]+)|too few sessions to bound it), (\w+)\))?")
OPPOSITE = {"faster": "slower", "slower": "faster"}
# What a sentence may claim in words, and the verdicts of which one of its ratios must then have one.
CLAIMS = {
    r", use |^Tuning saves|was faster than|and faster than": {"faster"},
    r"was slower than|and slower than": {"slower"},
    r"the same as|took the same time": {"same"},
    r"nothing is proven|is undecided:|undecided against": {"undecided"},
}


def rows_for(found, suites):
    """Those that give this ratio, with its interval and verdict, as it is or turned over."""
    for row in suites.itertuples():
        for value, low, high, verdict in (
            (row.ratio, row.low, row.high, row.verdict),
            (1 / row.ratio, 1 / row.high, 1 / row.low, OPPOSITE.get(row.verdict, row.verdict)),
        ):
            has_ends = not found[2] or (found[2], found[3]) == (f"{low:.2f}", f"{high:.2f}")
            if found[1] == f"{value:.2f}" and has_ends and found[4] == (None if pd.isna(low) else verdict):
                yield row


def names_of(row, run):
    """Each is a list of the ways to say one thing that the row is about."""
    titles = run.experiment.titles
    if row.factor == "engine":
        return [[titles[row.new]], [titles[row.base]]]
    if row.factor == "cluster" and run.is_upgrade:
        return [[titles[row.engine]], [titles[row.base_engine]]]
    return [[titles[row.engine]], [row.new], [row.base]]


@pytest.mark.parametrize("name", RUNS)
def test_every_sentence_agrees_with_comparisons_csv(tmp_path, name):
    run = RunFolder(RECORDED / name).read()
    analysis = write_report(run, tmp_path, figures=False)
    table = pd.read_csv(tmp_path / "comparisons.csv", dtype={"new": str, "base": str})
    suites, stated = table[table["query"].isna()], 0
    for sentence in (each for each in analysis.sentences if "shared one scan" not in each):
        ratios = list(RATIO.finditer(sentence))
        assert len(ratios) == sentence.count("×"), sentence
        for found in ratios:
            assert any(
                all(any(way in sentence for way in ways) for ways in names_of(row, run))
                for row in rows_for(found, suites)
            ), (found[0], sentence)
        verdicts = {found[4] or "undecided" for found in ratios}
        for words, needed in CLAIMS.items():
            assert verdicts & needed or not re.search(words, sentence), sentence
        if re.search(r"nothing is proven|, keep |really faster", sentence):
            assert "faster" not in verdicts, sentence
        if " was fastest" in sentence:
            assert verdicts == {"slower"}, sentence
        if chosen := re.search(r", use (.+?)\. ", sentence):
            assert re.search(rf"{re.escape(chosen[1])} took [^)]*faster\)", sentence)
        if saved := re.match(r"Tuning saves (\d+)%", sentence):
            assert min(float(found[1]) for found in ratios) == pytest.approx(1 - int(saved[1]) / 100, abs=0.011)
        if counted := re.match(r"(\d+) of (\d+) comparisons? of suites", sentence):
            wanted = suites.query("factor == 'variant' and base == 'default' and new not in ['cached', 'direct']")
            wanted = wanted if run.tuned else suites
            assert (int(counted[1]), int(counted[2])) == ((wanted.verdict == "undecided").sum(), len(wanted))
        stated += len(ratios)
    assert stated > 0


def test_a_comparison_of_datasets_names_the_variant_that_it_holds_for():
    analysis = Analysis(RunFolder(RECORDED / "joins").read())
    assert sum(each.startswith("With repartition, dataset hot-parts was") for each in analysis.sentences) == 1
    assert {"hot-parts over uniform (broadcast)", "broadcast over repartition (uniform)"} <= set(analysis.changes)


def test_a_suite_that_is_the_same_names_the_queries_that_are_not():
    records = RunFolder(RECORDED / "aggregation").records()
    # The two changes cancel out.
    factors = {("redistribution", "few-groups"): 2, ("redistribution", "many-groups"): 0.5}
    for each in (each for each in records if each.type == "execution"):
        each.seconds = 4 * factors.get((each.variant, each.query), 1)
    said = " Query by query, redistribution was faster on many-groups, and slower on few-groups."
    assert sum(each.endswith(said) for each in Analysis(Run(records)).sentences) == 2


def test_a_run_has_a_case_for_each_cell_and_users_text_stays_text(tmp_path):
    records = RunFolder(RECORDED / "repeated").records()
    first, second, *_ = (each for each in records if each.type == "execution")
    first.status, first.error = "wrong", "a | b <img src=x> [link](http://x.invalid) @team\n\x01# heading"
    second.status = "timeout"
    folder = stored(tmp_path / "run", records)
    write_report(folder.read(), folder.path, figures=False)
    [suite] = ElementTree.parse(folder.path / "junit.xml").getroot()
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["12", "1", "1"]
    assert suite.find("*/failure").text.startswith("wrong: a | b <img")
    [line] = [line for line in (folder.path / "summary.md").read_text().splitlines() if line.startswith("| wrong")]
    assert r"a \| b \<img src=x\> \[link\](http\://x.invalid) @" in line
    assert "@team" not in line


@pytest.mark.parametrize(("factor", "status"), [(1, 0), (2, 1)])
def test_the_cases_of_a_comparison_fail_as_its_exit_status_does_and_leave_the_runs_own_files(tmp_path, factor, status):
    records = RunFolder(RECORDED / "repeated").records()
    a = stored(tmp_path / "a", records).path
    for each in (each for each in records if each.type == "execution"):
        each.seconds *= factor
    b = stored(tmp_path / "b", records).path
    for out, junit in ([], b / "compare-junit.xml"), (["--out", tmp_path / "ci/page.html"], tmp_path / "ci/junit.xml"):
        assert hivebench("compare", a, b, "--fail-if-slower", "10%", *out).returncode == status
        assert bool(ElementTree.parse(junit).findall("*/*/failure")) == bool(status)
    assert ("| slower |" in (tmp_path / "ci/summary.md").read_text(), (b / "junit.xml").exists()) == (
        bool(status),
        False,
    )
