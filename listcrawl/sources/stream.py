"""Reads records out of a run of chunks, in bounded memory."""

import re
from collections.abc import Iterator
from typing import NamedTuple

CHUNK_BYTES = 1 << 18
LONGEST_MATCH = 8192
CUT_SHORT = "the file is cut short"


class Fault(NamedTuple):
    """A place where data is missing. The chunks after it, if any, start at an unknown point of the format."""

    cause: str


Chunks = Iterator[bytes | Fault]


class Stream:
    """Buffered bytes. A fault reads as the end of the data until `clear_fault` is called."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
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

    def clear_fault(self) -> str | None:
        """If reading has stopped at a fault, its cause; reading then goes on after it."""
        if self.peek(1) or self._fault is None:
            return None
        cause, self._fault = self._fault.cause, None
        return cause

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
