import itertools
import json

import pytest
from conftest import experiment_file, hivebench

from hivebench.engines import session_settings
from hivebench.errors import InputError
from hivebench.experiment.plan import plan
from hivebench.experiment.reader import read_experiment, shipped_experiments

CLEAN = """\
workload: tpch
scale: 0.1
queries: [1, 2, 3]
engines: [mr, tez]
datasets:
  uniform: {}
  hot: {placement: {zipf: 2}}
variants:
  default: {}
  plain: {hive.auto.convert.join: false}
cluster: {disk: 8 MB/s}
"""


def read(tmp_path, text):
    return read_experiment(str(experiment_file(tmp_path, text)))


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r\n"),
        ("workload", "\ufeffworkload"),
        (" ", "\N{NO-BREAK SPACE}"),
        ("tpch", "TPC-H"),
        ("0.1", "1e-1"),
        ("[1, 2, 3]", "[Q1, q02, 3]"),
        ("[1, 2, 3]", "1-3"),
        ("[mr, tez]", "MapReduce, Tez"),
        ("8 MB/s", "8mb/s"),
        ("uniform: {}", "uniform:"),
        ("uniform: {}", "uniform: {placement: even}"),
        ("false", "off"),
        ("false", "False"),
    ],
)
def test_a_file_as_people_type_it_is_the_same_experiment(tmp_path, clean, typed):
    assert read(tmp_path, CLEAN.replace(clean, typed)) == read(tmp_path, CLEAN)


def test_names_and_values_stay_as_typed(tmp_path):
    experiment = read(tmp_path, "variants: {on: &a {x.y: 010}, 1.10: {<<: *a, x.z: 1e3}}")
    assert experiment.variants == {"on": {"x.y": "010"}, "1.10": {"x.y": "010", "x.z": "1e3"}}


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ("scale", "scael", r"test.yaml:2: scael: unknown key; did you mean 'scale'"),
        ("zipf", "zifp", r"test.yaml:7: datasets.hot.placement.zifp: .*'zipf'"),
        ("0.1", "0.01", r":2: scale: .*0.05"),
        ("0.1", "", r":2: scale: has no value"),
        ("0.1", "nan", r":2: scale: "),
        ("[1, 2, 3]", "[23]", r":3: queries: '23' is not a TPC-H query"),
        ("[1, 2, 3]", "[]", r":3: queries: "),
        ("tez", "flink", r":4: engines: .*'spark', not 'flink'"),
        ("8 MB/s", "8 Mb/s", r":11: cluster.disk: .*bits or bytes"),
        ("8 MB/s", "8", r":11: cluster.disk: .*8 MB/s"),
        ("hot:", "uniform:", r":7: 'uniform' is given twice"),
        ("hive.auto.convert.join", "mapjoin", r":10: variants.plain.mapjoin: not a Hive setting"),
        ("hive.auto.convert.join", "hive.execution.engine", r"under `engines`"),
        ("{zipf: 2}}", "{zipf: 2}", r"test.yaml:\d+: not valid YAML"),
        ("scale: 0.1", "rounds: 1001", r":2: rounds: "),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, clean, typed, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, CLEAN.replace(clean, typed))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "set of `key: value` lines"),
        ("#" * 100_001, "larger than"),
        ("a: " + "[" * 5000, "nested too deeply"),
        ("a: &a [*a, *a]", "anchors"),
        ("rounds: 1000\ndatasets: {a: , b: }", "132,000 executions"),
    ],
    ids=["empty", "large", "deep", "endless", "many"],
)
def test_a_file_past_a_limit_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_shipped_experiments_are_valid():
    executions = {name: read_experiment(name).executions for name in shipped_experiments()}
    assert executions == {"demo": 18, "sweep": 22 * 3 * 2 * 3}


def runs_of(trials, key):
    return [value for value, _ in itertools.groupby(trials, key)]


def test_engines_take_turns_in_an_order_that_rotates():
    trials = plan(read_experiment("sweep"), session_settings)
    turns = [engine for _, engine in runs_of(trials, lambda trial: (trial.round, trial.engine))]
    assert turns == ["mr", "tez", "spark", "tez", "spark", "mr", "spark", "mr", "tez"]
    assert len({trial.id for trial in trials}) == len(trials) == 396


def test_a_querys_datasets_run_side_by_side_in_a_seeded_order():
    experiment = read_experiment("sweep")
    trials = plan(experiment, session_settings)
    assert len(runs_of(trials, lambda trial: trial.query)) == len(trials) / 2
    assert 0.35 < sum(trial.dataset == "uniform" for trial in trials[::2]) / len(trials[::2]) < 0.65
    assert trials == plan(experiment, session_settings)
    assert trials != plan(experiment.model_copy(update={"seed": 2}), session_settings)


def test_a_variant_that_needs_its_own_session_runs_as_a_block_on_that_engine_alone(tmp_path):
    text = "rounds: 1\nqueries: 1-4\nengines: [tez, spark]\nvariants: {a: , b: {spark.locality.wait: 0}}"
    trials = plan(read(tmp_path, text), session_settings)
    assert len(runs_of(trials[:8], lambda trial: trial.session)) == 1
    assert [trial.variant for trial in trials[8:]] == ["a"] * 4 + ["b"] * 4


def test_plan_lists_executions_with_flags_applied(tmp_path):
    listed = json.loads(hivebench("plan", "demo", "--json", "--engines", "tez", "--queries", "6", cwd=tmp_path).stdout)
    assert sorted((each["engine"], each["query"], each["dataset"]) for each in listed) == [
        ("tez", "q6", "skewed"),
        ("tez", "q6", "uniform"),
    ]
    assert "demo: 18 executions, about " in hivebench("plan", "demo", cwd=tmp_path).stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("arguments", [["plan", "missing.yaml"], ["run", "demo", "--queries", "0"], ["report", "."]])
def test_bad_input_exits_with_2_and_no_traceback(tmp_path, arguments):
    done = hivebench(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stderr[:7]) == (2, "error: ")
