"""What an experiment file may say. docs/experiments.md describes every key."""

import itertools
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
)

from hivebench.experiment import spelling
from hivebench.experiment.spelling import QUERIES

EngineName = Literal["mr", "tez", "spark"]
Profile = Literal["default", "stock"]
Format = Literal["text", "orc", "parquet"]
Split = Literal["in-order", "round-robin", "hash", "range", "random-unequal"]
SkewedKey = Literal["customer", "part", "supplier"]
Settings = dict[str, str]

# What Hive 3.1 reads without Hadoop's native libraries. The first is the default.
COMPRESSIONS: dict[Format, list[str]] = {
    "text": ["none", "gzip", "bzip2"],
    "orc": ["zlib", "snappy", "none"],
    "parquet": ["snappy", "gzip", "none"],
}

EmptyIsDefault = BeforeValidator(lambda value: {} if value is None else value)
Word = BeforeValidator(spelling.word)
Name = Annotated[str, AfterValidator(spelling.name)]
Names = Annotated[list[Name], BeforeValidator(spelling.one_or_more)]
Identifier = Annotated[str, BeforeValidator(spelling.identifier)]
Scale = Annotated[float, Field(ge=0.05, le=1000)]
Queries = Annotated[list[str], BeforeValidator(spelling.queries), Field(min_length=1)]
Engines = Annotated[list[EngineName], BeforeValidator(spelling.engines), Field(min_length=1)]
SettingKey = Annotated[str, AfterValidator(spelling.setting_key)]
Variant = Annotated[dict[SettingKey, Annotated[str, AfterValidator(spelling.setting_value)]], EmptyIsDefault]
Rate = Annotated[int, Field(ge=100_000), BeforeValidator(spelling.bytes_per_second)]
Limit = TypeVar("Limit")
# One limit for all the workers, or one for each.
PerWorker = Annotated[
    list[Annotated[Limit | None, BeforeValidator(spelling.no_limit)]],
    BeforeValidator(spelling.one_or_more),
    Field(min_length=1),
]


class Cell(NamedTuple):
    cluster: str
    dataset: str
    engine: str
    variant: str
    query: str


class Limits(NamedTuple):
    """One worker's: bytes per second, bytes per second, and cores."""

    disk: float | None = None
    link: float | None = None
    cpus: float | None = None


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Placement(Section):
    zipf: float = Field(default=0, ge=0, le=10)
    weights: Annotated[list[Annotated[float, Field(ge=0, le=1e9)]] | None, BeforeValidator(spelling.items)] = None
    lowered_from: int | None = Field(default=None, ge=2, le=32)
    deletion: Annotated[Literal["hdfs", "balanced"] | None, Word] = None

    @property
    def is_left_to_hdfs(self) -> bool:
        return self.lowered_from is not None and self.deletion != "balanced"

    def shares(self, workers: int) -> list[float]:
        """The share of the replicas that each worker should hold."""
        weights = self.weights or [rank**-self.zipf for rank in range(1, workers + 1)]
        return [weight / sum(weights) for weight in weights]


class Values(Section):
    zipf: float = Field(default=0, ge=0, le=4)
    keys: Annotated[list[SkewedKey], BeforeValidator(spelling.items), Field(min_length=1)] = [
        "customer",
        "part",
        "supplier",
    ]


class Buckets(Section):
    column: Identifier
    count: int = Field(ge=1, le=1000)


class Dataset(Section):
    scale: Scale | None = None
    placement: Annotated[Placement, BeforeValidator(lambda value: {} if spelling.word(value) == "even" else value)] = (
        Placement()
    )
    replication: int = Field(default=1, ge=1, le=32)
    block_size: Annotated[
        Annotated[int, Field(ge=1 << 16, le=1 << 30)] | None, BeforeValidator(spelling.block_bytes)
    ] = None
    values: Annotated[Values, BeforeValidator(lambda value: {} if spelling.word(value) == "uniform" else value)] = (
        Values()
    )
    format: Annotated[Format, Word] = "text"
    compression: Annotated[str | None, Word] = None
    statistics: bool = False
    split: Annotated[Split, Word] = "in-order"
    split_by: dict[Identifier, Identifier] = {}
    partitions: dict[Identifier, Identifier] = {}
    buckets: dict[Identifier, Buckets] = {}

    @property
    def codec(self) -> str:
        return self.compression or COMPRESSIONS[self.format][0]


