"""What the reader of a format has to be. A new one is a file with a `Format`, and a line in `formats.py`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from listcrawl.core.model import Page
from listcrawl.sources.origin import Origin
from listcrawl.sources.stream import Stream


class Packed(NamedTuple):
    """A file inside another, in any format. Its stream is good until the next is asked for."""

    stream: Stream
    origin: Origin


class Format(NamedTuple):
    """Both tests are given a file's first `sniff.HEAD_BYTES`, and give something true for a file of this format."""

    read: Callable[[Stream, Origin], Iterator[Page | Packed]]
    """Yields a refused page for what it cannot read."""
    opens: Callable[[bytes], object] = lambda head: False
    """A sure test, of how the file starts."""
    resembles: Callable[[bytes], object] = lambda head: False
    """A weaker test, asked only if no format is sure. It also finds an archive whose first record is damaged."""
    resumes: bool = False
    """Whether `read` can find the next record after a fault in the stream, and so is called again."""
