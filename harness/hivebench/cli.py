"""The command line. Commands import what they need when they run, so that each starts quickly."""

import gc
import json
import logging
import re
import shlex
import signal
import sys
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from hivebench.errors import ClusterError, HivebenchError, InputError

if TYPE_CHECKING:
    from hivebench.cluster.managed import Managed
    from hivebench.results.experiment import Experiment
    from hivebench.results.folder import RunFolder
    from hivebench.sql.secrets import Secrets

app = typer.Typer(
    help="Which Hive engine, data layout and settings make your queries faster, by how much, and why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    # Rich would take longer to load than all the rest of --help.
    rich_markup_mode=None,
)
cluster_app = typer.Typer(help="Keep a cluster running between runs.", no_args_is_help=True)
app.add_typer(cluster_app, name="cluster")


class BackendName(StrEnum):
    docker = "docker"
    local = "local"
    attach = "attach"


File = Annotated[str, Argument(help="An experiment file, or the name of a shipped one, such as demo.")]
Folder = Annotated[Path, Argument(help="A run folder.")]
Out = Annotated[Path | None, Option(help="The run folder. Default: a new or unfinished one under results/.")]
Backend = Annotated[
    BackendName | None, Option(help="Default: attach if FILE says so, else docker if it answers, else local.")
]
WorkloadName = Annotated[str | None, Option(help="Run this folder's tables and SQL in place of the file's workload.")]
Engines = Annotated[str | None, Option(help="Only these engines, with commas between them.")]
Queries = Annotated[str | None, Option(help="Only these queries, such as 1,6 or 1-5.")]
Datasets = Annotated[str | None, Option(help="Only these datasets, such as uniform,skewed.")]
RequireChecked = Annotated[bool, Option("--require-checked", help="Exit with 1 if an answer is unchecked, too.")]
Minutes = Annotated[float | None, Option(help="The most that --rounds auto may take.")]
Rounds = Annotated[str | None, Option(help="How many times each cell runs, or auto: until the suites are decided.")]


class _MaskingFormatter(logging.Formatter):
    secrets: "Secrets | None" = None

    def format(self, record: logging.LogRecord) -> str:
        from hivebench.sql.secrets import Secrets, secrets_in_text

        text = super().format(record)
        return (self.secrets or Secrets()).including(secrets_in_text(text)).mask(text)


def _read(file: str, flags: Mapping[str, object] | None = None) -> "Experiment":
    """From here on, messages have its secrets masked."""
    from hivebench.experiment.reader import read_experiment
    from hivebench.experiment.workload import secrets_of

    experiment = read_experiment(file, flags)
    _MaskingFormatter.secrets = secrets_of(experiment)
    return experiment


@app.command()
def run(
    file: File,
    out: Out = None,
    backend: Backend = None,
    workload: WorkloadName = None,
    engines: Engines = None,
    queries: Queries = None,
    datasets: Datasets = None,
    rounds: Rounds = None,
    minutes: Minutes = None,
    require_checked: RequireChecked = False,
) -> None:
    """Run an experiment, or resume it, and write its report."""
    from hivebench.run.sweep import sweep

    flags = {"workload": workload, "engines": engines, "queries": queries, "datasets": datasets, "rounds": rounds}
    experiment = _read(file, flags | {"minutes": minutes})
    _conclude(sweep(experiment, backend and backend.value, out), require_checked)


@app.command()
def tune(
    file: File,
    out: Out = None,
    backend: Backend = None,
    workload: WorkloadName = None,
    engines: Engines = None,
    queries: Queries = None,
    datasets: Datasets = None,
    rounds: Rounds = None,
    minutes: Annotated[float | None, Option(help="The search's budget for each engine.")] = None,
    trials: Annotated[int | None, Option(help="The most executions of each query on each engine.")] = None,
    require_checked: RequireChecked = False,
) -> None:
    """Search for the engine and settings that make each query fastest, and measure the gain afresh."""
    from hivebench.tune.tune import tune

    flags = {"workload": workload, "engines": engines, "queries": queries, "datasets": datasets, "rounds": rounds}
    experiment = _read(file, flags | {"tune.minutes": minutes, "tune.trials": trials})
    _conclude(tune(experiment, backend and backend.value, out), require_checked)


def _conclude(folder: "RunFolder", require_checked: bool) -> None:
    from hivebench.report.analysis import Analysis
    from hivebench.report.terminal import print_summary

    results = folder.read()
    print_summary(Analysis(results), folder.path)
    raise typer.Exit(1 if results.problems or (require_checked and results.unchecked) else 0)


