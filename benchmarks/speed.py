"""Measures listcrawl beside its peers, and prints the tables of docs/speed.md.

python benchmarks/speed.py                  every row; needs a quiet machine with two cores
python benchmarks/speed.py wt10g startup    only these rows
python benchmarks/speed.py --files 2        only the first files of each corpus, for a quick look
"""

import argparse
import gzip
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from io import StringIO
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from listcrawl.core.errors import PageRefusedError
from listcrawl.sources import find_files, read_file, read_pages

SHARED = Path(__file__).resolve().parents[2] / "shared"
LISTCRAWL = [sys.executable, "-m", "listcrawl"]
CORPORA = ("wikipedia", "wt10g")
WT10G_BYTES = 10 * 1024**3
PORTUGUESE_ARTICLES = 1_150_000


class Row(NamedTuple):
    name: str
    measured: str
    required: str
    met: bool


class Usage(NamedTuple):
    """Seconds on the clock, CPU seconds of all processes, and the peak megabytes of the largest."""

    wall: float
    cpu: float
    memory: float


def usage_of(command: list[str]) -> Usage:
    with tempfile.TemporaryFile() as messages:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages)
        _, status, used = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        if process.returncode:
            messages.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{messages.read().decode()}")
    return Usage(
        wall, used.ru_utime + used.ru_stime, used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    )


def best(usages: list[Usage]) -> Usage:
    return Usage(*map(min, zip(*usages, strict=True)))


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def time_peers(files: list[str], with_pandas: bool) -> dict[str, float]:
    """CPU seconds of each contender on pages that are in memory. Call it once in a process, or caches help."""
    import pandas as pd
    from parsel import Selector

    from listcrawl.collect.jobs import in_lockstep, page_jobs
    from listcrawl.collect.tasks import Collecting
    from listcrawl.core.find.decode import decode
    from listcrawl.core.lookups import NO_LOOKUPS
    from listcrawl.core.options import Options
    from listcrawl.dataset.known import KnownPages
    from listcrawl.dataset.run import Run

    pages = [page for page in read_pages(files) if page.status == "ok"]
    texts = []
    for page in pages:
        with suppress(PageRefusedError):  # The peers are spared the pages that are not HTML.
            texts.append(decode(page.body, page.content_type).decode("utf-8", "replace"))

    def ours(limit: int | None = None) -> None:
        options = Options()
        with tempfile.TemporaryDirectory() as output, Run(output, "benchmark", {}, options) as run:
            task = Collecting(options, NO_LOOKUPS, run.id, KnownPages())
            for job in page_jobs(pages[:limit]):
                for entry in in_lockstep(dict(enumerate(map(task.read, job.pages)))):
                    run.add(entry)

    def parsel(limit: int | None = None) -> None:
        for text in texts[:limit]:
            for item in Selector(text).css("li"):
                item.xpath("string()").get()

    def pandas(limit: int | None = None) -> None:
        for text in texts[:limit]:
            with suppress(ValueError, IndexError):  # A page without a table that it can read.
                pd.read_html(StringIO(text), flavor="lxml")

    for warm_up in (ours, parsel, pandas):
        warm_up(10)
    seconds = {"listcrawl": cpu_seconds(ours), "parsel": cpu_seconds(parsel)}
    seconds["reading"] = cpu_seconds(lambda: sum(1 for _ in read_pages(files)))
    if with_pandas:
        seconds["pandas"] = cpu_seconds(pandas)
    return {**seconds, "pages": len(pages), "bytes": sum(len(page.body) for page in pages)}


def write_copies(path: str, targets: list[Path]) -> None:
    """Copies of a corpus file whose pages have identities of their own, so that none is skipped as stored."""
    if not path.endswith(".warc.gz"):
        bundle = gzip.decompress(Path(path).read_bytes())
        for number, target in enumerate(targets):
            target.write_bytes(gzip.compress(bundle.replace(b"<DOCNO>", b"<DOCNO>%d-" % number), 6))
        return
    # Bodies are packed once, as gzip members of their own.
    pages = [(page, gzip.compress(page.body + b"\r\n\r\n", 6)) for page in read_file(path)]
    for number, target in enumerate(targets):
        with target.open("wb") as file:
            for page, body in pages:
                url = (page.url or "").replace("://", f"://copy{number}.", 1)
                head = (
                    f"WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: {url}\r\n"
                    f"Content-Type: {page.content_type or 'text/html'}\r\nContent-Length: {len(page.body)}\r\n\r\n"
                )
                file.write(gzip.compress(head.encode()) + body)


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls it in a new process. This one stays small, as a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


