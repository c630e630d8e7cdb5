"""Measures listcrawl beside parsel, and prints the tables of docs/speed.md.

python -m benchmarks.speed                  all but `scale`; needs a quiet machine with two cores
python -m benchmarks.speed wt10g scale      only these parts
python -m benchmarks.speed web --pages 200  a corpus's first pages, for a quick look
"""

import argparse
import gzip
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.lockstep import Share, in_lockstep
from listcrawl.core.model import Page
from listcrawl.sources import file_size, find_files, read_pages

SHARED = Path(__file__).resolve().parents[2] / "shared"
LISTCRAWL = [sys.executable, "-m", "listcrawl"]
CORPORA = {"wikipedia": "corpus/wikipedia", "wt10g": "corpus/wt10g", "web": "unlabelled/web.warc.gz"}
STAGES = ("find", "group", "filter", "segment", "label", "store")
"""In the order of a task's pauses."""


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


class Stopwatch:
    """CPU seconds by name."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def on(self, name: str) -> Iterator[None]:
        started = time.process_time()
        yield
        self.seconds[name] += time.process_time() - started

    def by_stage(self, work: Iterator[Any]) -> Iterator[Any]:
        for stage in STAGES:
            is_within = True
            while is_within:
                started = time.process_time()
                step = next(work)
                self.seconds[stage] += time.process_time() - started
                is_within = isinstance(step, Share)
                yield step


def time_beside_parsel(files: list[str], limit: int | None) -> tuple[int, int, dict[str, float]]:
    """The numbers of pages and bytes, and CPU seconds by stage. Call it once in a process, or caches help.

    The two take turns, a job of pages at a time, so that a change in the machine's load falls on both.
    """
    from listcrawl.collect.jobs import page_jobs, page_lots, settle_collector
    from listcrawl.collect.plan import SMALL_FILE_BYTES
    from listcrawl.collect.tasks import Collecting
    from listcrawl.core.lookups import NO_LOOKUPS
    from listcrawl.core.options import Options
    from listcrawl.dataset.known import KnownPages
    from listcrawl.dataset.run import Run

    # A worker reads a small file itself, and is dealt the pages of a large one.
    in_jobs = page_lots if max(map(file_size, files)) <= SMALL_FILE_BYTES else page_jobs

    def race(pages: list[Page], watch: Stopwatch) -> None:
        with tempfile.TemporaryDirectory() as output, Run(output, "benchmark", {}, Options()) as run:
            task = Collecting(Options(), NO_LOOKUPS, run.id, KnownPages())
            for job in in_jobs(pages):
                entries = in_lockstep({k: watch.by_stage(task.read(page)) for k, page in enumerate(job.pages)})
                with watch.on("store"):
                    for entry in entries:
                        run.add(entry)
                texts = list(decoded(job.pages))
                with watch.on("parsel"):
                    read_with_parsel(texts)
            with watch.on("store"):
                run.close("finished")

    watch = Stopwatch()
    with watch.on("reading"):
        pages = list(islice((page for page in read_pages(files) if page.status == "ok"), limit))
    race(pages[:10], Stopwatch())
    settle_collector()
    race(pages, watch)
    return len(pages), sum(len(page.body) for page in pages), dict(watch.seconds)


def decoded(pages: list[Page]) -> Iterator[str]:
    """Parsel is spared the decoding, and the pages that are not HTML."""
    from listcrawl.core.find.decode import decode_text

    for page in pages:
        with suppress(PageRefusedError):
            yield decode_text(page.body, page.content_type)


def read_with_parsel(texts: list[str]) -> None:
    from parsel import Selector

    for text in texts:
        for item in Selector(text).css("li"):
            item.xpath("string()").get()


def write_copies(path: str, targets: list[Path]) -> None:
    """Copies of a TREC bundle whose pages have identities of their own, so that none is skipped as stored."""
    bundle = gzip.decompress(Path(path).read_bytes())
    for number, target in enumerate(targets):
        target.write_bytes(gzip.compress(bundle.replace(b"<DOCNO>", b"<DOCNO>%d-" % number), 1))


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls it in a new process. This one stays small, as a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


@dataclass
class Benchmark:
    """Each part gives the lines of a Markdown table."""

    shared: Path
    scratch: Path
    rounds: int
    page_limit: int | None

    def beside_parsel(self, name: str) -> Iterator[str]:
        rounds = [apart(time_beside_parsel, self._files(name), self.page_limit) for _ in range(self.rounds)]
        pages, size, seconds = min(rounds, key=lambda one: sum(one[2].values()))
        ours, theirs = sum(seconds[stage] for stage in STAGES), seconds["parsel"]
        whole = ours + seconds["reading"]
        stages = [f"{seconds[stage] / theirs:.2f}" for stage in STAGES]
        yield line(name, ratio(ours, theirs), *stages, f"{pages / whole:,.0f}", f"{size / whole / 1e6:.1f}")

    def workers(self) -> Iterator[str]:
        start_up = self._start_up().wall
        for name in CORPORA:
            files = self._files(name)
            rounds = [(self._collect(files, 1), self._collect(files, 2)) for _ in range(self.rounds)]
            one, two = (best(list(usages)).wall - start_up for usages in zip(*rounds, strict=True))
            with_start_up = f"{(one + start_up) / (two + start_up):.2f} with start-up"
            yield line(f"two workers against one, {name}", f"{ratio(one, two)}; {with_start_up}")

    def scale(self) -> Iterator[str]:
        start_up, copies = self._start_up().cpu, self._copies(10)
        small, large = self._collect(copies[:1], 2), self._collect(copies, 2)
        yield line("ten times wt10g, time", ratio(large.cpu - start_up, small.cpu - start_up))
        yield line("ten times wt10g, peak memory", ratio(large.memory, small.memory, "MB"))

    def startup(self) -> Iterator[str]:
        commands = [*LISTCRAWL, "extract", self._one_page()], [sys.executable, "-c", "import scrapy, pandas"]
        rounds = [tuple(map(usage_of, commands)) for _ in range(2 * self.rounds + 1)]
        ours, theirs = (best(list(usages)).wall for usages in zip(*rounds, strict=True))
        yield line("`extract` on one page, against `import scrapy, pandas`", ratio(ours, theirs))

    def _files(self, name: str) -> list[str]:
        return find_files([self.shared / CORPORA[name]])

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

    def _copies(self, count: int) -> list[str]:
        folders = [self.scratch / f"copy-{number}" for number in range(count)]
        for folder in folders:
            folder.mkdir()
        for number, path in enumerate(self._files("wt10g")):
            write_copies(path, [folder / f"{number:03d}.gz" for folder in folders])
        return list(map(str, folders))


def line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def print_table(header: list[str], parts: list[Iterator[str]]) -> None:
    if parts:
        print("", line(*header), line(*["---"] * len(header)), sep="\n")
    for text in chain(*parts):
        print(text, flush=True)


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
    names = (*CORPORA, "workers", "startup", "scale")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(names)}")
    parser.add_argument("--shared", type=Path, default=SHARED, help=f"a folder with {', '.join(CORPORA.values())}")
    parser.add_argument("--rounds", type=int, default=1, help="keep the best of this many (default: 1)")
    parser.add_argument("--pages", type=int, metavar="N", help="time only a corpus's first N pages beside parsel")
    asked = parser.parse_args()
    if unknown := set(asked.parts).difference(names):
        parser.error(f"no part named {min(unknown)}")
    if missing := [path for path in CORPORA.values() if not (asked.shared / path).exists()]:
        parser.error(f"{asked.shared} must hold {missing[0]}")
    for name in [name for name in os.environ if name.startswith("LISTCRAWL_")]:
        del os.environ[name]
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    parts = dict.fromkeys(asked.parts or names[:-1])
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(asked.shared, Path(scratch), max(1, asked.rounds), asked.pages)
        header = ["pages", "against parsel", *STAGES, "pages/s", "MB/s"]
        print_table(header, [benchmark.beside_parsel(name) for name in parts if name in CORPORA])
        print_table(["measure", "ratio"], [getattr(benchmark, name)() for name in parts if name not in CORPORA])


if __name__ == "__main__":
    main()
