"""Everything that is concluded from a run, for the page, the figures and the terminal alike."""

import contextlib
import math

from hivebench.report.cautions import cautions
from hivebench.report.effects import Effect, Setup, Timings, effects
from hivebench.report.findings import findings
from hivebench.report.summary import sentences
from hivebench.report.words import title
from hivebench.results.records import Cell
from hivebench.results.run import Run


class Analysis:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.experiment = run.experiment
        self.timings = Timings(run)
        self.effects = effects(self.timings)
        self.findings = findings(self.timings)
        self.sentences = list(sentences(self.timings, self.effects))
        self.cautions = list(cautions(self.timings, self.effects))
        # A cell without a time shows why instead.
        self.problems = {
            each.cell: each.status for each in sorted(run.problems, key=lambda each: each.status == "wrong")
        }

    @property
    def layouts(self) -> list[tuple[str, str]]:
        """Every (dataset, variant): the engines are compared within each."""
        return [(dataset, variant) for dataset in self.experiment.datasets for variant in self.experiment.variants]

    def layout_name(self, dataset: str, variant: str) -> str:
        if len(self.experiment.variants) == 1:
            return dataset
        return variant if len(self.experiment.datasets) == 1 else f"{dataset}, {variant}"

    @property
    def changes(self) -> dict[str, list[Effect]]:
        """The effect of each dataset and variant on every engine, under a name such as "skewed over uniform"."""
        found: dict[str, list[Effect]] = {}
        for each in self.effects:
            if each.factor != "engine":
                found.setdefault(f"{self._layout_of(each.new)} over {self._layout_of(each.base)}", []).append(each)
        return found

    def numeric_factors(self) -> dict[str, dict[tuple[str, str], float]]:
        """The numbers in which the layouts differ, with each layout's value where it has one."""
        numbers: dict[str, dict[tuple[str, str], float]] = {}
        for dataset, variant in self.layouts:
            own = {
                "placement θ": self.experiment.datasets[dataset].placement.zipf,
                "scale": self.experiment.scale_of(dataset),
            }
            for name, value in {**own, **self.experiment.variants[variant]}.items():
                with contextlib.suppress(ValueError):
                    if math.isfinite(number := float(str(value))):
                        numbers.setdefault(name, {})[dataset, variant] = number
        return {name: values for name, values in numbers.items() if len(set(values.values())) > 1}

    def describe(self, cell: Cell) -> str:
        return f"{cell.query} on {title(cell.engine)}, {self.layout_name(cell.dataset, cell.variant)}"

    def _layout_of(self, setup: Setup) -> str:
        return self.layout_name(setup.dataset, setup.variant)
