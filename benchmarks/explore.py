"""Times show, query, export and report on a dataset of 100,000 tables, each as a whole process, and a small change.

    python -m benchmarks.explore [INPUT...] [--keep DIR]

The dataset is made of the real tables of the inputs, repeated under new ids with their values changed, so that
rows do not merge away. One table in ten gets a new column name, and one page in fifty has an earlier revision too.
"""

import argparse
import itertools
import os
import random
import shutil
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow.compute as pc
import pyarrow.parquet as pq

from listcrawl.core.hashing import digest
from listcrawl.core.options import Options
from listcrawl.dataset.records import PageEntry, Record, encode
from listcrawl.dataset.run import Run

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "wikipedia"
SECONDS_ALLOWED = 3.0
REPORT_BYTES_ALLOWED = 10_000_000
QUERIES = (
    ["select year, title from filmography where year > 1990"],
    ["select year, title order by year desc"],
    ["select year, title", "--format", "csv"],
    ["select name", "--format", "jsonl"],
    ["select *"],
    ["select date, page_title where date > '2000-01-01' order by date limit 20"],
    ["--keyword", "brasil"],
    ["select title from nowhere"],
    ["--sql", "select concept, count(*) from columns group by 1"],
    ["--sql", "select number, count(*) from cells where concept = 'year' group by 1 order by 2 desc limit 10"],
)