class ClusterSpec(Section):
    workers: int = Field(default=3, ge=1, le=32)
    slots: int | None = Field(default=None, ge=1, le=64)
    disk: PerWorker[Rate] = [None]
    link: PerWorker[Rate] = [None]
    cpus: PerWorker[Annotated[float, Field(ge=0.2, le=256)]] = [None]
    profile: Annotated[Profile, Word] = "default"

    def limits(self) -> dict[str, Limits]:
        """By worker."""
        each = zip(itertools.cycle(self.disk), itertools.cycle(self.link), itertools.cycle(self.cpus), strict=False)
        return {f"worker{number}": Limits(*next(each)) for number in range(1, self.workers + 1)}


def _or_plural(name: str, plural: str) -> Any:
    return Field(default=None, validation_alias=AliasChoices(name, plural))


class Combination(Section):
    """The cells that have one of the named levels of each factor that is named."""

    cluster: Names | None = _or_plural("cluster", "clusters")
    dataset: Names | None = _or_plural("dataset", "datasets")
    engine: Engines | None = _or_plural("engine", "engines")
    variant: Names | None = _or_plural("variant", "variants")
    query: Queries | None = _or_plural("query", "queries")

    def holds(self, cell: Cell) -> bool:
        named = (self.cluster, self.dataset, self.engine, self.variant, self.query)
        return all(levels is None or level in levels for levels, level in zip(named, cell, strict=True))


class Experiment(Section):
    name: Name
    workload: Annotated[Literal["tpch"], BeforeValidator(lambda value: str(value).lower().replace("-", ""))] = "tpch"
    scale: Scale = 0.1
    queries: Queries = QUERIES
    engines: Engines = ["mr", "tez", "spark"]
    datasets: dict[Name, Annotated[Dataset, EmptyIsDefault]] = Field(default={"uniform": Dataset()}, min_length=1)
    variants: dict[Name, Variant] = Field(default={"default": {}}, min_length=1)
    # What the clusters have in common. Code reads `clusters`, which is never empty.
    cluster: Annotated[ClusterSpec, EmptyIsDefault] = ClusterSpec()
    clusters: dict[Name, ClusterSpec] = Field(default={"default": ClusterSpec()}, min_length=1, validate_default=True)
    only: Annotated[list[Combination], BeforeValidator(spelling.one_or_more)] = []
    rounds: int = Field(default=3, ge=1, le=1000)
    seed: int = 1
    timeout: float = Field(default=3600, gt=0)

    @field_validator("clusters", mode="before")
    @classmethod
    def _inherit(cls, clusters: Any, info: ValidationInfo) -> Any:
        common = info.data.get("cluster", ClusterSpec()).model_dump()

        def whole(own: Any) -> Any:
            given = own.model_dump(exclude_unset=True) if isinstance(own, ClusterSpec) else own or {}
            return common | given if isinstance(given, dict) else given

        return {name: whole(own) for name, own in clusters.items()} if isinstance(clusters, dict) else clusters

    def scale_of(self, dataset: str) -> float:
        return self.datasets[dataset].scale or self.scale

    def cells(self) -> list[Cell]:
        crossed = itertools.product(self.clusters, self.datasets, self.engines, self.variants, self.queries)
        return [
            cell
            for cell in itertools.starmap(Cell, crossed)
            if not self.only or any(combination.holds(cell) for combination in self.only)
        ]

    @property
    def executions(self) -> int:
        return self.rounds * len(self.cells())
