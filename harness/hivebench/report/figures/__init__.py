"""The main figures as PNG and SVG, at the width of a paper's page."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from hivebench.report.analysis import Analysis
from hivebench.report.figures import by_factor, by_query
from hivebench.report.figures.canvas import STYLE
from hivebench.report.layouts import placed


def write_figures(analysis: Analysis, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        for name, figure in _figures(analysis):
            figure.savefig(folder / f"{name}.png", dpi=200)
            figure.set_layout_engine("none")
            figure.savefig(folder / f"{name}.svg", metadata={"Date": None})


def _figures(analysis: Analysis) -> Iterator[tuple[str, Figure]]:
    if placed(analysis.run):
        yield "blocks", by_factor.blocks(analysis)
    yield "times", by_query.times(analysis)
    yield "engines", by_query.engines(analysis)
    if analysis.changes:
        yield "changes", by_query.changes(analysis)
    if numbers := {name: each for name, each in analysis.numbers().items() if len(set(each.values.values())) > 2}:
        yield "curves", by_factor.curves(analysis, numbers)
    within = [each for each in analysis.effects if each.factor in ("dataset", "variant")]
    if within and "cluster" in analysis.varied:
        yield "clusters", by_factor.clusters(analysis, within)
