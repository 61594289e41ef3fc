"""Values as people type them, and what each means."""

import math
import re
from typing import Any

from pydantic import ByteSize, TypeAdapter

QUERIES = [f"q{number}" for number in range(1, 23)]
_BOOLEANS = {
    spelling: meaning
    for meaning, words in (("true", "true yes on"), ("false", "false no off"))
    for word in words.split()
    for spelling in (word, word.title())
}
_BYTES = TypeAdapter(ByteSize)


def word(value: Any) -> Any:
    """A choice among fixed words, in any case and with any separator."""
    return re.sub(r"[\s_]+", "-", value.strip().lower()) if isinstance(value, str) else value


def identifier(value: Any) -> Any:
    """A table or a column, whose case means nothing to Hive."""
    return value.strip().lower() if isinstance(value, str) else value


def one_or_more(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def items(value: Any) -> Any:
    """A list, a single value and "a, b" all give a list of strings."""
    parts = value.split(",") if isinstance(value, str) else value
    return [str(part).strip().lower() for part in parts] if isinstance(parts, list) else parts


def engines(value: Any) -> Any:
    parts = items(value)
    if not isinstance(parts, list):
        return parts
    return list(dict.fromkeys("mr" if part in ("mapreduce", "map-reduce") else part for part in parts))


def queries(value: Any) -> Any:
    parts = items(value)
    if not isinstance(parts, list):
        return parts
    names: list[str] = []
    for part in parts:
        match = re.fullmatch(r"all|q?(\d{1,3})(?:\s*-\s*q?(\d{1,3}))?", part)
        first, last = (int(match[1] or 1), int(match[2] or match[1] or len(QUERIES))) if match else (0, 0)
        if not 1 <= first <= last <= len(QUERIES):
            raise ValueError(f"{part!r} is not a TPC-H query: write a number from 1 to 22, or a range such as 1-5")
        names += QUERIES[first - 1 : last]
    return list(dict.fromkeys(names))


def no_limit(value: Any) -> Any:
    return None if word(value) in ("none", "unlimited") else value


def bytes_per_second(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if bits := re.fullmatch(r"([\d.]+\s*[kKmMgG])(?:[bB]its?\s*/\s*s|bps)", value.strip()):
        return _BYTES.validate_python(f"{bits[1]}B") // 8
    match = re.fullmatch(r"([\d.]+\s*([kmg]i?b))\s*/\s*s", value.strip(), re.IGNORECASE)
    if not match:
        raise ValueError(f"{value!r} is not a rate: write it as 8 MB/s, 64 Mbit/s or none")
    if match[2][0].isupper() and match[2].endswith("b"):
        raise ValueError(f"{value!r} could be bits or bytes: write 8 MB/s or 64 Mbit/s")
    return int(_BYTES.validate_python(match[1]))


def block_bytes(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not re.fullmatch(r"\d+|[\d.]+\s*[kmg]i?b", value.strip(), re.IGNORECASE):
        raise ValueError(f"{value!r} is not a size: write it as 4 MB or 128 MiB")
    return whole_chunks(_BYTES.validate_python(value))


def whole_chunks(size: float) -> int:
    """HDFS wants a block to be a whole number of its 512-byte checksum chunks."""
    return math.ceil(size / 512) * 512


def name(value: str) -> str:
    if not value.strip() or re.search(r"[\x00-\x1f\x7f-\x9f]", value) or len(value.encode()) > 80:
        raise ValueError("a name is one line of 1 to 80 bytes")
    return value


def setting_key(key: str) -> str:
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", key):
        raise ValueError("not a Hive setting: those have dots, as hive.auto.convert.join has")
    if key == "hive.execution.engine":
        raise ValueError("list engines under `engines`, not in a variant")
    return key


def setting_value(value: str) -> str:
    # Hadoop reads any word but true and false as "use the default", without a warning.
    return _BOOLEANS.get(value, value)
