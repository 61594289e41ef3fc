"""Users' own tables, files and ETL scripts on a real cluster."""

import contextlib
import json
import os
import random
import re
import struct
import subprocess
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import generated_rows
import pytest
from conftest import experiment_file, hivebench, write_files
from real import attached_as_status_says, beeline, kept_cluster

from hivebench import load
from hivebench.cluster import runtime
from hivebench.results.folder import RunFolder
from hivebench.sql.context import ScriptContext
from hivebench.sql.script import HiveScript

pytestmark = pytest.mark.cluster
ONCE = "engines: tez\nrounds: 1\nwarmups: 0\n"
SEED = int(os.environ.get("HIVEBENCH_TEST_SEED", 1))


@pytest.fixture(scope="module")
def cluster():
    with kept_cluster() as cluster:
        yield cluster


@pytest.fixture(scope="module")
def hive(cluster):
    with contextlib.closing(cluster.connect({"hive.fetch.task.conversion": "more"})) as hive:
        yield hive


def run(folder, experiment, files):
    write_files(folder, files)
    done = hivebench("run", experiment_file(folder, f"workload: .\n{experiment}"), "--out", folder / "run")
    assert done.returncode == 0, done.stderr + done.stdout
    return load(folder / "run").runs


def databases_of(folder):
    return {name: each.database for (_, name), each in RunFolder(folder / "run").read().datasets.items()}


VALUES = ["1", "a b", "/d/*/in", "/*", "*/", "x\\;y", "a=b", "a  b", "p", "${hivevar:a}", "${b}", "${hiveconf:a}", "#"]
STRINGS = ["a;b", "--", "/* c */", "\\'", '"', "a  \n   b", "a\n\nb", "a\n# b", "a\n-- b", "${a}", "${hivevar:a}"]
STRINGS += ["${hiveconf:a}", "${hiveconf:b}", "${hivevar:n_${hivevar:k}}", "${c}", "${absent}", "\\;", "é"]
BETWEEN = [";\n", "; ", ";;\n", " ;\n\n", "; -- it's; done\n", ";\n-- a; b\n", ";\n# it's\n", "\n;\n", "; -- /*\n"]


def generated_script(draw):
    """Each SELECT gives one text. Every script starts by setting all that it uses."""
    statements = ["SET hivevar:a=A", "SET hivevar:b=B", "SET a=CA", "SET b=CB", "SET hivevar:k=p", "SET hivevar:n_p=N"]
    for _ in range(draw.randint(3, 8)):
        name = draw.choice(["hivevar:a", "hivevar:b", "a", "hiveconf:b", "c"])
        text = "".join(draw.choices(STRINGS, k=draw.randint(1, 3)))
        select = draw.choice(
            ["SELECT hex('<{}>')", "select /* c */ hex('<{}>') -- d\n", "SELECT\n  # e\n  hex('<{}>')"]
        )
        assignment = draw.choice(["SET {}={}", "set  {} = {} ", "SET {}={} -- f\n"])
        statements += draw.choice([[assignment.format(name, draw.choice(VALUES))], ["source common.hql"], []])
        statements.append(select.format(text))
    return "".join(statement + draw.choice(BETWEEN) for statement in statements) + "\n"


@pytest.mark.features
def test_a_generated_script_means_what_it_means_under_beeline(cluster, hive, tmp_path):
    draw = random.Random(SEED)
    (tmp_path / "common.hql").write_text("-- shared\nSET hivevar:b=${hivevar:k}s;\nSET a=sourced;\n")
    scripts = [generated_script(draw) for _ in range(40)]
    printed = beeline(cluster, "SET hive.fetch.task.conversion=more;\n" + "".join(scripts), tmp_path, "--silent=true")
    theirs = iter(re.findall(r"\b3C[0-9A-F]*3E\b", printed.stdout))
    for text in scripts:
        steps = HiveScript(text, context=ScriptContext(folder=tmp_path)).steps
        ours = [bytes.fromhex(hive.rows(step.sql, step.settings)[0][0]) for step in steps]
        assert ours == [bytes.fromhex(next(theirs)) for _ in steps], text
    assert next(theirs, None) is None


def as_sent(name, value):
    """From what HiveServer2 gives for a column of generated_rows."""
    if value is None:
        return None
    if name == "place":
        place = json.loads(value, parse_float=Decimal)
        return place | {"since": place["since"] and datetime.fromisoformat(place["since"])}
    readers = {
        "single": lambda text: struct.unpack("f", struct.pack("f", text))[0],
        "exact": Decimal,
        "code": str.rstrip,
        "day": lambda text: datetime.fromisoformat(text).date(),
        "moment": datetime.fromisoformat,
    }
    return (
        json.loads(value, strict=False) if name in ("tags", "counts") else readers.get(name, lambda same: same)(value)
    )


