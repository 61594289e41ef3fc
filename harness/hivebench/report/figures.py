"""The main figures as PNG and SVG, at the width of a paper's page."""

import math
import warnings
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FormatStrFormatter, MaxNLocator, NullLocator

from hivebench.report.analysis import Analysis
from hivebench.report.stats import Ratio
from hivebench.report.words import colour, counted, ratio_ticks, size, title
from hivebench.results.records import Cell

_WIDTH = 7.2
# A figure with more panels or series than this cannot be read; the page shows them all.
_MOST = 8
_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "hivebench",
    "text.parse_math": False,
}
_MARKERS = "osD^v"


def write_figures(analysis: Analysis, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|constrained_layout not applied")
        for name, figure in _figures(analysis):
            figure.savefig(folder / f"{name}.png", dpi=200)
            figure.set_layout_engine("none")
            figure.savefig(folder / f"{name}.svg", metadata={"Date": None})


def _figures(analysis: Analysis) -> Iterator[tuple[str, Figure]]:
    yield "blocks", _blocks(analysis)
    yield "times", _times(analysis)
    yield "engines", _engines(analysis)
    if analysis.changes:
        yield "changes", _changes(analysis)
    curves = {name: values for name, values in analysis.numeric_factors().items() if len(set(values.values())) > 2}
    if curves:
        yield "curves", _curves(analysis, curves)


def _panels(analysis: Analysis, heading: str, rows: int, height: float, **options: Any) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(_WIDTH, 0.9 + rows * height), layout="constrained")
    figure.suptitle(heading, x=0.01, ha="left", fontweight="bold", fontsize=10)
    shape = analysis.run.starts[-1].shape
    scales = ", ".join(
        dict.fromkeys(f"{analysis.experiment.scale_of(name):g}" for name in analysis.experiment.datasets)
    )
    disk = f"disks emulated at {size(shape.disk)}/s" if shape.disk else "no disk limit"
    rounds = max(execution.round for execution in analysis.run.executions)
    cluster = f"{counted(shape.workers, 'worker')}; {disk}; {shape.profile} profile"
    source = f"Derived from TPC-H, scale {scales}; {cluster}; {counted(rounds, 'round')}"
    figure.supxlabel(source, x=0.01, ha="left", fontsize=7, color="#555555")
    return figure, list(figure.subplots(rows, squeeze=False, **options).flat)


def _legend(axes: Axes, handles: list[Any], names: list[str]) -> None:
    axes.legend(
        handles,
        names,
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=min(4, len(names)),
        borderaxespad=0,
        borderpad=0.1,
    )


def _times(analysis: Analysis) -> Figure:
    experiment, timings, layouts = analysis.experiment, analysis.timings, analysis.layouts[:_MOST]
    heading = "Median time per query, each engine on its own scale" + (
        "; lines span the rounds" if experiment.rounds > 1 else ""
    )
    figure, panels = _panels(analysis, heading, len(experiment.engines), 1.4)
    width = 0.8 / len(layouts)
    for axes, engine in zip(panels, experiment.engines, strict=True):
        bars = []
        for number, (dataset, variant) in enumerate(layouts):
            cells = [Cell(dataset, engine, variant, query) for query in experiment.queries]
            places = np.arange(len(cells)) - 0.4 + (number + 0.5) * width
            bars.append(axes.bar(places, [timings.medians.get(cell, 0) for cell in cells], width, color=colour(number)))
            spans = [list(timings.times.get(cell, {0: 0}).values()) for cell in cells]
            axes.vlines(places, list(map(min, spans)), list(map(max, spans)), color="black", linewidth=0.6)
            for place, cell in zip(places, cells, strict=True):
                if cell not in timings.medians and cell in analysis.problems:
                    axes.text(
                        place, 0, f" {analysis.problems[cell]}", rotation=90, ha="center", va="bottom", color="#B3261E"
                    )
        axes.set(title=title(engine), ylabel="seconds", xlim=(-0.6, len(experiment.queries) - 0.4), ylim=(0, None))
        axes.set_xticks(range(len(experiment.queries)), experiment.queries)
        axes.grid(axis="y")
        if axes is panels[0]:
            _legend(axes, bars, [analysis.layout_name(*layout) for layout in layouts])
    return figure


def _engines(analysis: Analysis) -> Figure:
    experiment, timings, layouts = analysis.experiment, analysis.timings, analysis.layouts[:_MOST]
    figure, panels = _panels(
        analysis, "Time over that of the fastest engine", len(layouts), 0.45 + 0.27 * len(experiment.engines)
    )
    worst = timings.worst_over_best()
    for axes, (dataset, variant) in zip(panels, layouts, strict=True):
        cells = [
            [Cell(dataset, engine, variant, query) for query in experiment.queries] for engine in experiment.engines
        ]
        ratios = np.array(
            [[timings.over_best(cell) if cell in timings.medians else np.nan for cell in row] for row in cells]
        )
        axes.imshow(ratios, cmap="Blues", norm=LogNorm(1, worst), aspect="auto", interpolation="none")
        for (row, column), ratio in np.ndenumerate(ratios):
            missing = analysis.problems.get(cells[row][column], "")[:5]
            ink = "#B3261E" if np.isnan(ratio) else "white" if ratio > worst**0.6 else "black"
            weight = "bold" if ratio == 1 else "normal"
            axes.text(
                column,
                row,
                missing if np.isnan(ratio) else f"{ratio:.1f}",
                ha="center",
                va="center",
                color=ink,
                size=7,
                weight=weight,
            )
        axes.set_xticks(range(len(experiment.queries)), experiment.queries)
        axes.set_yticks(range(len(experiment.engines)), [title(engine) for engine in experiment.engines])
        axes.set_title(analysis.layout_name(dataset, variant))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    return figure


