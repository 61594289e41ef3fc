"""What a statement changes. One that is not recognised counts as changing anything."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from hivebench.experiment.statements import masked

_PART = r"(?:`[^`]+`|[\w${}:]+)"
_NAME = rf"(?P<name>{_PART}(?:\s*\.\s*{_PART})?)"
_KIND = r"(?P<kind>TABLE|VIEW|MATERIALIZED\s+VIEW|FUNCTION|MACRO)\b"
_PATH = r"(?P<path>'[^']*')"
_QUERY = r"(SELECT|WITH|FROM|VALUES|MAP|REDUCE)\b|\("

Action = Literal["create", "drop", "write"]
# A statement must start with one of these.
_OPENINGS: list[tuple[Action, str]] = [
    (
        "create",
        rf"CREATE\s+(OR\s+REPLACE\s+)?(?P<temporary>TEMPORARY\s+)?((EXTERNAL|MANAGED|TRANSACTIONAL)\s+)*{_KIND}"
        rf"\s*(IF\s+NOT\s+EXISTS\b)?\s*{_NAME}",
    ),
    ("drop", rf"DROP\s+(?P<temporary>TEMPORARY\s+)?{_KIND}\s*(IF\s+EXISTS\b)?\s*{_NAME}"),
    ("drop", rf"ALTER\s+{_KIND}\s*{_NAME}(?=\s+RENAME\s+TO\b)"),
    ("write", rf"(ALTER|ANALYZE|MSCK(\s+REPAIR)?)\s+{_KIND}\s*{_NAME}"),
    ("write", rf"(TRUNCATE(\s+TABLE)?|UPDATE|DELETE\s+FROM|MERGE\s+INTO)\b\s*{_NAME}"),
    ("write", rf"LOAD\s+DATA\s.*?\bINTO\s+TABLE\b\s*{_NAME}"),
]
_ANYWHERE: list[tuple[Action, str]] = [
    ("write", rf"\bINSERT\s+(OVERWRITE|INTO)\b\s*(?!\s|(LOCAL\s+)?DIRECTORY\s*')(TABLE\b\s*)?{_NAME}"),
    # Loading from HDFS moves the files.
    ("write", rf"\b(INSERT\s+OVERWRITE\s+(LOCAL\s+)?DIRECTORY|^LOAD\s+DATA\s+INPATH)\s*{_PATH}"),
]
_IN_DEFINITIONS: list[tuple[Action, str]] = [
    ("create", rf"^ALTER\s+{_KIND}.*?\bRENAME\s+TO\b\s*(?!\s|PARTITION\b){_NAME}"),
    ("write", rf"\bEXCHANGE\s+PARTITION\b.*?\bWITH\s+TABLE\b\s*{_NAME}"),
    ("write", rf"\b(LOCATION|STORED\s+BY)\s*{_PATH}"),
]


class Change(NamedTuple):
    action: Action
    kind: str
    name: str
    temporary: bool = False

    @property
    def is_in_current_database(self) -> bool:
        return self.kind.endswith(("TABLE", "VIEW")) and re.fullmatch(r"\w+", self.name) is not None


def changes(sql: str) -> list[Change]:
    text = masked(sql)
    if _search(r"^(SHOW|DESC|DESCRIBE|EXPLAIN(?!.*\bANALYZE\b))\b", text):
        return []
    opening = next((found for action, start in _OPENINGS for found in _found(action, f"^{start}", sql)), None)
    if not opening and not _search(rf"^({_QUERY}|INSERT\b)", text):
        return [Change("write", "OTHER", " ".join(sql.split()[:2]))]
    patterns = _ANYWHERE + (_IN_DEFINITIONS if opening else [])
    others = [found for action, pattern in patterns for found in _found(action, pattern, sql)]
    return [opening, *others] if opening else others


def is_query(sql: str) -> bool:
    return bool(_search(rf"^({_QUERY})", sql)) and not changes(sql)


def has_plan(sql: str) -> bool:
    return bool(
        _search(rf"^({_QUERY}|(INSERT|UPDATE|MERGE)\b|DELETE\s+FROM|CREATE(?!\s+VIEW).*\bSELECT\b)", masked(sql))
    )


def plain_name(name: str) -> str:
    return re.sub(r"`|\s*(\.)\s*", r"\1", name).lower()


def quoted_name(name: str) -> str:
    return ".".join(f"`{part}`" for part in name.split("."))


def _found(action: Action, pattern: str, sql: str) -> Iterator[Change]:
    for match in re.finditer(pattern, masked(sql), re.IGNORECASE | re.DOTALL):
        groups = match.groupdict()
        if groups.get("path"):
            yield Change(action, "PATH", sql[match.start("path") + 1 : match.end("path") - 1])
        else:
            kind = " ".join((groups.get("kind") or "TABLE").upper().split())
            yield Change(action, kind, plain_name(match["name"]), bool(groups.get("temporary")))


def _search(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE | re.DOTALL)
