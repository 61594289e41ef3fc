"""What all the figures share."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FormatStrFormatter, NullLocator

from hivebench.report.analysis import Analysis
from hivebench.report.figures.light_seaborn import sns
from hivebench.report.layouts import workload_name
from hivebench.report.words import counted, engine_colour, ratio_range, ratio_ticks
from hivebench.stats.ratios import Ratio

_WIDTH = 7.2
# A figure with more panels or series than this cannot be read; the page shows them all.
MOST = 8
STYLE: Any = {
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
# Of a bar or a point: the median of its rows, with a line from the least to the greatest.
SPAN: Any = {"estimator": "median", "errorbar": ("pi", 100), "err_kws": {"linewidth": 0.8}}


def new_figure(analysis: Analysis, heading: str, rows: int, height: float, **options: Any) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(_WIDTH, 0.9 + rows * height), layout="constrained")
    figure.suptitle(heading, x=0.01, ha="left", fontweight="bold", fontsize=10)
    run, shape = analysis.run, analysis.run.starts[-1].shape
    # With `rounds: auto`, cells differ in how often they ran.
    repeats = f"up to {counted(run.sessions, 'session')}" if run.scheduled else counted(run.rounds, "round")
    cluster = f"{counted(shape.workers, 'emulated worker')}; {shape.describe_limits()}; {shape.profile} profile"
    if "cluster" in analysis.varied:
        emulated = not any(each.attach for each in analysis.experiment.clusters.values())
        cluster = counted(len(analysis.experiment.clusters), "cluster") + (
            " emulated on one machine" if emulated else ""
        )
    elif shape.attach:
        cluster = "an attached cluster"
    source = f"{workload_name(analysis.experiment)}; {cluster}; {repeats}"
    figure.supxlabel(source, x=0.01, ha="left", fontsize=7, color="#555555", wrap=True)
    return figure, list(figure.subplots(rows, squeeze=False, **options).flat)


def engine_palette(analysis: Analysis) -> dict[str, str]:
    """By title."""
    return {analysis.experiment.titles[engine]: engine_colour(engine) for engine in analysis.experiment.engines}


def legend_above(axes: Axes) -> None:
    if legend := axes.get_legend():
        longest = max(len(text.get_text()) for text in legend.get_texts())
        # Long names would run into the panel's title.
        columns = max(1, min(4, 70 // (longest + 6)))
        sns.move_legend(axes, "lower right", bbox_to_anchor=(1, 1), ncols=columns, title=None, borderaxespad=0)


def ratio_frame(ratios: Iterable[tuple[Mapping[str, object], Ratio]]) -> pd.DataFrame:
    """Three rows for each, so that seaborn's median and range of them are its value and its judged interval."""
    return pd.DataFrame(
        {**names, "ratio": end or ratio.value, "hollow": ratio.is_tested and ratio.verdict == "undecided"}
        for names, ratio in ratios
        for end in (ratio.low, ratio.value, ratio.high)
    )


def ratio_points(axes: Axes, frame: pd.DataFrame, palette: dict[str, str], order: list[str], along: str = "x") -> None:
    """Of a `ratio_frame` with the columns `place` and `engine`. The places lie `along` one axis."""
    across = "y" if along == "x" else "x"
    engines = [name for name in palette if name in set(frame.engine)]
    style: dict[str, Any] = {
        along: "place",
        across: "ratio",
        "order": order,
        "hue": "engine",
        "hue_order": engines,
        "palette": palette,
    }
    style |= {
        "dodge": len(engines) > 1 and 0.5,
        "linestyle": "none",
        "markersize": 3.5,
        "markeredgewidth": 1,
        "ax": axes,
    }
    sns.pointplot(frame, **style, **SPAN)
    if frame.hollow.any():
        hollow = frame[frame.hollow]
        sns.pointplot(
            hollow, **style, estimator="median", errorbar=None, markerfacecolor="white", legend=False, zorder=3
        )
    limits = ratio_range(frame.ratio.to_numpy().reshape(-1, 3).tolist())
    axes.set(
        **{f"{across}scale": "log", f"{across}lim": limits, f"{across}label": "above 1 is slower", f"{along}label": ""}
    )
    (axes.axhline if along == "x" else axes.axvline)(1, color="black", linewidth=0.7)
    axis = getattr(axes, f"{across}axis")
    axis.set_major_locator(FixedLocator(ratio_ticks(*limits)))
    axis.set_major_formatter(FormatStrFormatter("%g×"))
    axis.set_minor_locator(NullLocator())
    axis.grid()
    legend_above(axes)


def fit_labels(axes: Axes, names: list[str]) -> None:
    """Turns the names along the bottom where they would run into each other."""
    if len(names) * (max(map(len, names)) + 1) > 100:
        axes.tick_params(axis="x", labelrotation=90, labelsize=min(8, 420 / len(names)))
