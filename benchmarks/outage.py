"""A crawl of 30 articles on loopback, whose server answers 502 for a minute after the tenth.

Run it as `python -m benchmarks.outage`.
"""

import subprocess
import sys
import tempfile
import time

import pyarrow.parquet as pq

from tests.crawl.server import MockWiki, Reply, Visit

PAGES, GOOD_AT_FIRST, OUTAGE_SECONDS = 30, 10, 60


def main() -> None:
    with MockWiki() as wiki, tempfile.TemporaryDirectory() as output:
        visits: list[float] = []

        def article(visit: Visit) -> Reply | str:
            visits.append(visit.at)
            is_down = len(visits) > GOOD_AT_FIRST and visit.at < visits[GOOD_AT_FIRST] + OUTAGE_SECONDS
            return Reply(status=502) if is_down else wiki.article(visit)

        wiki.fill(PAGES).routes |= {path: article for path in wiki.routes if path.startswith("/wiki/")}
        crawl = ["crawl", "wikipedia_random", f"-awiki={wiki.url}", f"-sLISTCRAWL_OUTPUT={output}"]
        began = time.monotonic()
        status = subprocess.run([sys.executable, "-m", "listcrawl", *crawl, "-sHTTPPROXY_ENABLED=0"]).returncode
        stored, seconds = pq.read_table(f"{output}/pages").num_rows, time.monotonic() - began
    print(f"exit status {status}: {stored} of {PAGES} pages in {seconds:.0f} s, with {len(visits)} requests")


if __name__ == "__main__":
    main()
