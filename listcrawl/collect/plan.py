"""Turns a run's files into jobs, so that the run itself reads as little as it can."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from listcrawl.collect.jobs import Job, page_jobs
from listcrawl.sources import read_file
from listcrawl.sources.files import is_descriptor, is_s3

SMALL_FILE_BYTES = 4 * 1024 * 1024
# Stored bytes stand for several times as much HTML.
_FILE_JOB_BYTES = 256 * 1024


def plan_jobs(files: Sequence[str], sizes: Sequence[int], workers: int, shares_files: bool) -> Iterator[Job]:
    """Jobs for all pages, in order.

    A worker reads a small file whole. The run reads large files and deals out their pages, so that every core is
    used; and so it does with the last files, where whole ones would leave workers idle.
    """
    by_worker = _read_by_worker(files, sizes, workers) if shares_files else (False for _ in files)
    for whole, group in groupby(zip(files, sizes, by_worker, strict=True), lambda file: file[2]):
        yield from (_file_jobs if whole else _dealt_jobs)(group)


def _read_by_worker(files: Sequence[str], sizes: Sequence[int], workers: int) -> Iterator[bool]:
    left = sum(sizes)
    for path, size in zip(files, sizes, strict=True):
        left -= size
        yield 0 < size <= SMALL_FILE_BYTES and left >= size * (workers - 1) and _is_same_for_workers(path)


def _is_same_for_workers(path: str) -> bool:
    return is_s3(path) or (not is_descriptor(path) and Path(path).is_file())


def _file_jobs(files: Iterable[tuple[str, int, bool]]) -> Iterator[Job]:
    job = Job()
    for path, size, _ in files:
        job.files.append(path)
        job.progress = job.size = job.size + size
        if job.is_full(_FILE_JOB_BYTES):
            yield job
            job = Job()
    if job.files:
        yield job


def _dealt_jobs(files: Iterable[tuple[str, int, bool]]) -> Iterator[Job]:
    advances: list[int] = []

    def progress() -> int:
        total = sum(advances)
        advances.clear()
        return total

    pages = (page for path, _, _ in files for page in read_file(path, advances.append, skipped=True, fetch=True))
    return page_jobs(pages, progress)