class Usage(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    lines: int


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inputs", nargs="*", default=[str(CORPUS)], metavar="INPUT")
    parser.add_argument("--tables", type=int, default=100_000)
    parser.add_argument("--repeat", type=int, default=3, help="report the median of this many runs")
    parser.add_argument("--formats", default="csv,parquet,jsonl,xlsx,huggingface", help="the exports to measure")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the datasets here, and use them again")
    parser.add_argument("--build-only", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.keep or Path(scratch)
        if arguments.build_only:
            build(arguments.inputs, work, arguments.tables)
            return
        # A child's peak memory counts its parent's, so this process stays small.
        subprocess.run([sys.executable, *sys.argv, "--keep", str(work), "--build-only"], check=True)
        misses = time_readers(work / "whole", arguments.repeat) + size_report(work / "whole", Path(scratch))
        for file_format in filter(None, arguments.formats.split(",")):
            weigh_export(work, file_format, Path(scratch) / "export")
        for name in ("tenth", "whole"):
            time_change(work / name, Path(scratch))
    sys.exit(f"{misses} over the limit" if misses else 0)


def build(inputs: list[str], work: Path, tables: int) -> None:
    if not (work / "real").exists():
        measure("collect", *inputs, "--output", work / "real")
    records = pq.read_table(work / "real" / "tables").to_pylist()
    stored = {page["page_id"]: page for page in pq.read_table(work / "real" / "pages").to_pylist()}
    pages = [(stored[key], list(group)) for key, group in itertools.groupby(records, lambda table: table["page_id"])]
    print(f"{len(records):,} real tables of {sum(len(table['rows']) for table in records):,} rows, repeated")
    for name, size in (("whole", tables), ("tenth", tables // 10)):
        if not (work / name).exists():
            write(work / name, copies(pages), size)


def write(folder: Path, pages: Iterator[tuple[Record, list[Record]]], size: int) -> None:
    written = 0
    with Run(folder, "benchmark", {}, Options()) as run:
        while written < size:
            page, tables = next(pages)
            add(run, page, tables)
            written += len(tables) * (page["revision"] == "2")


def add(run: Run, page: Record, tables: list[Record]) -> None:
    lines = b"".join(encode(table | {"run_id": run.id}) for table in tables)
    run.add(PageEntry(page | {"run_id": run.id, "key": page["page_id"], "alias": None}, page["revision"], lines))


def time_change(dataset: Path, scratch: Path) -> None:
    """A run that finds 10 pages changed, all over a copy of the dataset. Extracting them is left out."""
    copy = Path(shutil.copytree(dataset, scratch / "changed"))
    before = {path: path.stat().st_size for path in copy.rglob("*.parquet")}
    pages = pq.read_table(copy / "pages").filter(pc.field("revision") == "2")
    chosen = pages.take([number * len(pages) // 10 for number in range(10)]).to_pylist()
    tables = pq.read_table(copy / "tables", filters=[("page_id", "in", [page["page_id"] for page in chosen])])
    start = time.process_time()
    with Run(copy, "benchmark", {}, Options()) as run:
        opening = time.process_time() - start
        for page in chosen:
            own = [table | {"revision": "3"} for table in tables.to_pylist() if table["page_id"] == page["page_id"]]
            add(run, page | {"revision": "3"}, own)
    seconds = time.process_time() - start
    written = sum(path.stat().st_size for path in copy.rglob("*.parquet") if path not in before)
    print(
        f"10 changed pages of {len(pages):,}, in {dataset.name}: {seconds:.2f} CPU s, of which {opening:.2f} to open; "
        f"wrote {written / 1e6:.1f} of {sum(before.values()) / 1e6:.1f} MB"
    )
    shutil.rmtree(copy)


def copies(pages: list[tuple[Record, list[Record]]]) -> Iterator[tuple[Record, list[Record]]]:
    chance = random.Random(0)
    for number, (page, tables) in enumerate(itertools.cycle(pages)):
        for revision in ("2",) if number % 50 else ("1", "2"):
            identity = {"page_id": digest(str(number)), "revision": revision, "url": f"{page['url']}_{number}"}
            yield page | identity, [varied(table | identity, number, chance) for table in tables]


def varied(table: Record, number: int, chance: random.Random) -> Record:
    """Each cell ends in other letters or another digit. It keeps its length, its type and its place in its line."""
    lines, rows = [], []
    for line, cells, offsets in zip(table["lines"], table["rows"], table["offsets"], strict=True):
        rows.append([cell and changed(cell, chance) for cell in cells])
        for cell, start in zip(rows[-1], offsets, strict=True):
            line = line[:start] + cell + line[start + len(cell) :] if cell else line
        lines.append(line)
    if chance.random() < 0.1:
        first, *others = table["columns"]
        table["columns"] = [first | {"name": changed(first["name"], chance)}, *others]
    table_id = digest(table["page_id"], table["revision"], str(table["list_index"]))
    return table | {"table_id": table_id, "page_title": f"{table['page_title']} {number}", "lines": lines, "rows": rows}


def changed(cell: str, chance: random.Random) -> str:
    if cell[-1] in string.digits:
        return cell[:-1] + chance.choice(string.digits)
    return cell[:-2] + "".join(chance.choices(string.ascii_lowercase, k=2)) if len(cell) > 3 else cell


def time_readers(dataset: Path, repeat: int) -> int:
    last_id = pq.read_table(max((dataset / "tables").iterdir()), columns=["table_id"])[0][-1].as_py()
    print(f"{'wall s':>7}{'CPU s':>7}{'MB':>6}{'lines':>10}  command")
    misses = 0
    for command, *arguments in (["show"], ["show", last_id], *(["query", *query] for query in QUERIES)):
        runs = [measure(command, dataset, *arguments) for _ in range(repeat)]
        wall, cpu, megabytes, lines = (statistics.median(values) for values in zip(*runs, strict=True))
        print(f"{wall:7.2f}{cpu:7.2f}{megabytes:6.0f}{lines:10,.0f}  {command} {' '.join(arguments)}", flush=True)
        misses += wall > SECONDS_ALLOWED
    return misses


def size_report(dataset: Path, scratch: Path) -> int:
    usage = measure("report", dataset, "--output", scratch / "report.html")
    size = (scratch / "report.html").stat().st_size
    print(f"{usage.wall:7.2f}{usage.cpu:7.2f}{usage.megabytes:6.0f}{'':10}  report, of {size / 1e6:.1f} MB")
    return size > REPORT_BYTES_ALLOWED


def weigh_export(work: Path, file_format: str, output: Path) -> None:
    for name in ("tenth", "whole"):
        usage = measure("export", work / name, output, "--format", file_format)
        shutil.rmtree(output)
        print(
            f"{usage.wall:7.2f}{usage.cpu:7.2f}{usage.megabytes:6.0f}{'':10}  export {file_format}, {name}", flush=True
        )


def measure(*arguments: object) -> Usage:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        command = [sys.executable, "-m", "listcrawl", *map(str, arguments)]
        process = subprocess.Popen(command, stdout=output, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        messages.seek(0)
        if process.returncode:
            sys.exit(messages.read().decode())
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Usage(wall, usage.ru_utime + usage.ru_stime, megabytes, sum(1 for _ in output))


if __name__ == "__main__":
    main()
