"""What a variant's own keys ask of each engine, and how a plan shows that it was done."""

from dataclasses import dataclass, field

from hivebench.experiment.fields import Settings


@dataclass(frozen=True)
class Sign:
    name: str
    pattern: str


@dataclass(frozen=True)
class Strategy:
    name: str
    common: Settings = field(default_factory=dict)
    by_engine: dict[str, Settings] = field(default_factory=dict)
    plan_has: tuple[Sign, ...] = ()
    plan_lacks: tuple[Sign, ...] = ()
    # Why an engine has no such thing.
    lacking: dict[str, str] = field(default_factory=dict)

    def settings(self, engine: str) -> Settings:
        return self.common | self.by_engine.get(engine, {})


MAP_JOIN = Sign("map join", r"(?m)^ *Map Join Operator")
SHUFFLE_JOIN = Sign("shuffle join", r"(?m)^ *(Merge )?Join Operator")
# Tez merges buckets with the operator of its shuffle join, in a map vertex.
_BUCKET_JOIN = Sign(
    "sort-merge bucket join",
    r"(?s)Sorted Merge Bucket Map Join Operator|Map Operator Tree:(?:(?!Operator Tree:).)*Merge Join Operator",
)
_SKEW_JOIN = Sign("skew join", r"handleSkewJoin: true")
_LOCAL_GROUPS = Sign("grouping before the shuffle", r"mode: hash")
_RAW_GROUPS = Sign("grouping of shuffled rows", r"mode: complete")

_NO_MAP_JOIN = {"hive.auto.convert.join": "false", "hive.auto.convert.sortmerge.join": "false"}
_NO_EXECUTORS = {
    "mr": "MapReduce starts a container for every task, and has no executors to allocate",
    "tez": "Tez asks for containers as its tasks need them, and has no executors to allocate",
}


def _speculation(name: str, value: str) -> Strategy:
    keys = {
        "mr": [
            "mapreduce.map.speculative",
            "mapreduce.reduce.speculative",
            "hive.mapred.reduce.tasks.speculative.execution",
        ],
        "tez": ["tez.am.speculation.enabled"],
        "spark": ["spark.speculation"],
    }
    return Strategy(name, by_engine={engine: dict.fromkeys(own, value) for engine, own in keys.items()})


STRATEGIES: dict[tuple[str, object], Strategy] = {
    ("join", "broadcast"): Strategy(
        "broadcast join",
        {
            "hive.auto.convert.join": "true",
            "hive.auto.convert.sortmerge.join": "false",
            "hive.auto.convert.join.noconditionaltask": "true",
            # Beyond any estimate, so that the smaller side is broadcast whatever its size.
            "hive.auto.convert.join.noconditionaltask.size": str(10**12),
        },
        plan_has=(MAP_JOIN,),
        plan_lacks=(SHUFFLE_JOIN,),
    ),
    ("join", "repartition"): Strategy(
        "repartition join", _NO_MAP_JOIN, plan_has=(SHUFFLE_JOIN,), plan_lacks=(MAP_JOIN, _BUCKET_JOIN, _SKEW_JOIN)
    ),
    ("join", "bucketed"): Strategy(
        "bucketed join",
        {
            "hive.auto.convert.join": "false",
            "hive.auto.convert.sortmerge.join": "true",
            "hive.optimize.bucketmapjoin": "true",
            "hive.optimize.bucketmapjoin.sortedmerge": "true",
        },
        # Tez distrusts the buckets of an external table, as loaded ones are.
        {"tez": {"hive.disable.unsafe.external.table.operations": "false"}},
        plan_has=(_BUCKET_JOIN,),
    ),
    ("join", "skew"): Strategy(
        "skew join",
        _NO_MAP_JOIN | {"hive.optimize.skewjoin": "true"},
        plan_has=(_SKEW_JOIN,),
        lacking={"tez": "Hive plans its run-time skew join for MapReduce and Spark alone"},
    ),
    ("aggregation", "two-phase"): Strategy(
        "two-phase aggregation",
        # Otherwise a task gives up grouping if that does not halve its rows.
        {"hive.map.aggr": "true", "hive.map.aggr.hash.min.reduction": "1.0"},
        plan_has=(_LOCAL_GROUPS,),
    ),
    ("aggregation", "redistribution"): Strategy(
        "redistribution", {"hive.map.aggr": "false"}, plan_has=(_RAW_GROUPS,), plan_lacks=(_LOCAL_GROUPS,)
    ),
    ("allocation", "static"): Strategy(
        "static allocation", {"spark.dynamicAllocation.enabled": "false"}, lacking=_NO_EXECUTORS
    ),
    ("allocation", "dynamic"): Strategy(
        "dynamic allocation",
        {
            "spark.dynamicAllocation.enabled": "true",
            "spark.shuffle.service.enabled": "true",
            # What it starts with. spark-submit refuses 0.
            "spark.executor.instances": "1",
        },
        lacking=_NO_EXECUTORS,
    ),
    ("speculation", True): _speculation("speculation", "true"),
    ("speculation", False): _speculation("no speculation", "false"),
}
