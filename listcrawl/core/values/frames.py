"""Tables with their values converted, for Arrow and pandas."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from listcrawl.core.values.numbers import decimal_digits
from listcrawl.core.values.types import convert_cells

if TYPE_CHECKING:
    import pandas as pd


def to_table(
    columns: Sequence[tuple[str, str, Sequence[str | None]]], added: dict[str, list[str | None]], language: str | None
) -> pa.Table:
    """Each column is its name, type and cells. The `added` ones are text, and give way where a name is taken."""
    names = [name for name, _, _ in columns]
    for name in added:
        names.append(next(f"{name}{'_' * k}" for k in range(len(names) + 1) if f"{name}{'_' * k}" not in names))
    arrays = [to_array(cells, kind, language) for _, kind, cells in columns]
    return pa.table([*arrays, *(pa.array(texts, pa.string()) for texts in added.values())], names=names)


def to_array(cells: Sequence[str | None], column_type: str, language: str | None) -> pa.Array:
    """A whole column as string, int64, decimal128, date32 or duration."""
    values = convert_cells(cells, column_type, language)
    return pa.array(values, _arrow_type([value for value in values if value is not None]))


def _arrow_type(values: list[Any]) -> pa.DataType:
    if not values or isinstance(values[0], str):
        return pa.string()
    if isinstance(values[0], Decimal):
        return pa.decimal128(*decimal_digits(values))
    if isinstance(values[0], timedelta):
        return pa.duration("ms" if any(value.microseconds for value in values) else "s")
    return pa.int64() if isinstance(values[0], int) else pa.date32()


def to_pandas(arrow: pa.Table) -> pd.DataFrame:
    """Integers are nullable. Decimals are floats, unless a float would lose a digit."""
    import pandas as pd

    frame: pd.DataFrame = arrow.to_pandas(date_as_object=False, types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    for position, array in enumerate(arrow.columns):
        if pa.types.is_decimal(array.type) and all(map(_survives_as_float, array.drop_null().to_pylist())):
            frame.isetitem(position, frame.iloc[:, position].to_numpy(dtype="float64", na_value=float("nan")))
    return frame


def _survives_as_float(value: Decimal) -> bool:
    return Decimal(repr(float(value))) == value
