"""A run's results in a few plain sentences. Each ratio in them is a row of comparisons.csv, with its verdict."""

from collections import Counter
from collections.abc import Iterator

from hivebench.report.decisions import Decision
from hivebench.report.effects import Effect, Setup, Timings
from hivebench.report.upgrade import place_name
from hivebench.report.words import counted, level, listed
from hivebench.results.run import Run
from hivebench.stats.ratios import Ratio

_MOST_LEVELS = 4
_MOST_DECISIONS = 8
_VERDICTS = {"faster": "faster than", "slower": "slower than", "same": "the same as", "undecided": "undecided against"}


def sentences(
    timings: Timings, effects: list[Effect], of_batches: list[Effect], decisions: list[Decision], varied: list[str]
) -> Iterator[str]:
    run, first, titles = timings.run, timings.setups[0], timings.run.experiment.titles
    # A search has sentences of its own.
    of_variants = [each for each in decisions if each.factor == "variant" and not run.tuned]
    yield from (_variants(each, place(run, each.base, varied, but="variant")) for each in of_variants[:_MOST_DECISIONS])
    if len(of_variants) > _MOST_DECISIONS:
        yield f"The report has {counted(len(of_variants) - _MOST_DECISIONS, 'more such choice')}."
    # A query's time leaves out its stream's wait for a session, so it could name the wrong winner.
    effects = effects if max(run.experiment.streams) == 1 else []
    effects = [each for each in effects if each.factor == "engine" or not run.tuned]
    if run.is_upgrade:
        yield from (_move(run, each, varied) for each in by_size([e for e in effects if e.factor == "cluster"])[:8])
    # As in the decisions, only a batch's time says which engine ran it faster.
    for_batch = _between_engines(of_batches, first)
    if on_baseline := for_batch or _between_engines(effects, first):
        named = [level(first, factor) for factor in varied]
        over = "for the whole batch" if for_batch else _over(on_baseline)
        yield _engines(on_baseline, titles, f" with {listed(named)}" if named else "", over)
    clusters = list(run.experiment.clusters)
    for cluster in clusters[:_MOST_LEVELS]:
        for said in _changes(effects, titles, "dataset", first._replace(cluster=cluster), varied):
            yield f"On cluster {cluster}, {said}" if len(clusters) > 1 else said[0].upper() + said[1:]
    if not run.is_upgrade:
        yield from (said[0].upper() + said[1:] for said in _changes(effects, titles, "cluster", first, varied))
    limits = {shape.describe_limits() for shape in run.shapes.values()}
    if any(any(each) for shape in run.shapes.values() for each in shape.limits().values()):
        which = limits.pop() if len(limits) == 1 else "each cluster has its own limits"
        yield f"The hardware is emulated ({which}), and that sets how much placement matters."


def place(run: Run, setup: Setup, varied: list[str], but: str) -> str:
    """Its levels of the factors that vary, less one."""
    engine = [] if but == "engine" else [run.experiment.titles[setup.engine]]
    return ", ".join([*engine, *(level(setup, factor) for factor in varied if factor != but)])


def by_size(effects: list[Effect]) -> list[Effect]:
    return sorted(effects, key=lambda each: -each.suite.size)


def _variants(decision: Decision, where: str) -> str:
    base = decision.base.variant
    if decision.best:
        lead = f"use {decision.best.new.variant}"
    else:
        lead = f"nothing is proven to beat {base}" if decision.is_open else f"keep {base}"
    took = listed([f"{each.new.variant} took {each.suite.said()}" for each in decision.effects])
    over = "For the whole batch" if decision.is_of_batch else _over(decision.effects).capitalize()
    hidden = "".join(_hidden_by_the_suite(each) for each in decision.effects if each.suite.verdict == "same")
    return f"On {where}, {lead}. {over}, {took} as long as {base}.{hidden}"


def _hidden_by_the_suite(effect: Effect) -> str:
    """Gains on some queries and losses on others may cancel out."""
    queries: dict[str, list[str]] = {}
    for query, ratio in effect.queries.items():
        if ratio.differs:
            queries.setdefault(ratio.verdict, []).append(query)
    said = ", and ".join(f"{verdict} on {listed(own, 4)}" for verdict, own in sorted(queries.items()))
    return f" Query by query, {effect.new.variant} was {said}." if said else ""


def _move(run: Run, effect: Effect, varied: list[str]) -> str:
    new, base = (place_name(run, each.cluster, each.engine) for each in (effect.new, effect.base))
    named = [level(effect.new, factor) for factor in varied if factor != "cluster"]
    where = f", with {listed(named)}" if named else ""
    return f"{new} took {effect.suite.said()} as long as {base}, {_over([effect])}{where}."


