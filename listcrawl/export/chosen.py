"""The tables that an export has chosen, read part by part, so that a page's come together and memory stays flat."""

from collections.abc import Callable, Iterator, Sequence

import pyarrow as pa

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.licenses import terms_of
from listcrawl.dataset.connection import literal, load
from listcrawl.dataset.parts import Part, rows_of, where
from listcrawl.dataset.reader import Dataset

Kept = list[int] | None
"""The indices of the rows that a condition keeps; None where there is no condition."""
Progress = Callable[[int, int], None]
"""Told how many of the chosen tables have been read, and how many there are."""

_KEY = ["table_id", "run_id"]


def drop_unlicensed(dataset: Dataset) -> int:
    """Take the tables with no known licence out of `chosen`, and say how many they were. Raises if none is left."""
    known = [literal(name) for (name,) in dataset.fetch("SELECT DISTINCT license FROM tables") if terms_of(name)]
    licensed = f"SELECT table_id FROM tables WHERE license IN ({', '.join(known) or 'NULL'})"
    [(dropped,)] = dataset.fetch(f"DELETE FROM chosen WHERE table_id NOT IN ({licensed})")
    if not dataset.count("chosen"):
        raise ListcrawlError("none of the chosen tables has a known licence; without --licensed-only they are exported")
    return int(dropped)


def read_chosen(
    dataset: Dataset, fields: Sequence[str], on_progress: Progress
) -> Iterator[tuple[pa.RecordBatch, list[Kept]]]:
    """Each table of `chosen` once, some at a time, with its kept rows."""
    dataset.connection.execute(
        "CREATE TEMP TABLE unread AS SELECT table_id, run_id, kept FROM tables JOIN chosen USING (table_id)"
    )
    done, total = 0, dataset.count("unread")
    for part in dataset.parts_with("unread"):
        if done == total:
            return
        chosen = _take(dataset, part)
        for records in part.read(list(dict.fromkeys([*fields, *_KEY]))) if chosen else ():
            wanted, kept = [], []
            for key in rows_of(records, *_KEY):
                wanted.append(key in chosen)
                kept += [chosen.pop(key)] if wanted[-1] else []
            yield where(records, wanted), kept
            done += len(kept)
            on_progress(done, total)


def _take(dataset: Dataset, part: Part) -> dict[tuple[str, ...], Kept]:
    """`history` may hold an id again, so what has been taken is struck off."""
    keys = [record for records in part.read(_KEY) for record in records.to_pylist()]
    load(dataset.connection, "in_part", dict.fromkeys(_KEY, "VARCHAR"), keys)
    taken = dataset.fetch("""
        DELETE FROM unread USING in_part WHERE unread.table_id = in_part.table_id AND unread.run_id = in_part.run_id
        RETURNING table_id, run_id, kept
    """)
    return {(table_id, run_id): kept for table_id, run_id, kept in taken}
