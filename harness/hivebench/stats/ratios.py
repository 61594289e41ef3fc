"""A ratio of times, the interval by which it is judged, and its verdict. docs/method.md gives the reasons."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from scipy.special import stdtrit

from hivebench.stats.estimates import Estimate, Variance, with_shared_noise

Verdict = Literal["faster", "slower", "same", "undecided"]
ALPHA = 0.05
_MOST_SESSIONS = 1000
_WIDEST_SHOWN = 100


class Standard(NamedTuple):
    # Within this share, times are the same.
    threshold: float = 0.1
    # Whether the run may stop at any look that decides.
    looks_repeatedly: bool = False
    # Whether its time has just run out, for the first time.
    is_last_look: bool = False

    def margin(self, variance: Variance, sessions: int, alpha: float) -> float:
        # Half of alpha is for the last look. These shares keep the others within the rest, as tests/stats shows.
        if self.looks_repeatedly:
            alpha /= 2 if self.is_last_look else 6 * math.log(sessions + 1) ** 2
        return math.sqrt(variance.value) * float(stdtrit(variance.freedom, 1 - alpha / 2))


@dataclass
class Ratio:
    """New time over base time. With one session it has no interval."""

    value: float
    low: float | None = None
    high: float | None = None
    verdict: Verdict = "undecided"
    estimate: Estimate | None = None
    # Whether the times differ by more than the period at which the engine is polled.
    is_resolvable: bool = True
    # The level of its interval.
    alpha: float = ALPHA

    @classmethod
    def of(cls, estimate: Estimate, standard: Standard, is_resolvable: bool = True) -> "Ratio":
        ratio = cls(math.exp(estimate.value), estimate=estimate, is_resolvable=is_resolvable)
        ratio.judge(standard, ALPHA)
        return ratio

    def __str__(self) -> str:
        if self.low and self.value > _WIDEST_SHOWN * self.low:
            return f"{self.value:.2f}× (too few sessions to bound it)"
        return f"{self.value:.2f}×" + (f" ({self.low:.2f}–{self.high:.2f})" if self.low else "")

    def said(self) -> str:
        """With its verdict, if it was tested."""
        return f"{str(self).removesuffix(')')}, {self.verdict})" if self.is_tested else str(self)

    def inverse(self) -> "Ratio":
        opposite: dict[Verdict, Verdict] = {"faster": "slower", "slower": "faster"}
        low, high = (1 / self.high, 1 / self.low) if self.low and self.high else (None, None)
        return replace(self, value=1 / self.value, low=low, high=high, verdict=opposite.get(self.verdict, self.verdict))

    @property
    def size(self) -> float:
        """How far it is from 1, in either direction."""
        return abs(math.log(self.value))

    @property
    def is_tested(self) -> bool:
        return self.low is not None

    @property
    def differs(self) -> bool:
        return self.verdict in ("faster", "slower")

    @property
    def excludes_one(self) -> bool:
        return not (self.low or 0) <= 1 <= (self.high or math.inf)

    def judge(self, standard: Standard, alpha: float) -> None:
        if not self.estimate or not self.estimate.variance.freedom:
            return
        # Beyond a millionfold, nothing is known anyway.
        margin = min(standard.margin(self.estimate.variance, self.estimate.sessions, alpha), math.log(1e6))
        self.alpha, self.low, self.high = alpha, self.value / math.exp(margin), self.value * math.exp(margin)
        if not self.is_resolvable:
            self.low, self.high = min(self.low, 1), max(self.high, 1)
        if max(self.high, 1 / self.low) <= 1 + standard.threshold:
            self.verdict = "same"
        else:
            self.verdict = "slower" if self.low > 1 else "faster" if self.high < 1 else "undecided"

    def try_for_same(self, standard: Standard) -> None:
        """A family's correction guards against false differences. Being the same is judged by the ratio's own level."""
        # No difference was found, so its interval is stretched to 1.
        alone = replace(self, is_resolvable=False)
        alone.judge(standard, ALPHA)
        if alone.verdict == "same":
            self.low, self.high, self.verdict = alone.low, alone.high, "same"

    def sessions_needed(self, standard: Standard) -> int | None:
        """In all, to decide it at the last of repeated looks, if its value and its noise stay as they are."""
        if not self.estimate or not self.is_tested:
            return None
        value, (variance, freedom), sessions = self.estimate
        last = standard._replace(looks_repeatedly=True, is_last_look=True)
        for count in range(sessions + 1, _MOST_SESSIONS):
            later = Variance(variance * sessions / count, freedom + count - sessions)
            differs = self.is_resolvable and last.margin(later, count, self.alpha) < abs(value)
            if differs or abs(value) + last.margin(later, count, ALPHA) < math.log(1 + standard.threshold):
                return count
        return _MOST_SESSIONS


def share_noise(suites: Sequence[Ratio]) -> None:
    """Among those of the same queries and engines. They have yet to be judged."""
    shared = with_shared_noise([each.estimate for each in suites if each.estimate])
    for each, estimate in zip(suites, shared, strict=True):
        each.estimate = estimate


def judge_suites(ratios: Iterable[Ratio], standard: Standard) -> None:
    """By Holm's rule, so that the chance of any false difference among them is ALPHA at most."""
    tested = [each for each in ratios if each.is_tested]
    _settle(tested, standard, 0, lambda found: ALPHA / max(1, len(tested) - found))


def judge_queries(ratios: Iterable[Ratio], standard: Standard) -> None:
    """By Benjamini and Hochberg's rule, so that ALPHA of the differences found are expected to be false at most."""
    tested = [each for each in ratios if each.is_tested]
    _settle(tested, standard, len(tested), lambda found: ALPHA * max(1, found) / max(1, len(tested)))


def _settle(ratios: list[Ratio], standard: Standard, found: int, level: Callable[[int], float]) -> None:
    """The level depends on how many differences are found, and that on the level."""
    while True:
        for each in ratios:
            each.judge(standard, level(found))
        if found == (found := sum(each.excludes_one for each in ratios)):
            break
    for each in ratios:
        if each.verdict == "undecided":
            each.try_for_same(standard)
