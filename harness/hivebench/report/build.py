"""Writes everything that is derived from a run's record."""

from pathlib import Path

from hivebench.paths import write_whole
from hivebench.report.analysis import Analysis
from hivebench.report.figures import write_figures
from hivebench.report.page import report_page
from hivebench.results.frames import frames, write_csv
from hivebench.results.run import Run


def write_report(run: Run, folder: Path, figures: bool = True) -> Analysis:
    tables = frames(run)
    write_csv(tables.runs, folder / "runs.csv")
    if len(tables.statements):
        write_csv(tables.statements, folder / "statements.csv")
    write_csv(tables.tasks, folder / "tasks.csv")
    analysis = Analysis(run)
    write_whole(folder / "report.html", report_page(analysis))
    if figures:
        write_figures(analysis, folder / "figures")
    return analysis
