"""Everything that is concluded from a run, for the page, the figures and the terminal alike."""

import contextlib
import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from hivebench.report import batches, scaling, strategies, summary, upgrade
from hivebench.report.cautions import cautions
from hivebench.report.comparisons import Comparisons
from hivebench.report.decisions import decisions
from hivebench.report.effects import Condition, Effect, Setup
from hivebench.report.explanations import Explanation, explanations
from hivebench.report.findings import findings
from hivebench.report.tuning import Gains
from hivebench.report.words import level
from hivebench.results.experiment import Cell
from hivebench.results.run import Run


class Number(NamedTuple):
    """A number that the levels of one factor differ in, with each level's value where it has one."""

    factor: str
    values: dict[str, float]


class Analysis:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.experiment = run.experiment
        self.varied = [
            factor for factor in Condition._fields if len(getattr(self.experiment, f"{factor.removesuffix('s')}s")) > 1
        ]
        self.comparisons = comparisons = Comparisons(run)
        self.proofs, self.timings, self.batch_timings = (
            comparisons.proofs,
            comparisons.timings,
            comparisons.batch_timings,
        )
        self.effects, self.batch_effects = comparisons.of_queries, comparisons.of_batches
        self.findings = findings(self.timings)
        self.batches = batches.rows(self.batch_timings, comparisons.slow_downs)
        # The batches in which several streams vied for containers.
        self.crowds = [row for row in self.batches if row.typical.containers and len(row.typical.connections) > 1]
        self.scaling = scaling.series(self.timings, self.effects)
        self.gains = Gains(self.timings, self.effects, run.tuned.searches) if run.tuned else None
        self.moves = upgrade.moves(run, self.effects)
        self.decisions = decisions(self.experiment, self.effects, self.batch_effects)
        self.sentences = [
            *upgrade.sentences(self.moves),
            summary.answers(run),
            *(self.gains.sentences() if self.gains else []),
            *scaling.sentences(self.scaling, run),
            *summary.sentences(self.timings, self.effects, self.batch_effects, self.decisions, self.varied),
            *batches.sentences(self.batches, self.batch_effects, self.varied, self.experiment.titles),
            *comparisons.sentences(),
            *strategies.lacking(run),
        ]
        self.cautions = list(cautions(self.timings, [*self.effects, *self.batch_effects]))
        # A cell without a time shows why instead.
        self.problems: dict[Cell, str] = {proof.cell: "not as named" for proof in self.proofs if proof.missed}
        self.problems |= {
            each.cell: each.status for each in sorted(run.problems, key=lambda each: each.status == "wrong")
        }
        # The engines are compared within each of these.
        conditions = list(dict.fromkeys(setup.condition for setup in self.timings.setups))
        shown = {Setup.of(cell).condition for cell in (*self.timings.times, *self.problems)}
        self.conditions = [each for each in conditions if each in shown] or conditions

    def name(self, condition: Condition) -> str:
        return ", ".join(level(condition, factor) for factor in self.varied) or condition.dataset

    def describe(self, cell: Cell) -> str:
        return f"{cell.query} on {self.experiment.titles[cell.engine]}, {self.name(Setup.of(cell).condition)}"

    def place(self, setup: Setup, but: str) -> str:
        return summary.place(self.run, setup, self.varied, but)

    def level(self, setup: Setup, factor: str) -> str:
        return self.experiment.titles[setup.engine] if factor == "engine" else level(setup, factor)

    def engines_under(self, condition: Condition) -> list[str]:
        planned = {cell.engine for cell in self.experiment.cells if Setup.of(cell).condition == condition}
        return [engine for engine in self.experiment.engines if engine in planned]

    def has_row(self, condition: Condition, query: str) -> bool:
        cells = (condition.cell(engine, query) for engine in self.experiment.engines)
        return any(cell in self.timings.medians or cell in self.problems for cell in cells)

    def unlike(self, cell: Cell, other: Cell) -> str:
        """Its levels that the other does not have."""
        factors = [name for name in Setup._fields if getattr(cell, name) != getattr(other, name)]
        return ", ".join(self.level(Setup.of(cell), factor) for factor in factors)

    @cached_property
    def explanations(self) -> list[Explanation]:
        return explanations(self.timings, self.effects)

    @cached_property
    def changes(self) -> dict[str, list[Effect]]:
        return self.changes_among(self.effects)

    def changes_among(self, effects: list[Effect]) -> dict[str, list[Effect]]:
        """What each level of a factor did on every engine, under a name such as "skewed over uniform".
        The largest come first."""
        found: dict[str, list[Effect]] = {}
        for each in summary.by_size(effects):
            if each.factor != "engine":
                found.setdefault(self._change_name(each.new, each.base), []).append(each)
        return found

    def _change_name(self, new: Setup, base: Setup) -> str:
        differing = [factor for factor in self.varied if getattr(new, factor) != getattr(base, factor)]
        name = " over ".join(", ".join(level(side, factor) for factor in differing) for side in (new, base))
        if new.engine != base.engine:
            name += f" with {self.experiment.titles[base.engine]}"
        shared = ", ".join(level(new, factor) for factor in self.varied if factor not in differing)
        return f"{name} ({shared})" if shared else name

    def numbers(self) -> dict[str, Number]:
        found: dict[str, Number] = {}
        for factor, named, values in self._described_levels():
            for name, value in values.items():
                with contextlib.suppress(ValueError):
                    if math.isfinite(number := float(str(value))):
                        found.setdefault(name, Number(factor, {})).values[named] = number
        return {name: number for name, number in found.items() if len(set(number.values.values())) > 1}

    def _described_levels(self) -> Iterator[tuple[str, str, Mapping[str, object]]]:
        for name, cluster in self.experiment.clusters.items():
            # The units of a limit that all workers share.
            units = {"disk": ("disk MB/s", 1e6), "link": ("link Mbit/s", 1e6 / 8), "cpus": ("cpus", 1)}
            limits = {
                label: limit[0] / unit
                for kind, (label, unit) in units.items()
                if len(set(limit := getattr(cluster, kind))) == 1 and limit[0]
            }
            yield "cluster", name, {"workers": cluster.workers, "slots": cluster.slots, **limits}
        for name, dataset in self.experiment.datasets.items():
            by_law = not dataset.placement.weights and not dataset.placement.lowered_from
            numbers = {
                "placement θ": dataset.placement.zipf if by_law else None,
                "value skew z": dataset.values.zipf,
                "replication": dataset.replication,
                "block MB": dataset.block_size and dataset.block_size / 1e6,
                "scale": self.experiment.scale_of(name),
            }
            yield "dataset", name, numbers
        for name, variant in self.experiment.variants.items():
            yield "variant", name, {key: value for key, value in variant.keys.items() if "." in key}
