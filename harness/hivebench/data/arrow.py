"""Text tables as Arrow tables, a batch at a time."""

from collections.abc import Iterator
from typing import BinaryIO

import pyarrow as pa
from pyarrow import csv

from hivebench.data.blocks import Piece

# A line ends in the separator, which makes one more, empty, column.
_LINE_END = "line end"


def read(piece: Piece, schema: pa.Schema, batch_bytes: int, only: list[str] | None = None) -> Iterator[pa.Table]:
    for batch in piece.batches(batch_bytes):
        yield csv.read_csv(
            pa.BufferReader(batch),
            csv.ReadOptions(column_names=[*schema.names, _LINE_END], use_threads=False),
            csv.ParseOptions(delimiter="|", quote_char=False),
            csv.ConvertOptions(column_types=schema, include_columns=only or schema.names),
        )


def write(table: pa.Table, file: BinaryIO) -> None:
    options = csv.WriteOptions(include_header=False, delimiter="|", quoting_style="none")
    csv.write_csv(table.append_column(_LINE_END, pa.nulls(len(table))), file, options)


def schema(types: dict[str, str]) -> pa.Schema:
    """From each column's Hive type."""
    plain = {"BIGINT": pa.int64(), "INT": pa.int32(), "DATE": pa.date32(), "STRING": pa.string()}
    return pa.schema(
        {
            column: plain.get(kind) or pa.decimal128(*map(int, kind.removeprefix("DECIMAL(").strip(")").split(",")))
            for column, kind in types.items()
        }
    )
