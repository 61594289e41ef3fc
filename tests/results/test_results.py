import csv
import operator
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from conftest import RECORDED, ROOT, hivebench, stored
from hypothesis import given, settings
from hypothesis import strategies as st

from hivebench import load
from hivebench.errors import InputError
from hivebench.results.experiment import Variant
from hivebench.results.folder import RunFolder
from hivebench.results.measures import measures
from hivebench.run import resume
from hivebench.run.schedule import FixedRounds

by_start = operator.attrgetter("started_at")
CONTRACT = (
    "id cluster dataset engine variant streams stream query round status started_at seconds engine_seconds rows "
    "hdfs_bytes_read remote_bytes_read shuffle_bytes cpu_seconds tasks"
)


@pytest.fixture
def copy(tmp_path):
    return RunFolder(shutil.copytree(RECORDED / "repeated", tmp_path / "results/repeated-1"))


def opened(experiment, shapes, path):
    with resume.open_folder(experiment, shapes, path) as folder:
        return folder


def reopen(folder, shape=None, **changes):
    run = folder.read()
    return opened(run.experiment.model_copy(update=changes), {"default": shape} if shape else run.shapes, folder.path)


def test_load_gives_frames_that_agree(repeated):
    frames = load(RECORDED / "repeated")
    assert len(frames.runs) == len(repeated.executions) == repeated.experiment.executions
    assert frames.tasks.groupby("id").size().to_dict() == frames.runs.set_index("id").tasks.to_dict()
    assert frames.nodes.bytes_served.sum() == frames.runs.hdfs_bytes_read.sum()
    assert frames.blocks.query("dataset == 'twin' and table == 'lineitem'").bytes.sum() == 74_246_996


def test_the_phases_of_an_execution_add_up_to_its_time(sweep):
    for figures in map(measures, sweep.executions):
        phases = sum(figures[f"{phase}_seconds"] for phase in ("compile", "wait", "run", "fetch"))
        assert phases == pytest.approx(figures["seconds"], abs=0.01)
        assert figures["run_seconds"] <= figures["engine_seconds"] + 0.05 < figures["seconds"] + 0.05


def test_report_writes_the_contracts_columns_with_unknown_left_empty(tmp_path):
    records = RunFolder(RECORDED / "repeated").records()
    records[-1].jobs = None
    folder = stored(tmp_path / "run", records).path
    done = hivebench("report", folder)
    assert done.returncode == 0
    assert done.stdout.rstrip().endswith(str(folder / "report.html"))
    with (folder / "runs.csv").open() as file:
        *_, known, unknown = csv.DictReader(file)
    assert set(CONTRACT.split()) <= set(known)
    assert known["shuffle_bytes"].isdigit()
    assert (unknown["shuffle_bytes"], unknown["tasks"], unknown["engine_seconds"]) == ("", "", "")
    figures = {f"{name}.{kind}" for name in ("blocks", "changes", "engines", "times") for kind in ("png", "svg")}
    assert {path.name for path in (folder / "figures").iterdir()} == figures


def test_a_run_in_which_everything_failed_still_has_a_report(tmp_path):
    records = RunFolder(RECORDED / "repeated").records()
    for record in records:
        if record.type == "execution":
            record.status, record.error, record.jobs = "failed", "[bold]the cause", None
    done = hivebench("report", stored(tmp_path / "run", records).path)
    assert done.returncode == 1
    assert "[bold]the cause" in done.stdout
    assert "Of 36 executions, 36 failed" in (tmp_path / "run/report.html").read_text()


def test_a_number_with_three_values_is_drawn_as_a_curve(tmp_path):
    header, *records = RunFolder(RECORDED / "repeated").records()
    cells = [cell._replace(variant=name) for cell in header.experiment.cells for name in "123"]
    header.experiment = header.experiment.model_copy(
        update={"variants": {f"{n}": Variant(keys={"a.b": f"{n}"}) for n in (1, 2, 3)}, "cells": cells}
    )
    plans = [record for record in records if record.type == "plan"]
    for record in records:
        if record.type == "execution":
            record.variant = str(record.round)
    records += [plan.model_copy(update={"variant": variant}) for plan in plans for variant in "123"]
    assert hivebench("report", stored(tmp_path / "run", [header, *records]).path).returncode == 0
    assert ">a.b</text>" in (tmp_path / "run/figures/curves.svg").read_text()


