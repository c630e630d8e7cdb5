"""Small archives, and `listcrawl collect` as a process that a test can disturb."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.dataset.records import json_line, table_record
from listcrawl.sources import read_pages
from tests.crawl.process import Process
from tests.dataset.samples import records

FAULTS = Path(__file__).with_name("faults")
# With no model to load, a worker starts quickly.
OPTIONS = Options(segmenter="ccsp", labeller="none")
_COMMAND = ("collect", "--segmenter=ccsp", "--labeller=none")


def html(number, fault=""):
    rows = "".join(f"<li>{1950 + row} – Harbour {number} (Director {row})</li>" for row in range(3))
    return f"<html><body>{fault and f'<!--fault {fault}-->'}<h2>Films</h2><ul>{rows}</ul></body></html>"


def bundle(path, numbers, faults=None):
    """A TREC bundle with one table on each page."""
    path.parent.mkdir(parents=True, exist_ok=True)
    documents = (
        f"<DOC>\n<DOCNO>D{number}</DOCNO>\n<DOCHDR>\nhttp://films.test/{number} 192.0.2.1 19970101000000 text/html 1\n"
        f"</DOCHDR>\n{html(number, (faults or {}).get(number, ''))}\n</DOC>\n"
        for number in numbers
    )
    path.write_text("".join(documents), "utf-8")
    return path


def expected_tables(*inputs):
    pages = read_pages(inputs)
    return [json_line(table_record(table)) for page in pages for table in extract(page, OPTIONS).tables]


def stored_tables(output):
    return [json_line({**record, "run_id": None}) for record in records(output)]


def unread_pages(output):
    return {page["doc_id"]: page["status"] for page in records(output, "pages") if page["status"] != "ok"}


@contextmanager
def collecting(*arguments, faults=True, env=None, **options):
    command = [sys.executable, "-m", "listcrawl", *_COMMAND, *map(str, arguments)]
    env = {**os.environ, **({"PYTHONPATH": str(FAULTS)} if faults else {}), **(env or {})}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    with subprocess.Popen(command, env=env, encoding="utf-8", **options) as process:
        try:
            yield process
        finally:
            process.kill()


def collect(*arguments, faults=True, cwd=".", env=None, setup=""):
    """The exit status and the messages, from a process that has the slow imports behind it."""
    setup += f"\nimport sys; sys.path.insert(0, {str(FAULTS)!r})" * faults
    process = Process([*_COMMAND, *map(str, arguments)], Path(cwd).absolute(), setup, {**os.environ, **(env or {})})
    try:
        return process.wait()
    finally:
        process.end()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def worker_at(gate):
    """Waits until a worker is held at the page that names this file."""
    return psutil.Process(int(wait_until(lambda: gate.exists() and gate.read_text())))


def open_gate(gate):
    Path(f"{gate}.open").touch()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