def _changes(
    effects: list[Effect], titles: dict[str, str], factor: str, baseline: Setup, varied: list[str]
) -> Iterator[str]:
    """The levels of one factor that made most difference, at the first level of the others."""
    levels: dict[str, list[Effect]] = {}
    for each in by_size(effects):
        differs_alone = each.new.without(factor) == each.base.without(factor)
        if each.factor == factor and each.base.condition == baseline.condition and differs_alone:
            levels.setdefault(getattr(each.new, factor), []).append(each)
    others = [level(baseline, other) for other in varied if other not in (factor, "cluster")]
    for name, own in list(levels.items())[:_MOST_LEVELS]:
        yield (f"with {listed(others)}, " if others else "") + _change(name, getattr(baseline, factor), own, titles)


def answers(run: Run) -> str:
    unchecked = len(run.unchecked)
    left = f" {counted(unchecked, 'answer')} could not be checked." if unchecked else ""
    if not run.problems:
        right = len(run.executions) - unchecked
        agreed = sum(each.checked.reference in ("engines", "clusters") for each in run.executions)
        agreeing = "clusters" if any(each.checked.reference == "clusters" for each in run.executions) else "engines"
        how = f" For {agreed} of them, that means that the {agreeing} agreed." if agreed else ""
        said = (
            f"Every {'checked ' if unchecked else ''}answer was right, in {counted(right, 'execution')}."
            if right
            else ""
        )
        return (said + how + left).strip()
    counts = Counter(execution.status for execution in run.problems)
    words = {
        "wrong": "gave a wrong answer",
        "disputed": "gave a disputed answer",
        "failed": "failed",
        "timeout": "timed out",
    }
    what = listed([f"{count} {words[status]}" for status, count in counts.items()])
    return f"Of {counted(len(run.executions), 'execution')}, {what}. No comparison uses them.{left}"


def _between_engines(effects: list[Effect], baseline: Setup) -> list[Effect]:
    return [each for each in effects if each.factor == "engine" and each.new.condition == baseline.condition]


def _engines(effects: list[Effect], titles: dict[str, str], where: str, over: str) -> str:
    ratios: dict[str, dict[str, Ratio]] = {}
    for each in effects:
        ratios.setdefault(each.base.engine, {})[each.new.engine] = each.suite
        ratios.setdefault(each.new.engine, {})[each.base.engine] = each.suite.inverse()
    best = max(ratios, key=lambda engine: min(ratio.value for ratio in ratios[engine].values()))
    rivals = dict(sorted(ratios[best].items(), key=lambda rival: rival[1].value))
    if len(rivals) < len(ratios) - 1:
        where += ", of those that share a right answer with it"
    as_fast = [titles[engine] for engine, ratio in rivals.items() if ratio.is_tested and not ratio.differs]
    if as_fast:
        is_open = any(ratio.verdict == "undecided" for ratio in rivals.values())
        outcome = "the winner is undecided" if is_open else "took the same time"
        lead = f"{listed([titles[best], *as_fast])} were fastest{where}, and {outcome}"
    else:
        lead = f"{titles[best]} {'was' if all(each.is_tested for each in rivals.values()) else 'looked'} fastest{where}"
    took = listed([f"{titles[engine]} took {ratio.said()}" for engine, ratio in rivals.items()])
    return f"{lead}: {over}, {took} as long as {titles[best]}."


def _change(name: str, base: str, effects: list[Effect], titles: dict[str, str]) -> str:
    suites = [each.suite for each in effects]
    if not any(suite.is_tested for suite in suites):
        directions = {"slower" if suite.value > 1 else "faster" for suite in suites}
        looked = (
            f"{directions.pop()} than {base}"
            if len(directions) == 1
            else f"slower than {base} on some engines and faster on others"
        )
        lead = f"{name} looked {looked}"
    else:
        engines: dict[str, list[str]] = {}
        for each in effects:
            engines.setdefault(_VERDICTS[each.suite.verdict], []).append(titles[each.new.engine])
        said = [
            f"{verdict} {base}" + (f" on {listed(own)}" if len(engines) > 1 else "") for verdict, own in engines.items()
        ]
        lead = f"{name} was {', and '.join(said)}"
    uneven = len({len(each.queries) for each in effects}) > 1
    took = listed(
        [f"{each.suite.said()} on {titles[each.new.engine]}{f' {_over([each])}' if uneven else ''}" for each in effects]
    )
    return f"{effects[0].factor} {lead}: times were {took}."


def _over(effects: list[Effect]) -> str:
    fewest, most = (pick(len(each.queries) for each in effects) for pick in (min, max))
    return f"over {f'{fewest} to ' if fewest < most else ''}{counted(most, 'query', 'queries')}"