def _changes(analysis: Analysis) -> Figure:
    changes = dict(list(analysis.changes.items())[:_MOST])
    tested = any(each.suite.p is not None for each in analysis.effects)
    heading = "Ratio of times" + (", with 95% intervals; hollow where the difference is not clear" if tested else "")
    figure, panels = _panels(analysis, heading, len(changes), 2.1)
    columns = [*analysis.experiment.queries, "all"]
    for axes, (name, effects) in zip(panels, changes.items(), strict=True):
        marks, extremes = [], [1.0]
        for position, each in enumerate(effects):
            number = list(analysis.experiment.engines).index(each.new.engine)  # type: ignore[arg-type]
            ratios: dict[str, Ratio] = each.queries | {"all": each.suite}
            places = [columns.index(query) + (position - (len(effects) - 1) / 2) * 0.26 for query in ratios]
            lows, highs = ([getattr(ratio, end) or ratio.value for ratio in ratios.values()] for end in ("low", "high"))
            fills = [colour(number) if ratio.real or ratio.p is None else "white" for ratio in ratios.values()]
            style: Any = {"s": 16, "marker": _MARKERS[number], "edgecolors": colour(number), "zorder": 3}
            axes.vlines(places, lows, highs, color=colour(number), linewidth=0.8)
            axes.scatter(places, [ratio.value for ratio in ratios.values()], facecolors=fills, **style)
            marks.append(axes.scatter([], [], facecolors=colour(number), **style))
            extremes += lows + highs
        axes.axhline(1, color="black", linewidth=0.7)
        for band in range(len(columns) - 1, -1, -2):
            axes.axvspan(band - 0.5, band + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
        axes.set(title=name, yscale="log", ylabel="above 1 is slower", xlim=(-0.5, len(columns) - 0.5))
        axes.set_ylim(min(extremes) / 1.1, max(extremes) * 1.1)
        axes.yaxis.set_major_locator(FixedLocator(ratio_ticks(*axes.get_ylim())))
        axes.yaxis.set_major_formatter(FormatStrFormatter("%g×"))
        axes.yaxis.set_minor_locator(NullLocator())
        axes.set_xticks(range(len(columns)), columns)
        axes.grid(axis="y")
        _legend(axes, marks, [title(each.new.engine) for each in effects])
    return figure


def _blocks(analysis: Analysis) -> Figure:
    datasets = list(analysis.run.datasets.values())[:_MOST]
    figure, [axes] = _panels(analysis, "HDFS blocks per node, as read back from the NameNode", 1, 2)
    width, bars = 0.8 / len(datasets), []
    for number, dataset in enumerate(datasets):
        held = dataset.blocks_on()
        places = np.arange(len(held)) - 0.4 + (number + 0.5) * width
        bars.append(axes.bar(places, list(held.values()), width, color=colour(number)))
        axes.bar_label(bars[-1])
        axes.set_xticks(range(len(held)), list(held), rotation=90 if len(held) > 12 else 0)
    axes.set_ylabel("blocks")
    axes.margins(y=0.1)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(axes, bars, [dataset.name for dataset in datasets])
    return figure


def _curves(analysis: Analysis, curves: dict[str, dict[tuple[str, str], float]]) -> Figure:
    figure, panels = _panels(
        analysis, "Geometric mean of the queries that were right throughout", min(len(curves), _MOST), 2.3
    )
    medians, experiment = analysis.timings.medians, analysis.experiment
    for axes, (name, values) in zip(panels, curves.items(), strict=False):
        lines = []
        for number, engine in enumerate(experiment.engines):
            points: dict[float, list[float]] = {value: [] for value in sorted(values.values())}
            for query in experiment.queries:
                cells = {Cell(dataset, engine, variant, query): value for (dataset, variant), value in values.items()}
                for cell, value in cells.items() if cells.keys() <= medians.keys() else []:
                    points[value].append(medians[cell])
            means = [geometric_mean(seconds) if seconds else math.nan for seconds in points.values()]
            lines += axes.plot(list(points), means, marker=_MARKERS[number], markersize=4, color=colour(number))
        axes.set(xlabel=name, ylabel="seconds", ylim=(0, axes.get_ylim()[1] * 1.1))
        axes.grid(axis="y")
        _legend(axes, lines, [title(engine) for engine in experiment.engines])
    return figure
