"""Compares an engine's rows with the right ones, value by value."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import Literal

from pydantic import BaseModel

Row = list[str | None]
# DuckDB divides in floating point where Hive keeps a fixed number of digits; all else is exact in both.
Kind = Literal["text", "number", "quotient"]

_FEWEST_QUOTIENT_DIGITS = 6
_DOUBLE_ERROR = Decimal("1e-14")


class Reference(BaseModel):
    """`groups` come in order. The rows of a group tie on the ORDER BY keys, so they may come in any
    order, and a LIMIT may cut any of the last group's."""

    columns: list[str]
    kinds: list[Kind]
    groups: list[list[Row]]
    rows: int
    # Those that pass the joins and filters, before any grouping.
    matching_rows: int | None = None


def as_text(value: object) -> str | None:
    if value is None:
        return None
    return format(value, "f") if isinstance(value, Decimal) else str(value)


def first_difference(reference: Reference, rows: Sequence[Row]) -> str | None:
    """None if the answer is right."""
    if rows and len(rows[0]) != len(reference.columns):
        return f"{len(rows[0])} columns, expected {len(reference.columns)}"
    sizes = "" if len(rows) == reference.rows else f"{len(rows)} rows, expected {reference.rows}. "
    position = 0
    for group in reference.groups:
        unmatched: dict[tuple[object, ...], list[Row]] = {}
        for expected in group:
            unmatched.setdefault(_exact_part(reference.kinds, expected), []).append(expected)
        for _ in range(min(len(group), reference.rows - position)):
            row = rows[position] if position < len(rows) else None
            position += 1
            candidates = unmatched.get(_exact_part(reference.kinds, row), []) if row else []
            match = next((each for each in candidates if row and _quotients_agree(reference.kinds, each, row)), None)
            if match is None:
                nearest = candidates[0] if candidates else next(each for left in unmatched.values() for each in left)
                return f"{sizes}Row {position} is {_show(row)}, expected {_show(nearest)}"
            candidates.remove(match)
    return f"{sizes}Row {position + 1} is {_show(rows[position])}, expected no more rows" if sizes else None


def _exact_part(kinds: list[Kind], row: Row) -> tuple[object, ...]:
    return tuple(
        _number(value) if kind == "number" else value
        for kind, value in zip(kinds, row, strict=True)
        if kind != "quotient"
    )


def _quotients_agree(kinds: list[Kind], expected: Row, row: Row) -> bool:
    return all(
        _rounds_to(_number(want), _number(got))
        for kind, want, got in zip(kinds, expected, row, strict=True)
        if kind == "quotient"
    )


def _rounds_to(exact: Decimal | str | None, rounded: Decimal | str | None) -> bool:
    if not isinstance(exact, Decimal) or not isinstance(rounded, Decimal):
        return exact == rounded
    digits = max(_FEWEST_QUOTIENT_DIGITS, -int(rounded.as_tuple().exponent))
    return abs(exact - rounded) <= Decimal("0.5").scaleb(-digits) + abs(exact) * _DOUBLE_ERROR


def _number(value: str | None) -> Decimal | str | None:
    """The value itself where it is not a finite number."""
    try:
        return Decimal(value) if value is not None and Decimal(value).is_finite() else value
    except InvalidOperation:
        return value


def _show(row: Row | None) -> str:
    return "missing" if row is None else "(" + ", ".join("NULL" if value is None else value for value in row) + ")"
