"""Measures how the time and memory of the default pipeline grow with the rows of one list.

python -m benchmarks.rows
"""

import time
import tracemalloc

from listcrawl.core.model import Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract


def page_of(rows: int) -> Page:
    items = (f"<li>{1900 + k % 120} – <i>Voyage {k}</i>{' (Ana Reis)' if k % 4 else ''}</li>" for k in range(rows))
    return Page(f"<h2>Films</h2><ul>{''.join(items)}</ul>".encode(), "films.html")


def seconds(page: Page) -> float:
    started = time.process_time()
    extract(page, Options())
    return time.process_time() - started


def megabytes(page: Page) -> float:
    tracemalloc.start()
    extract(page, Options())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    seconds(page_of(10))
    print("| rows | CPU time | peak memory allocated |\n| --- | --- | --- |")
    for rows in (1_000, 10_000):
        page = page_of(rows)
        print(f"| {rows:,} | {min(seconds(page) for _ in range(3)):.2f} s | {megabytes(page):.1f} MB |")


if __name__ == "__main__":
    main()
