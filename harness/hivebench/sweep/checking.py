"""Gives each cell the checker for its query and rows, with the answers that the run has seen so far."""

from hivebench.cluster.hive import Statement
from hivebench.data.answers import Reference
from hivebench.data.checker import Answer, Checker, Verdict
from hivebench.data.files import DatasetFiles
from hivebench.data.reference import references
from hivebench.errors import ClusterError
from hivebench.experiment.model import Cell, Experiment
from hivebench.experiment.plan import Trial
from hivebench.experiment.workload import Workload, script_for
from hivebench.results.folder import RunFolder
from hivebench.results.run import Run

_FILE = "answer.json"
_OUT_OF_REACH = "DuckDB cannot read an existing database."


class Checking:
    def __init__(self, experiment: Experiment, folder: RunFolder, earlier: Run) -> None:
        self._experiment, self._folder, self._earlier = experiment, folder, earlier
        self._workload = Workload.named(experiment.workload)
        self._checkers: dict[tuple[object, str], Checker] = {}

    def prepare(self, cells: list[Cell], files: dict[str, DatasetFiles]) -> None:
        workload = self._workload
        for dataset in dict.fromkeys(cell.dataset for cell in cells):
            new = {
                cell.query: cell for cell in cells if cell.dataset == dataset and self._key(cell) not in self._checkers
            }
            scripts = {query: script_for(self._experiment, query, dataset) for query in new}
            expected = {query: workload.expected(query) for query in new}
            wanted = {query: script for query, script in scripts.items() if expected[query] is None}
            sources = files[dataset].sources if dataset in files else None
            found = references(workload, sources, wanted, self._experiment.timeout) if sources else {}
            for query, cell in new.items():
                duckdb = found.get(query, _OUT_OF_REACH)
                if sources and workload.is_tpch and isinstance(duckdb, str):
                    raise ClusterError(f"There is no right answer to check {query} by. {duckdb}")
                checker = Checker(scripts[query], expected[query], duckdb, workload.is_tpch, self._seen(cell))
                self._checkers[self._key(cell)] = checker

    def check(self, trial: Trial, answer: Statement | None) -> Verdict:
        checker = self._checkers[self._key(trial.cell)]
        verdict = checker.check(trial.id, answer)
        if verdict.checked.same_as == trial.id:
            self._folder.keep_history(trial.id, _FILE, checker.seen[trial.id].model_dump_json().encode())
        return verdict

    def matching_rows(self, cell: Cell) -> int | None:
        duckdb = self._checkers[self._key(cell)].duckdb
        return duckdb.matching_rows if isinstance(duckdb, Reference) else None

    def _key(self, cell: Cell) -> tuple[object, str]:
        return self._experiment.rows_of(cell), cell.query

    def _seen(self, cell: Cell) -> dict[str, Answer]:
        return {
            each.id: Answer.model_validate_json(self._folder.history(each.id, _FILE))
            for each in self._earlier.executions
            if each.checked.same_as == each.id and self._key(each.cell) == self._key(cell)
        }