@dataclass
class Benchmark:
    corpus: Path
    scratch: Path
    rounds: int
    file_limit: int | None
    costs: dict[str, dict[str, float]] = field(default_factory=dict)

    def wikipedia(self) -> Iterator[Row]:
        yield self._against_parsel("wikipedia", 2.5)
        ours, theirs = self.costs["wikipedia"]["listcrawl"], self.costs["wikipedia"]["pandas"]
        yield Row("wikipedia, against `pandas.read_html`", ratio(ours, theirs), "under 1", ours < theirs)

    def wt10g(self) -> Iterator[Row]:
        yield self._against_parsel("wt10g", 10)

    def workers(self) -> Iterator[Row]:
        joined = self.scratch / "joined.warc.gz"
        with joined.open("wb") as file:
            file.writelines(Path(path).read_bytes() for path in self._files("wikipedia"))
        start_up = self._start_up().wall
        for name, files in {**{name: self._files(name) for name in CORPORA}, "one file": [str(joined)]}.items():
            rounds = [(self._collect(files, 1), self._collect(files, 2)) for _ in range(self.rounds)]
            one, two = (best(list(usages)).wall - start_up for usages in zip(*rounds, strict=True))
            measured = f"{ratio(one, two)}; {(one + start_up) / (two + start_up):.2f} with start-up"
            yield Row(f"two workers against one, {name}", measured, "at least 1.7", one / two >= 1.7)

    def scale(self) -> Iterator[Row]:
        start_up = self._start_up().cpu
        for name in CORPORA:
            copies = self._copies(name, 10)
            small, large = self._collect(copies[:1], 2), self._collect(copies, 2)
            once, tenfold = small.cpu - start_up, large.cpu - start_up
            yield Row(f"ten times {name}, time", ratio(tenfold, once), "at most 11", tenfold <= 11 * once)
            measured, met = ratio(large.memory, small.memory, "MB"), large.memory <= min(1.3 * small.memory, 500)
            yield Row(f"ten times {name}, peak memory", measured, "at most 1.3; under 500 MB", met)

    def startup(self) -> Iterator[Row]:
        commands = [*LISTCRAWL, "extract", self._one_page()], [sys.executable, "-c", "import scrapy, pandas"]
        rounds = [tuple(map(usage_of, commands)) for _ in range(2 * self.rounds + 1)]
        ours, theirs = (best(list(usages)).wall for usages in zip(*rounds, strict=True))
        yield Row(
            "`extract` on one page, against `import scrapy, pandas`", ratio(ours, theirs), "under 1", ours < theirs
        )

    def estimates(self) -> Iterator[str]:
        wholes = (
            ("wt10g", "All of WT10G, 10 GB", "bytes", WT10G_BYTES),
            ("wikipedia", f"Portuguese Wikipedia, {PORTUGUESE_ARTICLES:,} articles", "pages", PORTUGUESE_ARTICLES),
        )
        for name, whole, unit, size in wholes:
            if cost := self.costs.get(name):
                seconds = cost["listcrawl"] + cost["reading"]
                rate = f"{cost['pages'] / seconds:,.0f} pages/s, {cost['bytes'] / seconds / 1e6:.1f} MB/s"
                yield f"| {whole} | {rate} | {seconds * size / cost[unit] / 3600:.1f} hours |"

    def _against_parsel(self, name: str, most: float) -> Row:
        rounds = [apart(time_peers, self._files(name), name == "wikipedia" and not n) for n in range(self.rounds)]
        cost = self.costs[name] = {key: min(one[key] for one in rounds if key in one) for key in rounds[0]}
        ours, theirs = cost["listcrawl"], cost["parsel"]
        return Row(f"{name}, against parsel", ratio(ours, theirs), f"at most {most}", ours <= most * theirs)

    def _files(self, name: str) -> list[str]:
        return find_files([self.corpus / name])[: self.file_limit]

    def _collect(self, inputs: list[str], workers: int) -> Usage:
        with tempfile.TemporaryDirectory(dir=self.scratch) as output:
            return usage_of([*LISTCRAWL, "collect", *inputs, "--output", output, "--workers", str(workers)])

    def _start_up(self) -> Usage:
        return best([self._collect([self._one_page()], 1) for _ in range(3)])

    def _one_page(self) -> str:
        """The article of median size among the corpus's first."""
        path = self.scratch / "page.html"
        if not path.exists():
            bodies = sorted((page.body for page in islice(read_pages(self._files("wikipedia")), 21)), key=len)
            path.write_bytes(bodies[len(bodies) // 2])
        return str(path)

    def _copies(self, name: str, count: int) -> list[str]:
        folders = [self.scratch / f"{name}-{number}" for number in range(count)]
        for folder in folders:
            folder.mkdir()
        for number, path in enumerate(self._files(name)):
            apart(write_copies, path, [folder / f"{number:03d}.gz" for folder in folders])
        return list(map(str, folders))


def ratio(first: float, second: float, unit: str = "s") -> str:
    digits = 2 if unit == "s" else 0
    return f"**{first / second:.2f}** ({first:.{digits}f} {unit} / {second:.{digits}f} {unit})"


def machine() -> str:
    processor = platform.machine()
    with suppress(OSError, StopIteration):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        processor = next(line for line in lines if line.startswith("model name")).partition(": ")[2]
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def main() -> None:
    names = (*CORPORA, "workers", "scale", "startup")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(names)}")
    parser.add_argument("--corpus", type=Path, default=SHARED / "corpus", help="a folder with wikipedia/ and wt10g/")
    parser.add_argument("--rounds", type=int, default=2, help="keep the best of this many (default: 2)")
    parser.add_argument("--files", type=int, metavar="N", help="read only the first N files of each corpus")
    asked = parser.parse_args()
    if unknown := set(asked.rows).difference(names):
        parser.error(f"no row named {min(unknown)}")
    if not all((asked.corpus / name).is_dir() for name in CORPORA):
        parser.error(f"{asked.corpus} must hold wikipedia/ and wt10g/")
    for name in [name for name in os.environ if name.startswith("LISTCRAWL_")]:
        del os.environ[name]
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    print(f"{machine()}\n\n| measure | measured | required | met |\n| --- | --- | --- | --- |", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(asked.corpus, Path(scratch), max(1, asked.rounds), asked.files)
        for name in dict.fromkeys(asked.rows or names):
            for row in getattr(benchmark, name)():
                print(f"| {row.name} | {row.measured} | {row.required} | {'yes' if row.met else 'no'} |", flush=True)
    if estimates := list(benchmark.estimates()):
        print("\n| corpus | measured on one core | estimate for one core |\n| --- | --- | --- |", *estimates, sep="\n")


if __name__ == "__main__":
    main()
