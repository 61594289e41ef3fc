"""Figures over the nodes, the clusters, or a number that a factor's levels differ in."""

from statistics import geometric_mean

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hivebench.report.analysis import Analysis, Number
from hivebench.report.effects import Effect, Setup
from hivebench.report.figures import canvas
from hivebench.report.figures.canvas import MOST, new_figure
from hivebench.report.figures.light_seaborn import sns
from hivebench.report.layouts import placed
from hivebench.report.words import MUTED, level

_MOST_NODES = 24


def blocks(analysis: Analysis) -> Figure:
    datasets = placed(analysis.run)[:MOST]
    frame = pd.DataFrame(
        {"dataset": each.name, "node": node, "replicas": held.blocks, "asked": held.asked}
        for each in datasets
        for node, held in each.whole.items()
    ).astype({"asked": float})
    fullest = set(frame.groupby("node").replicas.max().nlargest(_MOST_NODES).index)
    which = "per node" if len(fullest) == frame.node.nunique() else "on the fullest nodes"
    figure, [axes] = new_figure(analysis, f"HDFS blocks {which}, as read back; lines mark what was asked", 1, 2)
    nodes = [node for node in frame.node.unique() if node in fullest]
    common = {"x": "node", "order": nodes, "hue": "dataset", "hue_order": frame.dataset.unique(), "ax": axes}
    sns.barplot(frame, y="replicas", palette=MUTED[: len(datasets)], saturation=1, errorbar=None, **common)
    for bars in axes.containers:
        axes.bar_label(bars, padding=4)  # type: ignore[arg-type]
    if frame.asked.notna().any():
        marks = {"marker": "_", "size": 260 / len(nodes) / len(datasets), "linewidth": 1, "jitter": False}
        sns.stripplot(
            frame, y="asked", palette=["#D55E00"] * len(datasets), dodge=True, legend=False, **marks, **common
        )
    axes.set(xlabel="", ylim=(0, 1.2 * frame.replicas.max()))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    canvas.fit_labels(axes, nodes)
    canvas.legend_above(axes)
    return figure


def curves(analysis: Analysis, numbers: dict[str, Number]) -> Figure:
    heading = "Geometric mean of the queries that were right throughout"
    figure, panels = new_figure(analysis, heading, min(len(numbers), MOST), 2.3)
    for axes, (name, number) in zip(panels, numbers.items(), strict=False):
        frame = pd.DataFrame(_points(analysis, number), columns=["engine", "with", "at", "seconds"])
        if len(frame):
            style = {"style": "with", "markers": True} if frame["with"].nunique() > 1 else {"marker": "o"}
            palette = canvas.engine_palette(analysis)
            sns.lineplot(frame, x="at", y="seconds", hue="engine", palette=palette, errorbar=None, **style, ax=axes)
            sns.move_legend(axes, "upper left", bbox_to_anchor=(1, 1))
            axes.set_xticks(sorted(set(frame["at"])))
        axes.set(xlabel=name, ylabel="seconds", ylim=(0, axes.get_ylim()[1] * 1.1))
        axes.grid(axis="y")
    return figure


def _points(analysis: Analysis, number: Number) -> list[tuple[str, str, float, float]]:
    """A line for each combination of the other factors."""
    (factor, values), medians, points = number, analysis.timings.medians, []
    lines: dict[Setup, list[Setup]] = {}
    for setup in (each for each in analysis.timings.setups if getattr(each, factor) in values):
        lines.setdefault(setup.without(factor), []).append(setup)
    for line, setups in lines.items():
        queries = [each for each in analysis.experiment.queries if all(at.cell(each) in medians for at in setups)]
        others = ", ".join(level(line, other) for other in analysis.varied if other != factor)
        for setup in setups if queries and len(setups) > 1 else []:
            seconds = geometric_mean(medians[setup.cell(query)] for query in queries)
            points.append((analysis.experiment.titles[line.engine], others, values[getattr(setup, factor)], seconds))
    return points


def clusters(analysis: Analysis, effects: list[Effect]) -> Figure:
    """How what a dataset or variant costs depends on the hardware."""
    changes: dict[str, list[Effect]] = {}
    for each in effects:
        new, base = (", ".join(level(setup, name) for name in analysis.varied[1:]) for setup in (each.new, each.base))
        changes.setdefault(f"{new} over {base}", []).append(each)
    figure, panels = new_figure(analysis, "Ratio of times on each cluster", min(len(changes), MOST), 1.8)
    titles, names = analysis.experiment.titles, list(analysis.experiment.clusters)
    for axes, (name, own) in zip(panels, changes.items(), strict=False):
        frame = canvas.ratio_frame(({"place": e.new.cluster, "engine": titles[e.new.engine]}, e.suite) for e in own)
        canvas.ratio_points(axes, frame, canvas.engine_palette(analysis), names)
        axes.set_title(name)
        canvas.fit_labels(axes, names)
    return figure
