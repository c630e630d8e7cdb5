"""Where pages are being read from, and the record of one that cannot be read."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.hashing import digest_bytes
from listcrawl.core.model import Page, Status

STDIN = "-"
FREE_UNPACKED_BYTES = 256 << 20
MOST_GROWTH = 500
_SKIPPED = ": holds no pages"


@dataclass(slots=True)
class Meter:
    """How far one stored file is read, and how much has been unpacked from it."""

    size: int = 0
    on_bytes: Callable[[int], object] = int
    done: int = 0
    unpacked: int = 0

    def reach(self, position: int) -> None:
        if position > self.done:
            self.on_bytes(position - self.done)
            self.done = position

    def spend(self, size: int) -> None:
        """Raises PageRefusedError once the file, over all its layers, has grown as only a bomb does."""
        self.unpacked += size
        if self.unpacked > FREE_UNPACKED_BYTES + MOST_GROWTH * max(self.size, self.done):
            cause = f"the file unpacks to over {MOST_GROWTH} times its size, and the rest of it is not read"
            raise PageRefusedError("too_large", cause)


@dataclass(frozen=True, slots=True)
class Origin:
    """A file, or a member of an archive. `named` is whether the user asked for it by name, and so expects pages."""

    source: str
    named: bool
    member: str | None = None
    location: str | None = None
    """The file's real path, which identifies its pages and is never stored."""
    is_local: bool = False
    """Whether the stream is the file at `location` itself, so that it can be opened again."""
    may_fetch: bool = False
    meter: Meter = field(default_factory=Meter, compare=False)

    @property
    def name(self) -> str:
        return f"{self.source}/{self.member}" if self.member else self.source

    @property
    def key(self) -> str:
        file = storable(self.location) if self.location else self.source
        return f"{file}/{self.member}" if self.member else file

    def inside(self, member: str | None = None) -> "Origin":
        """The origin of a member, or of this file's unpacked content."""
        inner = replace(self, is_local=False, may_fetch=False)
        return replace(inner, named=False, member="/".join(filter(None, (self.member, member)))) if member else inner

    def whole_page(self, body: bytes = b"") -> Page:
        """The page that is all of the file. One from a pipe has no path to tell it from others."""
        return Page(body, self.name, key=f"{STDIN}#{digest_bytes(body)}" if self.name == STDIN else self.key)

    def page_at(self, position: int) -> Page:
        """An empty page that is identified by its place in the unpacked file, for want of anything better."""
        return Page(b"", self.source, key=f"{self.key}#{position}")

    def refuse(self, page: Page, status: Status, cause: str, place: str | None = None) -> Page:
        """The page without its body, and with a detail that names the file, the record and the cause."""
        names = dict.fromkeys(filter(None, (self.name, page.doc_id, page.url, place)))
        # A refusal must not take the revision of the article, which a sound copy may bring later.
        return replace(page, body=b"", article=None, status=status, detail=f"{', '.join(names)}: {cause}")

    def damage_at(self, position: int, cause: str) -> Page:
        return self.refuse(self.page_at(position), "damaged", cause, f"byte {position}")

    def without_pages(self, kind: str | None = None) -> Page:
        """Stands for a file of another kind: a refusal if it was named, and else a page that `is_skipped`."""
        if self.named:
            return self.refuse(self.whole_page(), "not_html", f"this is {kind or 'not HTML, nor an archive of pages'}")
        detail = f"{self.name}{_SKIPPED}{f' ({kind})' if kind else ''}"
        return replace(self.whole_page(), status="not_html", detail=detail)


def is_skipped(status: str, detail: str | None) -> bool:
    """Whether a page stands for a file, in a folder or an archive, that holds none. It is counted, and not stored."""
    return status == "not_html" and _SKIPPED in (detail or "")


def storable(name: str) -> str:
    """A file's name as valid Unicode, whatever bytes it is made of."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
