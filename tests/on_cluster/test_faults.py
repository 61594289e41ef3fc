"""What goes wrong in a long sweep, done to real clusters of local processes: `make test-faults`."""

import contextlib
import json
import random
import signal
import socket
import subprocess
import threading
import time

import psutil
import pytest
from conftest import COMMAND, experiment_file, hivebench
from real import await_line, cluster_processes, kept_cluster, kill_node, running_until

from hivebench import load
from hivebench.cluster import lifecycle
from hivebench.paths import cache
from hivebench.results.clusters import ClusterRequest
from hivebench.results.folder import RunFolder
from hivebench.waiting import wait_for

pytestmark = pytest.mark.faults

OWN = "cluster: {workers: 2, slots: 1}\n"
# Each task of these sleeps, so that a test knows when one is under way.
SLEEPING = "SELECT count(*) AS n FROM numbers WHERE reflect('java.lang.Thread', 'sleep', n * {}L) = 'null'"
QUERIES = {"quick": SLEEPING.format(0), "slow": SLEEPING.format(5000), "endless": SLEEPING.format(3_600_000)}


@pytest.fixture(scope="module")
def workload(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workload")
    files = {"schema.sql": "CREATE TABLE numbers (n INT)", "data/numbers.csv": "n\n1\n"}
    for name, sql in QUERIES.items():
        files |= {f"queries/{name}.sql": sql, f"expected/{name}.csv": "n\n1\n"}
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def command(workload, tmp_path):
    def command(text, engines="tez", rounds=1):
        file = experiment_file(
            tmp_path, f"workload: {workload}\nengines: {engines}\nrounds: {rounds}\nwarmups: 0\n{text}"
        )
        return ["run", file, "--out", tmp_path / "run", *([] if "attach" in text else ["--backend", "local"])]

    return command


@contextlib.contextmanager
def in_second_query(arguments):
    with running_until("[1/", *arguments, cwd=None) as process:
        time.sleep(2)
        yield process


def outcome(process, tmp_path):
    printed = process.stderr.read()
    assert process.wait() == 0, printed
    return RunFolder(tmp_path / "run").read()


def listening():
    return {each.laddr for each in psutil.net_connections("tcp") if each.status == psutil.CONN_LISTEN}


def test_sigterm_stops_our_cluster_and_leaves_a_report(command, tmp_path):
    with in_second_query(command(OWN + "queries: [quick, endless]")) as process:
        process.terminate()
        assert process.wait(20) == 130
    assert cluster_processes() == []
    assert "1 of 2 executions are done" in (tmp_path / "run/report.html").read_text()


def test_a_dead_worker_and_a_dead_hiveserver2_are_recorded_and_the_query_is_tried_again(command, tmp_path):
    with in_second_query(command(OWN + "queries: [quick, slow]")) as process:
        # HiveServer2 then cannot close the session, and the run must not wait for that.
        [worker] = {
            each.environ()["HIVEBENCH_NODE"] for each in cluster_processes() if "DAGAppMaster" in str(each.cmdline())
        }
        kill_node(worker)
        record = RunFolder(tmp_path / "run")
        assert wait_for(lambda: len(record.read().warmups) == 2, 120)
        time.sleep(2)
        kill_node("hiveserver2")
        run = outcome(process, tmp_path)
    assert [each.error.split()[:2] for each in run.voided] == [[worker, "stopped."], ["hiveserver2", "stopped."]]
    assert list(load(tmp_path / "run").runs.status) == ["ok", "failed", "failed", "ok"]
    # Each restored cluster had its blocks read back before it was warmed up.
    kinds = [each.type for each in record.records() if each.type != "plan"]
    assert kinds[-8:] == ["start", "dataset", "warmup", "execution"] * 2
    assert f"The cluster was restored 2 times: {worker} stopped and" in (tmp_path / "run/report.html").read_text()
    assert cluster_processes() == []


def test_ten_kills_at_random_moments_lose_and_repeat_nothing(command, tmp_path):
    arguments, before, draw = command(OWN + "queries: quick", rounds=1), listening(), random.Random(8)
    variants = ", ".join(f"v{number}: " for number in range(100))
    arguments[1].write_text(f"{arguments[1].read_text()}\nvariants: {{{variants}}}")
    record, finished = RunFolder(tmp_path / "run"), []
    # Starting takes far longer than the queries, so half of the moments are drawn from each.
    for among_queries in draw.sample([False, True] * 5, 10):
        with subprocess.Popen([*COMMAND, *map(str, arguments)], stderr=subprocess.PIPE, text=True) as process:
            if among_queries:
                await_line(process, "] round 1")
            time.sleep(draw.uniform(0, 2 if among_queries else 30))
            process.kill()
        assert process.returncode == -signal.SIGKILL
        now = record.read().executions if record.exists() else []
        assert now[: len(finished)] == finished
        finished = now
    done = hivebench(*arguments)
    assert done.returncode == 0, done.stderr
    run = record.read()
    planned = json.loads(hivebench("plan", arguments[1], "--json").stdout)
    assert [each.id for each in run.executions] == [each["id"] for each in planned]
    assert 5 <= len(finished) < len(planned)
    assert len(run.starts) > 5
    assert wait_for(lambda: not cluster_processes(), 10)
    assert (listening() - before, list(cache("clusters").glob("run-*"))) == (set(), [])


class TestOnAKeptCluster:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def cluster(cls):
        with kept_cluster(ClusterRequest(workers=2, slots=1)) as cluster:
            yield cluster

    def test_ctrl_c_cancels_the_application_and_leaves_the_cluster_up(self, cluster, command, tmp_path):
        with in_second_query(command(OWN + "queries: [quick, endless]", engines="mr")) as process:
            assert wait_for(lambda: cluster.yarn.allocation().containers >= 2, 30)
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130
        assert (cluster.applications(), cluster.yarn.allocation().containers) == (set(), 0)
        assert lifecycle.kept_cluster().backend.stopped_nodes() == []
        assert "1 of 2 executions are done" in (tmp_path / "run/report.html").read_text()

    def test_a_query_that_times_out_is_gone_before_the_next_starts(self, cluster, command, tmp_path):
        assert hivebench(*command(OWN + "queries: [endless, quick]\ntimeout: 4")).returncode == 1
        timed_out, after = RunFolder(tmp_path / "run").read().executions
        assert (timed_out.status, after.status) == ("timeout", "ok")
        applications = cluster.web.json("resourcemanager", "/ws/v1/cluster/apps")["apps"]["app"]
        its = max(
            (each for each in applications if each["startedTime"] / 1000 < timed_out.started_at.timestamp()),
            key=lambda each: each["startedTime"],
        )
        assert 0 < its["finishedTime"] / 1000 < after.started_at.timestamp()

    def test_a_pause_voids_the_timing_and_a_second_run_harms_nothing(self, command, tmp_path):
        arguments = command(OWN + "queries: [quick, slow]")
        with in_second_query(arguments) as process:
            process.send_signal(signal.SIGSTOP)
            second = hivebench(*arguments)
            time.sleep(7)
            process.send_signal(signal.SIGCONT)
            run = outcome(process, tmp_path)
        assert (second.returncode, f"run test, process {process.pid}" in second.stderr) == (3, True)
        assert [(each.query, "slept or was paused" in each.error) for each in run.voided] == [("slow", True)]
        assert [each.status for each in run.executions] == ["ok", "ok"]

    def test_a_dropped_connection_is_recorded_and_the_query_is_tried_again(
        self, cluster, command, tmp_path, monkeypatch
    ):
        monkeypatch.setenv("HIVEBENCH_PASSWORD", cluster.backend.password)
        cluster.hdfs.write("/theirs/numbers", [b"1\n"], "worker1", 1 << 20)
        with contextlib.closing(cluster.connect()) as hive:
            hive.rows("CREATE EXTERNAL TABLE numbers (n INT) LOCATION '/theirs'")
        with Relay(cluster.backend.address("hiveserver2")) as relay:
            text = f"cluster: {{attach: '127.0.0.1:{relay.port}'}}\ndatasets: {{it: {{database: default}}}}\n"
            with in_second_query(command(text + "queries: [quick, slow]")) as process:
                relay.drop()
                run = outcome(process, tmp_path)
        assert [(each.query, "hiveserver2 does not answer" in each.error) for each in run.voided] == [("slow", True)]
        assert [each.status for each in run.executions] == ["ok", "ok"]

    def test_what_queries_leave_behind_does_not_pile_up(self, cluster, command):
        variants = ", ".join(f"v{number}: " for number in range(20))
        text = f"queries: quick\nvariants: {{{variants}}}\nonly: [{{engine: [tez, spark]}}, {{variant: [v1, v2]}}]"
        counts = []
        with running_until("[10/", *command(OWN + text, engines="[mr, tez, spark]"), cwd=None) as process:
            # Just before each pruning but the first, so with ten executions' worth.
            for number in (19, 39):
                await_line(process, f"[{number}/")
                files = [file.name for file in cluster.backend.home.glob("worker*/**/*")]
                histories = list(cluster.hdfs.files("/history"))
                counts += [
                    len(histories),
                    *(sum(name.startswith(start) for name in files) for start in ("syslog_attempt", "shuffle_")),
                ]
            assert process.wait() == 0
        # A query has two tasks, and Spark writes two files for its shuffle.
        assert 0 < max(counts) <= 2 * 11, counts

    @pytest.mark.parametrize("engine", ["mr", "tez", "spark"])
    def test_a_failed_task_gives_its_exception(self, command, tmp_path, engine):
        broken = "{hive.exec.compress.output: true, mapreduce.output.fileoutputformat.compress.codec: no.such.Codec}"
        assert hivebench(*command(f"{OWN}queries: quick\nvariants: {{broken: {broken}}}", engine)).returncode == 1
        assert "no.such.Codec" in RunFolder(tmp_path / "run").read().executions[0].error


class Relay(contextlib.AbstractContextManager):
    """Passes connections on to an address, until told to drop those that it has."""

    def __init__(self, address):
        self._address, self._sockets = address, []
        self._server = socket.create_server(("127.0.0.1", 0))
        self.port = self._server.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def __exit__(self, *error):
        self._sockets.append(self._server)
        self.drop()

    def drop(self):
        for each in self._sockets:
            self._end(each)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                pair = [self._server.accept()[0], socket.create_connection(self._address)]
                self._sockets += pair
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=self._pass, args=ends, daemon=True).start()

    def _pass(self, source, sink):
        with contextlib.suppress(OSError):
            while content := source.recv(1 << 16):
                sink.sendall(content)
        self._end(sink)

    @staticmethod
    def _end(connection):
        with contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)
