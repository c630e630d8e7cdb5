"""Where pages are being read from, and the record of one that cannot be read."""

import os
from dataclasses import dataclass, replace

from listcrawl.core.model import Page, Status


@dataclass(frozen=True, slots=True)
class Origin:
    """A file, or a member of a tar file. `named` is whether the user asked for it by name, and so expects pages."""

    source: str
    named: bool
    member: str | None = None

    @property
    def name(self) -> str:
        return f"{self.source}/{self.member}" if self.member else self.source

    def page_at(self, position: int) -> Page:
        """An empty page that is identified by its place in the unpacked file, for want of anything better."""
        return Page(b"", self.source, key=f"{self.name}#{position}")

    def refuse(self, page: Page, status: Status, cause: str, place: str | None = None) -> Page:
        """The page without its body, and with a detail that names the file, the record and the cause."""
        names = dict.fromkeys(filter(None, (self.name, page.doc_id, page.url, place)))
        # A refusal must not take the revision of the article, which a sound copy may bring later.
        return replace(page, body=b"", article=None, status=status, detail=f"{', '.join(names)}: {cause}")

    def damage_at(self, position: int, cause: str) -> Page:
        return self.refuse(self.page_at(position), "damaged", cause, f"byte {position}")


def storable(name: str) -> str:
    """A file's name as valid Unicode, whatever bytes it is made of."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
