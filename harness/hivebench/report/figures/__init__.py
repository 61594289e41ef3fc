"""The main figures as PNG and SVG, at the width of a paper's page."""

import base64
import contextlib
import io
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from hivebench.report.analysis import Analysis
from hivebench.report.figures import by_factor, by_query, studies
from hivebench.report.figures.canvas import STYLE
from hivebench.report.layouts import placed


def write_figures(analysis: Analysis, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with _style():
        for name, draw in _figures(analysis):
            figure = draw(analysis)
            figure.savefig(folder / f"{name}.png", dpi=200)
            figure.set_layout_engine("none")
            figure.savefig(folder / f"{name}.svg", metadata={"Date": None})


def as_address(analysis: Analysis, name: str) -> str:
    """One figure as the source of an image on the page."""
    with _style(), io.BytesIO() as file:
        dict(_figures(analysis))[name](analysis).savefig(file, format="svg", metadata={"Date": None})
        return f"data:image/svg+xml;base64,{base64.b64encode(file.getvalue()).decode()}"


@contextlib.contextmanager
def _style() -> Iterator[None]:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        yield


def _figures(analysis: Analysis) -> Iterator[tuple[str, Callable[[Analysis], Figure]]]:
    if placed(analysis.run):
        yield "blocks", by_factor.blocks
    yield "times", by_query.times
    yield "engines", by_query.engines
    if analysis.changes:
        yield "changes", by_query.changes
    if numbers := {name: each for name, each in analysis.numbers().items() if len(set(each.values.values())) > 2}:
        yield "curves", lambda analysis: by_factor.curves(analysis, numbers)
    within = [each for each in analysis.effects if each.factor in ("dataset", "variant")]
    if within and "cluster" in analysis.varied:
        yield "clusters", lambda analysis: by_factor.clusters(analysis, within)
    if analysis.batches:
        yield "batches", studies.batches
    if analysis.crowds:
        yield "containers", studies.containers
    if analysis.scaling:
        yield "scaling", studies.scaling
    if analysis.gains and analysis.gains.levels:
        yield "gains", studies.gains
