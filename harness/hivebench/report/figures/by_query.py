"""Figures with a column for each query."""

import pandas as pd
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from hivebench.report.analysis import Analysis
from hivebench.report.effects import Setup
from hivebench.report.figures import canvas
from hivebench.report.figures.canvas import MOST, SPAN, new_figure
from hivebench.report.figures.light_seaborn import sns
from hivebench.report.words import MUTED

# With more queries than this, each comparison gets a panel of its own.
_FEW_QUERIES = 3
_MOST_LABELLED = 30


def times(analysis: Analysis) -> Figure:
    experiment, shown = analysis.experiment, list(map(analysis.name, analysis.conditions[:MOST]))
    frame = pd.DataFrame(
        [
            (cell.query, cell.engine, analysis.name(Setup.of(cell).condition), each.seconds)
            for cell in analysis.timings.times
            for each in analysis.run.right[cell]
        ],
        columns=["query", "engine", "condition", "seconds"],
    )
    spans = "; lines span the rounds" if analysis.run.rounds > 1 else ""
    heading = f"Median time per query, each engine on its own scale{spans}"
    figure, panels = new_figure(analysis, heading, len(experiment.engines), 1.4)
    for axes, engine in zip(panels, experiment.engines, strict=True):
        own = frame[frame.engine == engine]
        order = {"order": experiment.queries, "hue_order": shown, "palette": MUTED[: len(shown)], "saturation": 1}
        if len(own):
            has_legend = len(shown) > 1 and not any(each.get_legend() for each in panels)
            sns.barplot(
                own, x="query", y="seconds", hue="condition", dodge=True, **order, **SPAN, legend=has_legend, ax=axes
            )
        for cell, problem in analysis.problems.items():
            name = analysis.name(Setup.of(cell).condition)
            if cell.engine == engine and cell not in analysis.timings.times and name in shown:
                # Where its bar would be.
                place = experiment.queries.index(cell.query) + 0.8 * ((shown.index(name) + 0.5) / len(shown) - 0.5)
                axes.text(place, 0, f" {problem}", rotation=90, ha="center", va="bottom", color="#B3261E")
        axes.set(title=experiment.titles[engine], xlabel="", xlim=(-0.6, len(experiment.queries) - 0.4))
        axes.set_xticks(range(len(experiment.queries)), experiment.queries)
        axes.grid(axis="y")
        canvas.fit_labels(axes, experiment.queries)
        canvas.legend_above(axes)
    return figure


def engines(analysis: Analysis) -> Figure:
    experiment, timings, conditions = analysis.experiment, analysis.timings, analysis.conditions[:MOST]
    height = 0.45 + 0.27 * len(experiment.engines)
    figure, panels = new_figure(analysis, "Time over that of the fastest engine", len(conditions), height)
    style = {"cmap": "Blues", "norm": LogNorm(1, timings.worst_over_best()), "cbar": False, "linewidths": 0.5}
    for axes, condition in zip(panels, conditions, strict=True):
        cells = {
            engine: {query: condition.cell(engine, query) for query in experiment.queries}
            for engine in experiment.engines
        }
        ratios = pd.DataFrame(
            {
                experiment.titles[engine]: {
                    q: timings.over_best(c) if c in timings.medians else None for q, c in own.items()
                }
                for engine, own in cells.items()
            },
            dtype=float,
        ).T
        is_labelled = len(experiment.queries) <= _MOST_LABELLED
        if ratios.notna().any(axis=None):
            sns.heatmap(ratios, annot=is_labelled, fmt=".1f", annot_kws={"size": 7}, xticklabels=True, **style, ax=axes)
        axes.set_title(analysis.name(condition))
        axes.tick_params(length=0, labelrotation=0)
        canvas.fit_labels(axes, experiment.queries)
    return figure


def changes(analysis: Analysis) -> Figure:
    titles, palette, queries = analysis.experiment.titles, canvas.engine_palette(analysis), analysis.experiment.queries
    tested = any(each.suite.is_tested for each in analysis.effects)
    heading = "Ratio of times" + (", with the intervals that were judged; hollow where undecided" if tested else "")
    if len(queries) <= _FEW_QUERIES:
        names = list(analysis.changes)[: 2 * MOST]
        figure, [axes] = new_figure(analysis, heading, 1, 0.6 + 0.38 * len(names))
        suites = (
            ({"place": name, "engine": titles[each.new.engine]}, each.suite)
            for name in names
            for each in analysis.changes[name]
        )
        canvas.ratio_points(axes, canvas.ratio_frame(suites), palette, names, along="y")
        return figure
    shown = dict(list(analysis.changes.items())[:MOST])
    figure, panels = new_figure(analysis, heading, len(shown), 2.1)
    for axes, (name, effects) in zip(panels, shown.items(), strict=True):
        frame = canvas.ratio_frame(
            ({"place": query, "engine": titles[each.new.engine]}, ratio)
            for each in effects
            for query, ratio in (each.queries | {"all": each.suite}).items()
        )
        by_effect = frame[frame.place != "all"].groupby("place").ratio.median().sort_values(ascending=False)
        canvas.ratio_points(axes, frame, palette, order := ["all", *by_effect.index])
        for band in range(0, len(order), 2):
            axes.axvspan(band - 0.5, band + 0.5, color="#f3f3f3", linewidth=0, zorder=0)
        axes.set(title=name, xlim=(-0.5, len(order) - 0.5))
        canvas.fit_labels(axes, order)
    return figure
