"""An in-memory DuckDB that downloads nothing and writes nothing beside the user's files."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
from duckdb.func import FunctionNullHandling

Connection = duckdb.DuckDBPyConnection

# DuckDB guesses a dataset's size from its first part, which is empty, and would then hold all of it in a join's hash
# table. With those two optimizers off, it streams the left side of each join and holds the right.
_SETTINGS = """
    SET disabled_optimizers = 'join_order,build_side_probe_side';
    SET parquet_metadata_cache = true;
    SET enable_external_file_cache = false;
    SET enable_progress_bar = false;
    SET TimeZone = 'UTC'
"""
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@contextmanager
def connect() -> Iterator[Connection]:
    with TemporaryDirectory(prefix="listcrawl-") as spill:
        config: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "python_enable_replacements": False,
            "temp_directory": spill,
        }
        with duckdb.connect(config=config) as connection:
            connection.execute(_SETTINGS)
            yield connection


def literal(text: str) -> str:
    """The text as a string of SQL."""
    return "'" + _UNSTORABLE.sub("\ufffd", text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + _UNSTORABLE.sub("\ufffd", name).replace('"', '""') + '"'


def add_function(
    connection: Connection, name: str, function: Callable[..., Any], parameters: list[str], result: str
) -> None:
    """Let SQL call a Python function, also with nulls."""
    connection.create_function(name, function, [*parameters], result, null_handling=FunctionNullHandling.SPECIAL)


def load(connection: Connection, name: str, types: Mapping[str, Any], rows: Sequence[Mapping[str, Any]]) -> None:
    """Make a temporary table. One JSON text is far faster than inserts, and unlike Arrow needs no pandas."""
    connection.execute(
        f"CREATE OR REPLACE TEMP TABLE {name} AS SELECT unnest(from_json(?, ?), max_depth := 2)",
        [json.dumps(rows), json.dumps([types])],
    )
