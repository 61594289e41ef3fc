"""Figures of batches, of who held the containers, of scaling, and of what a search gained."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hivebench.report.analysis import Analysis
from hivebench.report.figures import canvas
from hivebench.report.figures.canvas import MOST, SPAN, new_figure
from hivebench.report.figures.light_seaborn import sns
from hivebench.report.words import colour, engine_colour


def batches(analysis: Analysis) -> Figure:
    rows = sorted(analysis.batches, key=lambda row: row.figures["seconds"] or 0)[: 4 * MOST]
    frame = pd.DataFrame(
        {"name": analysis.place(row.setup, ""), "engine": analysis.level(row.setup, "engine"), "seconds": batch.seconds}
        for row in rows
        for batch in analysis.batch_timings.batches[row.setup]
    )
    heading = "Time until all the queries were done" + ("; lines span the rounds" if analysis.run.rounds > 1 else "")
    figure, [axes] = new_figure(analysis, heading, 1, 0.4 + 0.22 * len(rows))
    style = {"hue": "engine", "palette": canvas.engine_palette(analysis), "saturation": 1, "legend": False}
    sns.barplot(frame, y="name", x="seconds", **style, **SPAN, ax=axes)
    for place, (_, seconds) in enumerate(frame.groupby("name", sort=False).seconds):
        axes.annotate(
            f"{seconds.median():.0f} s", (seconds.max(), place), (4, 0), textcoords="offset points", va="center"
        )
    axes.set(ylabel="", xlim=(0, 1.1 * frame.seconds.max()))
    axes.grid(axis="x")
    return figure


def containers(analysis: Analysis) -> Figure:
    """Seaborn's axes have no stacked steps."""
    rows = analysis.crowds[:MOST]
    heading = "Containers that each stream held, its master among them; triangles mark arrivals"
    figure, panels = new_figure(analysis, heading, len(rows), 1.15, sharex=True, sharey=True)
    for axes, row in zip(panels, rows, strict=True):
        batch = row.typical
        times, held = zip(*batch.containers, (batch.seconds, batch.containers[-1][1]), strict=True)
        palette = {f"stream {number + 1}": colour(number) for number in range(len(batch.connections))}
        axes.stackplot(times, np.transpose(held), colors=list(palette.values()), step="post", linewidth=0)
        arrivals = pd.DataFrame(
            {"stream": list(palette), "at": [each.arrived for each in batch.connections], "held": 0}
        )
        marks = {"marker": "^", "edgecolor": "black", "clip_on": False, "in_layout": False, "zorder": 3}
        has_legend = axes is panels[0] and len(palette) <= MOST
        sns.scatterplot(arrivals, x="at", y="held", hue="stream", palette=palette, legend=has_legend, **marks, ax=axes)
        axes.set(title=analysis.place(row.setup, ""), xlabel="", ylabel="")
        axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        canvas.legend_above(axes)
    panels[-1].set(xlabel="seconds", xlim=(0, max(row.typical.seconds for row in rows)))
    return figure


def scaling(analysis: Analysis) -> Figure:
    shown = analysis.scaling[:MOST]
    heading = "What more workers gained; hollow where the host's cores were the limit"
    figure, panels = new_figure(analysis, heading, len(shown), 2.1)
    for axes, series in zip(panels, shown, strict=True):
        points, ink = series.points, engine_colour(series.points[0].setup.engine)
        measured = canvas.ratio_frame(({"workers": each.workers, "line": "measured"}, each.gain) for each in points)
        models = pd.DataFrame(
            {"workers": each.workers, "line": line, "ratio": value}
            for each in points
            for line, value in (("ideal", each.ideal), ("fullest node's bound", each.bound))
        )
        lines = {"hue": "line", "style": "line", "palette": [ink, "#777777", "black"], "err_style": "bars"}
        frame = pd.concat([measured, models], ignore_index=True)
        sns.lineplot(frame, x="workers", y="ratio", estimator="median", errorbar=("pi", 100), **lines, ax=axes)
        workers, gains = [each.workers for each in points], [each.gain.value for each in points]
        fills = ["white" if each.is_host_bound else ink for each in points]
        sns.scatterplot(x=workers, y=gains, facecolor=fills, edgecolor=ink, linewidth=1, zorder=3, ax=axes)
        top = 1.3 * max(*gains, *models.ratio)
        axes.set(title=series.name, ylabel=series.kind, xticks=workers, ylim=(0, top))
        axes.grid(axis="y")
        sns.move_legend(axes, "best", title=None)
    return figure


def gains(analysis: Analysis) -> Figure:
    levels = sorted(analysis.gains.levels if analysis.gains else [], key=lambda each: each.suite.value)[: 4 * MOST]
    frame = canvas.ratio_frame(
        ({"place": analysis.name(each.new.condition), "engine": analysis.level(each.new, "engine")}, each.suite)
        for each in levels
    )
    heading = "Time over the default's, with the intervals that were judged; hollow where undecided"
    figure, [axes] = new_figure(analysis, heading, 1, 0.6 + 0.38 * frame.place.nunique())
    canvas.ratio_points(axes, frame, canvas.engine_palette(analysis), list(frame.place.unique()), along="y")
    return figure