@app.command()
def plan(
    file: File,
    as_json: Annotated[bool, Option("--json", help="A list with one object for each execution.")] = False,
    workload: WorkloadName = None,
    engines: Engines = None,
    queries: Queries = None,
    datasets: Datasets = None,
    rounds: Rounds = None,
    minutes: Minutes = None,
) -> None:
    """Check an experiment, list its executions in order and estimate its time. Starts nothing."""
    from hivebench.run.preview import as_objects, print_plan

    flags = {"workload": workload, "engines": engines, "queries": queries, "datasets": datasets, "rounds": rounds}
    experiment = _read(file, flags | {"minutes": minutes})
    if as_json:
        print(json.dumps(as_objects(experiment), indent=1))
    else:
        print_plan(experiment)


@app.command()
def merge(file: File, queries: Queries = None) -> None:
    """Print an experiment's queries as one script with a shared scan. Starts nothing."""
    from hivebench.experiment.merged_batches import merged

    experiment = _read(file, {"queries": queries})
    found = merged(experiment, experiment.batches()[0])
    for query, reason in found.alone.items():
        print(f"{query} is left out, as {reason}.", file=sys.stderr)
    if not found.table:
        raise InputError("No two of the queries can share a scan")
    print(found.text, end="")


@app.command()
def generate(file: File, out: Annotated[Path, Option(help="Gets each table's files, as <dataset>/<table>/*.")]) -> None:
    """Write an experiment's data without starting a cluster."""
    from hivebench.data.export import export

    export(_read(file), out)
    print(out)


@app.command()
def doctor(
    file: Annotated[str, Argument(help="Check for this experiment's needs.")] = "demo", backend: Backend = None
) -> None:
    """Check that this machine can run an experiment, and download what it needs. Exits with 3 if it cannot."""
    from hivebench.run.doctor import examine

    examine(_read(file), backend and backend.value)


@app.command()
def init(folder: Annotated[Path, Argument(help="A new or empty folder.")]) -> None:
    """Write a small working example of a workload of your own."""
    from hivebench.experiment.example import write_example

    print(f"Try it with: hivebench run {shlex.quote(str(write_example(folder)))}")


@app.command("import")
def import_log(
    logs: Annotated[
        list[Path], Argument(help="HiveServer2's logs or Hive's query history: files, gzipped or folders.")
    ],
    out: Annotated[Path, Option(help="A new or empty folder for the workload.")],
    top: Annotated[int, Option(min=1, max=10_000, help="How many kinds of query to keep, the costliest first.")] = 20,
    hiveserver2: Annotated[str, Option(help="The address for its experiment file.")] = "localhost:10000",
) -> None:
    """Make a workload of the queries that cost most. Those that differ only in literals count as one."""
    from hivebench.experiment.importing import import_workload

    print(import_workload(logs, out, top, hiveserver2))


@app.command()
def schema() -> None:
    """Print the JSON Schema of an experiment file, for an editor."""
    from hivebench.paths import SCHEMA_FILE

    print(SCHEMA_FILE.read_text(encoding="utf-8"), end="")


@app.command()
def inspect(
    table: Annotated[str, Argument(help="table, or database.table")],
    file: Annotated[str | None, Argument(help="An experiment with `attach`, whose addresses are used.")] = None,
    hiveserver2: Annotated[str | None, Option(help="host:port, or a JDBC URL.")] = None,
    webhdfs: Annotated[str | None, Option(help="The NameNode's web address.")] = None,
    user: Annotated[str | None, Option(help="The password is read from HIVEBENCH_PASSWORD.")] = None,
    ca_file: Annotated[str | None, Option(help="The certificates to trust, as PEM, PKCS#12 or JKS.")] = None,
) -> None:
    """Show how a table's blocks lie on the nodes. Without addresses, on the cluster from `cluster up`."""
    from hivebench.cluster.attached import Attached
    from hivebench.data import inspection
    from hivebench.experiment.reader import read_attach
    from hivebench.report.terminal import print_spread

    attach = read_attach(file, {"hiveserver2": hiveserver2, "webhdfs": webhdfs, "user": user, "ca_file": ca_file})
    if attach and not attach.webhdfs:
        raise InputError("Only the NameNode knows where blocks are: give its web address as --webhdfs")
    print_spread(table, inspection.inspect(Attached(attach) if attach else _kept_cluster(), table))


@app.command()
def report(folder: Folder, require_checked: RequireChecked = False) -> None:
    """Rebuild a run's report, figures and CSV files from its record."""
    from hivebench.results.folder import RunFolder

    results = RunFolder(folder).read()
    if not results.executions:
        raise InputError(f"{folder} has no finished execution yet")

    from hivebench.report.build import write_report
    from hivebench.report.terminal import print_summary

    print_summary(write_report(results, folder), folder)
    raise typer.Exit(1 if results.problems or (require_checked and results.unchecked) else 0)


