"""What an experiment file may say. docs/experiments.md describes every key."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ByteSize, ConfigDict, Field, TypeAdapter

EngineName = Literal["mr", "tez", "spark"]
Profile = Literal["default", "stock"]
Settings = dict[str, str]

QUERIES = [f"q{number}" for number in range(1, 23)]
_BOOLEANS = {
    spelling: meaning
    for meaning, words in (("true", "true yes on"), ("false", "false no off"))
    for word in words.split()
    for spelling in (word, word.title())
}


def _items(value: Any) -> Any:
    """A list, a single value and "a, b" all give a list of strings."""
    items = value.split(",") if isinstance(value, str) else value
    return [str(item).strip().lower() for item in items] if isinstance(items, list) else items


def _engines(value: Any) -> Any:
    items = _items(value)
    if not isinstance(items, list):
        return items
    return list(dict.fromkeys("mr" if item in ("mapreduce", "map-reduce") else item for item in items))


def _queries(value: Any) -> Any:
    items = _items(value)
    if not isinstance(items, list):
        return items
    names: list[str] = []
    for item in items:
        match = re.fullmatch(r"all|q?(\d{1,3})(?:\s*-\s*q?(\d{1,3}))?", item)
        first, last = (int(match[1] or 1), int(match[2] or match[1] or len(QUERIES))) if match else (0, 0)
        if not 1 <= first <= last <= len(QUERIES):
            raise ValueError(f"{item!r} is not a TPC-H query: write a number from 1 to 22, or a range such as 1-5")
        names += QUERIES[first - 1 : last]
    return list(dict.fromkeys(names))


def _bytes_per_second(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    match = re.fullmatch(r"([\d.]+\s*([kmg]i?b))\s*/\s*s", value.strip(), re.IGNORECASE)
    if not match:
        raise ValueError(f"{value!r} is not a rate: write it as 8 MB/s")
    if match[2][0].isupper() and match[2].endswith("b"):
        raise ValueError(f"{value!r} could be bits or bytes: write bytes, as in 8 MB/s")
    return int(TypeAdapter(ByteSize).validate_python(match[1]))


def _name(value: str) -> str:
    if not value.strip() or re.search(r"[\x00-\x1f\x7f-\x9f]", value) or len(value.encode()) > 80:
        raise ValueError("a name is one line of 1 to 80 bytes")
    return value


def _setting_key(key: str) -> str:
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", key):
        raise ValueError("not a Hive setting: those have dots, as hive.auto.convert.join has")
    if key == "hive.execution.engine":
        raise ValueError("list engines under `engines`, not in a variant")
    return key


def _setting_value(value: str) -> str:
    # Hadoop reads any word but true and false as "use the default", without a warning.
    return _BOOLEANS.get(value, value)


EmptyIsDefault = BeforeValidator(lambda value: {} if value is None else value)
Name = Annotated[str, AfterValidator(_name)]
Scale = Annotated[float, Field(ge=0.05, le=1000)]
Variant = Annotated[
    dict[Annotated[str, AfterValidator(_setting_key)], Annotated[str, AfterValidator(_setting_value)]], EmptyIsDefault
]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Placement(Section):
    zipf: float = Field(default=0, ge=0, le=10)

    def shares(self, workers: int) -> list[float]:
        """The share of the blocks that each worker should hold."""
        weights = [rank**-self.zipf for rank in range(1, workers + 1)]
        return [weight / sum(weights) for weight in weights]


class Dataset(Section):
    scale: Scale | None = None
    placement: Annotated[Placement, BeforeValidator(lambda value: {} if value == "even" else value)] = Placement()


class ClusterSpec(Section):
    workers: int = Field(default=3, ge=1, le=32)
    slots: int | None = Field(default=None, ge=1, le=64)
    disk: Annotated[Annotated[int, Field(ge=100_000)] | None, BeforeValidator(_bytes_per_second)] = None
    profile: Profile = "default"


class Experiment(Section):
    name: Name
    workload: Annotated[Literal["tpch"], BeforeValidator(lambda value: str(value).lower().replace("-", ""))] = "tpch"
    scale: Scale = 0.1
    queries: Annotated[list[str], BeforeValidator(_queries), Field(min_length=1)] = QUERIES
    engines: Annotated[list[EngineName], BeforeValidator(_engines), Field(min_length=1)] = ["mr", "tez", "spark"]
    datasets: dict[Name, Annotated[Dataset, EmptyIsDefault]] = Field(default={"uniform": Dataset()}, min_length=1)
    variants: dict[Name, Variant] = Field(default={"default": {}}, min_length=1)
    cluster: Annotated[ClusterSpec, EmptyIsDefault] = ClusterSpec()
    rounds: int = Field(default=3, ge=1, le=1000)
    seed: int = 1
    timeout: float = Field(default=3600, gt=0)

    def scale_of(self, dataset: str) -> float:
        return self.datasets[dataset].scale or self.scale

    @property
    def executions(self) -> int:
        return self.rounds * len(self.queries) * len(self.engines) * len(self.datasets) * len(self.variants)