def test_a_line_torn_by_a_kill_is_dropped_and_appending_goes_on(copy):
    *kept, last = copy.read().executions
    copy.record.write_bytes(copy.record.read_bytes()[:-100])
    assert copy.read().executions == kept
    reopen(copy).append(last)
    assert copy.read().executions == [*kept, last]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_a_record_cut_at_any_byte_resumes_to_exactly_the_planned_executions(repeated, data):
    whole = (RECORDED / "repeated/record.jsonl").read_bytes()
    ends = [match.end() for match in re.finditer(b"\n", whole)]
    near_an_end = st.builds(operator.add, st.sampled_from(ends), st.integers(-2, 1))
    kept = whole[: data.draw(st.integers(0, len(whole)) | near_an_end)]
    by_trial = {(each.cell, each.round): each for each in repeated.executions}
    with tempfile.TemporaryDirectory() as path:
        (Path(path) / "record.jsonl").write_bytes(kept)
        folder = opened(repeated.experiment, repeated.shapes, Path(path))
        assert len(folder.read().executions) == kept[: kept.rfind(b"\n") + 1].count(b'"type":"execution"')
        for record in [*repeated.starts, *repeated.datasets.values(), *repeated.plans.values()]:
            folder.append(record)
        for trial in FixedRounds(repeated.experiment).left(folder.read()):
            folder.append(by_trial[trial.cell, trial.round])
        assert sorted(folder.read().executions, key=by_start) == sorted(repeated.executions, key=by_start)


def test_an_unfinished_run_is_resumed_and_a_finished_one_is_not(copy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = copy.read()
    fresh = opened(run.experiment, run.shapes, None)
    assert fresh.path.name != "repeated-1"
    shutil.rmtree(fresh.path)
    copy.record.write_bytes(copy.record.read_bytes()[:-100])
    assert opened(run.experiment, run.shapes, None).path.name == "repeated-1"


def test_more_rounds_extend_a_run(copy):
    assert not reopen(copy, rounds=5).read().finished


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"scale": 1}, "scale was 0.1 and is now 1"),
        ({"rounds": 1}, "rounds was 3 and is now 1"),
        ({"queries": ["q6"]}, "queries no longer has q14"),
        ({"variants": {"default": Variant(keys={"a.b": "c"})}}, "variants.default.a.b was not set and is now c"),
    ],
)
def test_another_change_is_refused_and_nothing_is_lost(copy, changes, message):
    before = copy.record.read_bytes()
    with pytest.raises(InputError, match=message):
        reopen(copy, **changes)
    assert copy.record.read_bytes() == before


def test_a_run_that_measured_nothing_can_be_corrected(tmp_path):
    folder = stored(tmp_path / "run", RunFolder(RECORDED / "repeated").records()[:3])
    assert [record.experiment.scale for record in reopen(folder, scale=1).records()] == [1]


def test_another_back_end_is_refused(copy):
    with pytest.raises(InputError, match=r"cluster.backend was local and is now docker"):
        reopen(copy, copy.read().starts[0].shape.model_copy(update={"backend": "docker"}))


def test_another_machine_is_refused(copy):
    start = copy.read().starts[0]
    resume.require_same_platform(copy, start)
    start.machine.cores = 64
    with pytest.raises(InputError, match=r"machine.cores was 2 and is now 64"):
        resume.require_same_platform(copy, start)


def test_a_folder_of_other_files_is_not_written_to(tmp_path, repeated):
    (tmp_path / "runs.csv").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        opened(repeated.experiment, repeated.shapes, tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [(b'"format":1', b'"format":3', "format 3"), (b'"type":"start"', b'"type', r"record.jsonl:2: .* damaged")],
)
def test_a_newer_or_damaged_record_is_refused(copy, old, new, message):
    copy.record.write_bytes(copy.record.read_bytes().replace(old, new))
    with pytest.raises(InputError, match=message):
        copy.read()


def test_a_second_run_cannot_write_into_the_folder_whatever_its_cache(copy, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    before = copy.record.read_bytes()
    with copy.locked():
        done = hivebench("run", ROOT / "tests/recorded/repeated.yaml", "--out", copy.path, "--backend", "local")
    assert (done.returncode, "Another hivebench is writing to" in done.stderr) == (3, True), done.stderr
    assert copy.record.read_bytes() == before


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("header", ":1: the `header` line is missing"),
        ("start", "the `start` line of cluster default is missing"),
        ("dataset", "the `dataset` line of uniform is missing"),
        ("plan", r"the `plan` line of q\d+ is missing"),
    ],
)
def test_a_missing_line_is_named(copy, kind, message):
    lines = copy.record.read_text().splitlines(keepends=True)
    lines.remove(next(line for line in lines if f'"type":"{kind}"' in line))
    copy.record.write_text("".join(lines))
    with pytest.raises(InputError, match=message):
        copy.read()


def test_a_repeated_execution_does_not_stand_in_for_a_missing_one(copy):
    *lines, last = copy.record.read_text().splitlines(keepends=True)
    copy.record.write_text("".join(lines))
    assert not copy.read().finished
    copy.record.write_text("".join([*lines, last, last]))
    with pytest.raises(InputError, match=f":{len(lines) + 2}: this repeats the execution of line {len(lines) + 1}"):
        copy.read()


@pytest.mark.parametrize(
    ("study", "figure", "label"), [("joins", "changes", "broadcast over"), ("scale-up", "scaling", "fullest node")]
)
def test_a_studys_report_is_rebuilt_with_its_figure(tmp_path, study, figure, label):
    folder = shutil.copytree(RECORDED / study, tmp_path / "run")
    done = hivebench("report", folder)
    assert done.returncode == 0, done.stderr
    assert label in (folder / f"figures/{figure}.svg").read_text()