def _percentage(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?\s*%", text.strip()):
        raise typer.BadParameter("write a percentage, such as 10%")
    return float(text.strip().removesuffix("%")) / 100


@app.command()
def compare(
    a: Annotated[Path, Argument(help="The earlier run folder.")],
    b: Annotated[Path, Argument(help="The later run folder.")],
    out: Annotated[Path | None, Option(help="The HTML file. Default: compare.html in B.")] = None,
    fail_if_slower: Annotated[
        float | None,
        Option(
            parser=_percentage, metavar="PERCENT", help="Exit with 1 if anything is significantly slower by this much."
        ),
    ] = None,
) -> None:
    """Say what got faster or slower from A to B, and how the two set-ups differ."""
    from hivebench.report import for_ci
    from hivebench.report.compare import Comparison
    from hivebench.report.page import comparison_page
    from hivebench.report.terminal import print_comparison
    from hivebench.results.folder import RunFolder
    from hivebench.results.frames import comparison_frame, write_csv

    comparison = Comparison(RunFolder(a).read(), RunFolder(b).read(), fail_if_slower)
    page = out or b / "compare.html"
    page.parent.mkdir(parents=True, exist_ok=True)
    page.write_text(comparison_page(comparison, (str(a), str(b))), encoding="utf-8")
    write_csv(comparison_frame(comparison.rows()), page.with_suffix(".csv"))
    # A run folder has its own.
    prefix = "compare-" if RunFolder(page.parent).record.exists() else ""
    for name, text in for_ci.of_comparison(comparison, fail_if_slower is not None).items():
        page.with_name(prefix + name).write_text(text, encoding="utf-8")
    print_comparison(comparison, page)
    raise typer.Exit(1 if comparison.faults or (fail_if_slower is not None and comparison.fails_gate) else 0)


@cluster_app.command()
def up(
    file: Annotated[str | None, Argument(help="Take this experiment's cluster, or its first.")] = None,
    backend: Backend = None,
) -> None:
    """Start a cluster that stays up. Runs use it when it fits their experiment."""
    from hivebench.cluster import lifecycle
    from hivebench.engines.readiness import prove_engines
    from hivebench.results.clusters import ClusterRequest

    spec = next(iter(_read(file).clusters.values())) if file else ClusterRequest()
    cluster = lifecycle.up(lifecycle.shape_for(spec, backend and backend.value), prove_engines)
    print(cluster.describe())


@cluster_app.command()
def status(
    as_json: Annotated[bool, Option("--json", help="One object with the keys of `attach`, and the password.")] = False,
) -> None:
    """Show the kept cluster's nodes and addresses. Exits with 3 unless all are running."""
    cluster = _kept_cluster()
    if not as_json:
        print(cluster.describe())
    cluster.nodes.require_running()
    if as_json:
        print(json.dumps(cluster.attach_keys(), indent=1))


@cluster_app.command()
def logs(
    node: Annotated[str | None, Argument(help="Such as hiveserver2 or worker1. Default: the end of every log.")] = None,
) -> None:
    """Show the kept cluster's logs."""
    backend = _kept_cluster().backend
    if node is None:
        for each in backend.nodes:
            print(f"==> {each}", *backend.log(each).splitlines()[-20:], sep="\n")
    elif node in backend.nodes:
        print(backend.log(node), end="")
    else:
        raise InputError(f"There is no node {node}. The nodes are {', '.join(backend.nodes)}.")


@cluster_app.command()
def down() -> None:
    """Stop the kept cluster and delete its data."""
    from hivebench.cluster import lifecycle

    lifecycle.down()
    print("No cluster is up.")


def _kept_cluster() -> "Managed":
    from hivebench.cluster import lifecycle

    if cluster := lifecycle.kept_cluster():
        return cluster
    raise ClusterError("No cluster is up. Start one with `hivebench cluster up`.")


def main() -> None:
    # Loading libraries and records makes many objects and few cycles, so look for those less often.
    gc.set_threshold(50_000)
    logger = logging.getLogger("hivebench")
    handler = logging.StreamHandler()
    handler.setFormatter(_MaskingFormatter())
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    # Libraries log what they go on to raise, such as each refused connection while Hive starts.
    logging.getLogger().addHandler(logging.NullHandler())
    # Typer turns an interrupt into exit status 130. A shell starts background jobs with SIGINT ignored.
    for interrupt in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interrupt, signal.default_int_handler)
    # A terminal that closes ends a run as an interrupt does, unless nohup says otherwise.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        app(prog_name="hivebench")
    except HivebenchError as error:
        logger.error("error: %s", error)
        sys.exit(error.exit_status)
    except OSError as error:
        logger.error("error: %s", error)
        sys.exit(InputError.exit_status)
