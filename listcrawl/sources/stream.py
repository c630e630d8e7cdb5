"""Reads records out of a run of chunks, in bounded memory."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import IO, NamedTuple

CHUNK_BYTES = 1 << 18
LONGEST_MATCH = 8192
HELD_BYTES = 8 << 20
"""The most that is kept in memory while its checksum is awaited."""
CUT_SHORT = "the file is cut short"
CORRUPT = "the compressed data is corrupt"
"""In the `detail` of a page that stands for all that a failed checksum has cost."""
_AHEAD_BYTES = 1 << 15


class Fault(NamedTuple):
    """A place where data is missing. The chunks after it, if any, start at an unknown point of the format."""

    cause: str


Chunks = Iterator[bytes | Fault]


class Stream:
    """Buffered bytes. A fault reads as the end of the data until `clear_fault` is called.

    `reopen` gives the same chunks from a position on, where the source can do that.
    """

    def __init__(self, chunks: Chunks, reopen: Callable[[int], Chunks] | None = None) -> None:
        self._chunks, self._reopen = chunks, reopen
        self._buffer = b""
        self._start = 0
        self._fault: Fault | None = None
        self.position = 0

    def peek(self, size: int, ahead: int = 0) -> bytes:
        """Up to `size` bytes, from `ahead` bytes on, without moving."""
        self._fill(ahead + size)
        return self._buffer[self._start + ahead : self._start + ahead + size]

    def read(self, size: int) -> bytes:
        data = self.peek(size)
        self._advance(len(data))
        return data

    def read_to(self, pattern: re.Pattern[bytes], keep: int) -> bytes:
        """Move to the pattern's next match, or to the end, and return the first `keep` of the bytes passed."""
        kept = []
        while True:
            # A match near the buffer's end might be cut short, or hide a longer one that starts before it.
            ended = not self._fill(2 * LONGEST_MATCH)
            safe = len(self._buffer) - (0 if ended else LONGEST_MATCH)
            match = pattern.search(self._buffer, self._start)
            end = min(match.start(), safe) if match else safe
            if keep > 0:
                kept.append(self._buffer[self._start : min(end, self._start + keep)])
                keep -= end - self._start
            self._advance(end - self._start)
            if ended or end < safe:
                return b"".join(kept)

    def chunks(self, size: int | None = None) -> Chunks:
        """The next `size` bytes, ending in a fault if they are not all there; or all the rest, faults included."""
        while size is None or size > 0:
            if data := self.read(CHUNK_BYTES if size is None else min(size, CHUNK_BYTES)):
                size = size and size - len(data)
                yield data
            elif size is not None:
                yield Fault(self.clear_fault() or CUT_SHORT)
                return
            elif cause := self.clear_fault():
                yield Fault(cause)
            else:
                return

    def ahead(self) -> Iterator[bytes]:
        """The bytes up to the end or the next fault, without moving, and in bounded memory."""
        offset = 0
        while offset < HELD_BYTES:
            if not (data := self.peek(_AHEAD_BYTES, offset)):
                return
            offset += len(data)
            yield data
        yield (buffered := self._buffer[self._start + offset :])
        if self._fault:
            return
        offset += len(buffered)
        for chunk in self._reopen(self.position + offset) if self._reopen else self._spooled():
            if isinstance(chunk, Fault):
                return
            yield chunk

    @property
    def has_fault(self) -> bool:
        """Whether reading ahead has met a fault that is not cleared yet."""
        return self._fault is not None

    def clear_fault(self) -> str | None:
        """If reading has stopped at a fault, its cause; reading then goes on after it."""
        if self.peek(1) or self._fault is None:
            return None
        cause, self._fault = self._fault.cause, None
        return cause

    def _spooled(self) -> Chunks:
        """The chunks after the buffer. They go to a temporary file, from which the stream will take them in turn."""
        from tempfile import TemporaryFile

        source, spool, faults = self._chunks, TemporaryFile(), list[Fault]()  # noqa: SIM115 (`_replay` closes it)
        self._chunks = chain(_replay(spool), faults, source)
        for chunk in source:
            if isinstance(chunk, Fault):
                faults.append(chunk)
                return
            spool.write(chunk)
            yield chunk

    def _advance(self, size: int) -> None:
        self._start += size
        self.position += size

    def _fill(self, size: int) -> bool:
        """Whether `size` bytes are there."""
        held = len(self._buffer) - self._start
        if held >= size:
            return True
        # Growing by half at least keeps repeated far peeks from copying the buffer each time.
        wanted, more = max(size, held + held // 2), []
        while held < wanted and self._fault is None and (chunk := next(self._chunks, None)) is not None:
            if isinstance(chunk, Fault):
                self._fault = chunk
            else:
                more.append(chunk)
                held += len(chunk)
        if more:
            self._buffer, self._start = b"".join([memoryview(self._buffer)[self._start :], *more]), 0
        return held >= size


def _replay(spool: IO[bytes]) -> Iterator[bytes]:
    with spool:
        spool.seek(0)
        while chunk := spool.read(CHUNK_BYTES):
            yield chunk