@pytest.mark.features
def test_generated_rows_go_from_every_kind_of_file_through_every_format_and_come_back_unchanged(hive, tmp_path):
    rows = generated_rows.rows(SEED, 300)
    tables = generated_rows.save(rows, tmp_path / "data")
    formats = "datasets: {text: , orc: {format: orc}, parquet: {format: parquet, statistics: true}}"
    files = {"schema.sql": ";\n".join(tables.values()), "queries/all.sql": "SELECT * FROM from_csv"}
    assert set(run(tmp_path, ONCE + formats, files).status) == {"ok"}
    for dataset, database in databases_of(tmp_path).items():
        for table in tables:
            for sent, got in zip(rows, sorted(hive.rows(f"SELECT * FROM {database}.{table}")), strict=True):
                for (name, value), back in zip(sent.items(), got, strict=True):
                    assert as_sent(name, back) == value or str(back) == str(value) == "nan", (dataset, table, name)


SALES = {
    "schema.sql": """CREATE TABLE sales (id INT, town STRING) PARTITIONED BY (day DATE, shop INT)
        CLUSTERED BY (town) SORTED BY (town) INTO 7 BUCKETS STORED AS ORC""",
    "data/sales.csv": "id,town,day,shop\n"
    + "".join(
        f"{n},{'aéb東'[: n % 5]}{'xyz'[: n % 3]},{'2024-01-01' if n % 2 else ''},{n % 3 or ''}\n" for n in range(60)
    ),
}


@pytest.mark.slow
def test_a_dataset_keeps_the_partitions_and_buckets_of_its_schema(hive, tmp_path):
    queries = {
        "queries/nulls.sql": "SELECT day, shop, count(*) AS n FROM sales WHERE shop IS NULL GROUP BY day, shop",
        "queries/towns.sql": "SELECT town, count(*) AS n FROM sales GROUP BY town",
    }
    runs = run(
        tmp_path, ONCE + "datasets: {own: {layout: schema}, towns: {partitions: {sales: town}}}", SALES | queries
    )
    assert set(runs.status) == {"ok"}
    sales = f"{databases_of(tmp_path)['own']}.sales"
    assert len(hive.rows(f"SHOW PARTITIONS {sales}")) == 6
    buckets = hive.rows(f"SELECT INPUT__FILE__NAME, (murmur_hash(town) & 2147483647) % 7 FROM {sales}")
    assert [int(re.search(r"(\d+)_0\.orc$", file)[1]) for file, _ in buckets] == [bucket for _, bucket in buckets]


@pytest.mark.slow
def test_scripts_find_their_files_serdes_and_transactions_and_leave_the_loaded_tables_alone(tmp_path, cluster):
    serdes = {
        "json": "'org.apache.hive.hcatalog.data.JsonSerDe'",
        "csv": "'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
        "regex": "'org.apache.hadoop.hive.contrib.serde2.RegexSerDe' "
        "WITH SERDEPROPERTIES ('input.regex'='(.*)', 'output.format.string'='%1$s')",
    }
    scripts = {
        name: f"CREATE TABLE o (k STRING) ROW FORMAT SERDE {serde}; INSERT INTO o SELECT id FROM few;"
        "SELECT max(k) FROM o"
        for name, serde in serdes.items()
    }
    scripts |= {
        "piped": "ADD FILE pass.sh; SELECT TRANSFORM(id) USING 'sh pass.sh' AS (id) FROM few",
        "acid": "CREATE TABLE o STORED AS ORC TBLPROPERTIES ('transactional'='true') AS SELECT id FROM few;"
        "UPDATE o SET id = 0 WHERE id = 1",
        "delete": "DELETE FROM sales WHERE id > 2; SELECT count(*) FROM sales",
        "overwrite": "INSERT OVERWRITE TABLE sales PARTITION (day = '2024-02-02', shop = 1) SELECT id, 'x' FROM few",
        "stored": "CREATE TABLE o STORED AS ${as} AS SELECT * FROM sales",
    }
    files = SALES | {f"queries/{name}.sql": sql for name, sql in scripts.items()}
    files |= {"setup.sql": "CREATE VIEW few AS SELECT id FROM sales WHERE id < 3", "pass.sh": "cat"}
    files |= {"expected/piped.csv": "id\n0\n1\n2\n"}
    variants = "variants: {orc: {variables: {as: ORC}}, parquet: {variables: {as: PARQUET}}}\n"
    runs = run(tmp_path, ONCE + variants + "only: [{variant: orc}, {query: stored}]", files)
    assert list(runs.status) == ["ok"] * (len(scripts) + 1)


