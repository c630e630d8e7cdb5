"""Marx's random walk over a collection: a folder, then a bundle, then a document."""

import os
from collections.abc import Iterator
from random import Random
from typing import TypeVar

from listcrawl.core.model import Page
from listcrawl.sources.files import PathLike
from listcrawl.sources.reader import find_files, read_file

Item = TypeVar("Item")

_OPEN_BUNDLES = 16
# A bundle of WT10G fits twice over.
_WINDOW_BYTES = 4 << 20
_PAGE_OVERHEAD = 500


def random_walk(path: PathLike, seed: int | None, *, skipped: bool = False) -> Iterator[Page]:
    """Every page once, in an order that depends only on the seed and the files. The path is checked at once.

    Each file is read once. So a step chooses among a few open bundles, each drawn by folder and then by file, and
    the next one is drawn when one runs out.
    """
    random = Random(seed)
    return _interleave(_bundles(find_files([path]), random), random, skipped)


def _interleave(bundles: Iterator[str], random: Random, skipped: bool) -> Iterator[Page]:
    slots: list[Iterator[Page]] = [iter(()) for _ in range(_OPEN_BUNDLES)]
    while slots:
        slot = random.randrange(len(slots))
        while (page := next(slots[slot], None)) is None and (bundle := next(bundles, None)):
            slots[slot] = _shuffled(read_file(bundle, skipped=skipped), random)
        if page is None:
            del slots[slot]
        else:
            yield page


def _bundles(files: list[str], random: Random) -> Iterator[str]:
    by_folder: dict[str, list[str]] = {}
    for file in files:
        by_folder.setdefault(os.path.dirname(file), []).append(file)  # noqa: PTH120 (it may be an s3:// address)
    folders = list(by_folder.values())
    while folders:
        folder = _draw(folders, random)
        yield _draw(folder, random)
        if folder:
            folders.append(folder)


def _shuffled(pages: Iterator[Page], random: Random) -> Iterator[Page]:
    """A bundle that fits the window is shuffled whole; a larger one as the window slides over it."""
    window: list[Page] = []
    size = 0
    for page in pages:
        window.append(page)
        size += len(page.body) + _PAGE_OVERHEAD
        while size > _WINDOW_BYTES:
            drawn = _draw(window, random)
            size -= len(drawn.body) + _PAGE_OVERHEAD
            yield drawn
    while window:
        yield _draw(window, random)


def _draw(items: list[Item], random: Random) -> Item:
    index = random.randrange(len(items))
    items[index], items[-1] = items[-1], items[index]
    return items.pop()
