"""The HTML pages: each is one file that needs no network."""

import base64
import functools
import gzip
import json
import math
from collections.abc import Iterable
from typing import Any

from hivebench.report import layouts, page_data, words
from hivebench.report.analysis import Analysis
from hivebench.report.compare import Comparison
from hivebench.report.effects import Effect
from hivebench.report.findings import RULES, looked_for
from hivebench.report.templating import TEMPLATES
from hivebench.report.tuning import saving
from hivebench.results.clusters import describe_limit

TEMPLATES.globals |= {"log": math.log, "limit": describe_limit, "layout": layouts.describe}


class RatioAxis:
    """A logarithmic axis that holds 1 and every ratio of these effects."""

    def __init__(self, effects: Iterable[Effect]) -> None:
        ratios = [ratio for each in effects for ratio in (each.suite, *each.queries.values())]
        self._low, self._high = words.ratio_range((ratio.low, ratio.value, ratio.high) for ratio in ratios)
        self.ticks = words.ratio_ticks(self._low, self._high)

    def percent(self, ratio: float) -> float:
        return round(100 * min(max(math.log(ratio / self._low) / math.log(self._high / self._low), 0), 1), 2)


def report_page(analysis: Analysis, is_live: bool = False) -> str:
    cells = page_data.cell_rows(analysis)
    return TEMPLATES.get_template("report.html").render(
        analysis=analysis,
        benchmark=analysis.experiment.benchmark,
        run=analysis.run,
        experiment=analysis.experiment,
        titles=analysis.experiment.titles,
        timings=analysis.timings,
        axis=RatioAxis(each for effects in analysis.changes.values() for each in effects),
        rules={rule: [finding for finding in analysis.findings if finding.rule is rule] for rule in RULES},
        looked_for=functools.partial(looked_for, timings=analysis.timings),
        is_live=is_live,
        address=page_data.address,
        saving=saving,
        cells=cells,
        RatioAxis=RatioAxis,
        figure=functools.partial(_figure, analysis),
        workload=layouts.workload_name(analysis.experiment),
        checks=page_data.checks(analysis.run),
        placed=layouts.placed(analysis.run),
        data=_packed(page_data.for_scripts(analysis)),
    )


def comparison_page(comparison: Comparison, names: tuple[str, str]) -> str:
    return TEMPLATES.get_template("compare.html").render(
        benchmark=comparison.b.run.experiment.benchmark,
        comparison=comparison,
        titles=comparison.titles,
        names=names,
        axis=RatioAxis(comparison.effects),
    )


def _packed(data: dict[str, Any]) -> str:
    """Plans shrink tenfold, and no user's text can end a script element in base 64."""
    return base64.b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)).decode()


def _figure(analysis: Analysis, name: str) -> str:
    # Imported late: most pages have none, and the plotting libraries take a second to load.
    from hivebench.report.figures import as_address

    return as_address(analysis, name)