@pytest.mark.slow
def test_every_engine_finds_a_users_function_and_the_serdes_under_their_own_jvm_options(tmp_path, cluster):
    java, lib = runtime.java_home() / "bin", runtime.Runtime().folder / "target/lib"
    source = Path(__file__).with_name("Shout.java")
    subprocess.run([java / "javac", "-proc:none", "-cp", f"{lib}/hive/*", "-d", tmp_path, source], check=True)
    subprocess.run([java / "jar", "cf", "shout.jar", "Shout.class"], cwd=tmp_path, check=True)
    files = {
        "queries/function.sql": "ADD JAR shout.jar; CREATE TEMPORARY FUNCTION shout AS 'Shout';"
        "SELECT shout(max(shout(town))) AS loudest FROM sales WHERE id = 1",
        "expected/function.csv": "loudest\nax!!\n",
        "queries/json.sql": "CREATE TABLE o (k INT) ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe';"
        "INSERT INTO o SELECT id FROM sales; SELECT max(k) FROM o",
    }
    keys = ("mapreduce.map.java.opts", "mapreduce.reduce.java.opts", "hive.tez.java.opts")
    variant = dict.fromkeys(keys, "-Xmx700m -XX:+UseG1GC") | {"spark.executor.extraJavaOptions": "-XX:+UseG1GC"}
    variants = f"variants: {json.dumps({'ours': {}, 'theirs': variant})}\n"
    only = "only: [{variant: theirs}, {query: function}]"
    assert list(run(tmp_path, f"rounds: 1\nwarmups: 0\n{variants}{only}", SALES | files).status) == ["ok"] * 9


ETL = """
SET hive.exec.dynamic.partition.mode=nonstrict;
DROP TABLE IF EXISTS stage;
CREATE TABLE stage STORED AS ORC AS SELECT id, amount, day FROM arrivals WHERE amount > 0;
MERGE INTO accounts USING stage s ON accounts.id = s.id
WHEN MATCHED THEN UPDATE SET balance = balance + s.amount
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.amount);
INSERT OVERWRITE TABLE depot.daily PARTITION (day) SELECT sum(amount), day FROM stage GROUP BY day;
SELECT (SELECT sum(balance) FROM accounts) AS balances, sum(total) AS totals FROM daily
"""


@pytest.mark.slow
def test_an_etl_script_runs_three_rounds_on_their_database_and_leaves_it_as_it_was(cluster, tmp_path):
    transactional = {
        "hive.support.concurrency": "true",
        "hive.txn.manager": "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
    }
    with contextlib.closing(cluster.connect(transactional | {"hive.exec.dynamic.partition.mode": "nonstrict"})) as hive:
        for statement in (
            "CREATE DATABASE depot",
            "CREATE TABLE depot.arrivals AS "
            "SELECT inline(array(struct(1, 5, 'mon'), struct(3, 7, 'tue'))) AS (id, amount, day)",
            "CREATE TABLE depot.accounts (id INT, balance INT) STORED AS ORC TBLPROPERTIES ('transactional'='true')",
            "INSERT INTO depot.accounts VALUES (1, 100), (2, 200)",
            "CREATE EXTERNAL TABLE depot.daily (total INT) PARTITIONED BY (day STRING) LOCATION '/theirs/daily'",
            "INSERT INTO depot.daily PARTITION (day) VALUES (1000, 'sun'), (2000, 'mon')",
        ):
            hive.rows(statement)

    def state():
        with contextlib.closing(cluster.connect()) as hive:
            listings = [
                hive.rows(f"SHOW {what}") for what in ("DATABASES", "TABLES IN depot", "PARTITIONS depot.daily")
            ]
        return listings, [sorted(cluster.hdfs.files(root)) for root in ("/theirs", "/user/hive/warehouse")]

    before = state()
    files = {
        "queries/etl.sql": ETL,
        "expected/etl.csv": "312,1012\n",
        "expected/etl.accounts.csv": "1,105\n2,200\n3,7\n",
    }
    files |= {"expected/etl.daily.csv": "1000,sun\n5,mon\n7,tue\n", "expected/etl.stage.csv": "1,5,mon\n3,7,tue\n"}
    with attached_as_status_says() as attach:
        runs = run(
            tmp_path, f"{attach}engines: tez\nrounds: 3\nwarmups: 0\ndatasets: {{it: {{database: depot}}}}", files
        )
        planned = hivebench("plan", tmp_path / "test.yaml").stdout
    assert list(runs.status) == ["ok"] * 3
    assert state() == before
    assert "accounts, with its rows" in planned and "stage, without rows" in planned


@pytest.mark.slow
def test_a_script_that_would_read_the_original_through_a_view_fails_and_changes_nothing(hive, tmp_path):
    for statement in (
        "CREATE DATABASE seen",
        "CREATE TABLE seen.t (n INT)",
        "CREATE VIEW seen.v AS SELECT n FROM seen.t",
    ):
        hive.rows(statement)
    write_files(tmp_path, {"queries/q.sql": "INSERT INTO t VALUES (1); SELECT count(*) FROM v"})
    with attached_as_status_says() as attach:
        file = experiment_file(tmp_path, f"workload: .\n{attach}{ONCE}datasets: {{it: {{database: seen}}}}")
        done = hivebench("run", file, "--out", tmp_path / "run")
    assert done.returncode == 1
    assert "The view v would still read seen.t itself" in load(tmp_path / "run").runs.error.item()
    assert hive.rows("SELECT * FROM seen.t") == []
