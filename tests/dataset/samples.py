"""Small extractions, made without the extractor, and ways to look at a dataset."""

import json
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import duckdb
import pandas as pd
import polars as pl
import pyarrow.parquet as pq

from listcrawl.core.model import CandidateList, Column, Extraction, Mark, PageInfo, Rejection, Row, Table
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.dataset.folder import LocalFolder
from listcrawl.dataset.run import Run
from listcrawl.sources import find_files, folder_samples, read_file

QUICK = Options(segmenter="ccsp", labeller="none")


def day(number):
    return datetime(2024, 3, number, tzinfo=UTC)


def table(info, index=0):
    rows = (Row("1994 – Maré Alta", (Mark("link", 7, 16, "http://films.test/mare"),)), Row("Sem Data"))
    candidate = CandidateList(index, rows, ("Obra", "Filmes"), lead_in="Fez:", positions=(3, 4))
    columns = [Column("ano", "year", "integer", "pattern", 0.9), Column("título")]
    return Table(info, candidate, (((0, 4), (7, 16)), (None, (0, 8))), columns, "auto", 0.7)


def page(name, revision="1", tables=1, fetched_at=None):
    info = PageInfo(name, revision, "sample", f"http://films.test/{name}", fetched_at=fetched_at)
    menu = Rejection(tables, "menu", (), "Home")
    return Extraction(info, tables=tuple(table(info, index) for index in range(tables)), rejections=(menu,))


def unread(name, status, revision="1", detail="it went wrong", fetched_at=None):
    return Extraction(page(name, revision, fetched_at=fetched_at).page, status, detail)


def start(output, options=None, **settings):
    return Run(output, "collect", {}, options or Options(), **settings)


def store(output, *pages, **settings):
    with start(output, **settings) as run:
        for one in pages:
            run.add(one)
    return run


def collect(output, *inputs, **settings):
    """What `listcrawl collect` does, in this process and with no learned model."""
    with start(output, QUICK, max_lost=1, **settings) as run:
        run.follow_moves(folder_samples(files := find_files(inputs)))
        for path in files:
            for one in read_file(path):
                run.add(extract(one, QUICK, stored=run.known))
    return run


class Killed(BaseException):
    pass


@contextmanager
def killed_at(step):
    """From that write or removal on, none takes place, as if the process were gone."""
    steps, kill = count(), SimpleNamespace(has_come=False)

    def mortal(act):
        def acting(folder, *arguments):
            if next(steps) >= step:
                kill.has_come = True
                raise Killed
            act(folder, *arguments)

        return acting

    with patch.multiple(LocalFolder, put=mortal(LocalFolder.put), remove=mortal(LocalFolder.remove)), suppress(Killed):
        yield kill


def tags(output, kind="tables"):
    """The word that `inputs.films` put in each table."""
    return sorted(rows[0][1].split()[0] for rows in pq.read_table(Path(output, kind), columns=["rows"])[0].to_pylist())


def records(output, kind="tables"):
    return pq.read_table(Path(output, kind)).to_pylist()


def keys(output, kind="tables"):
    return sorted((record["page_id"], record["revision"]) for record in records(output, kind))


def reports(output):
    return [json.loads(path.read_text("utf-8")) for path in sorted(Path(output, "runs").glob("*Z-*.json"))]


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def count_in_every_reader(output, kind="tables"):
    """The number of records, on which pandas, Polars and DuckDB must agree."""
    folder = Path(output, kind)
    with duckdb.connect() as connection:
        [(count,)] = connection.sql(f"SELECT count(page_id) FROM '{folder}/*.parquet'").fetchall()
    frames = pd.read_parquet(folder), pl.read_parquet(folder), pl.read_parquet(f"{folder}/*.parquet")
    assert [len(frame["page_id"]) for frame in frames] == [count] * 3
    return count
