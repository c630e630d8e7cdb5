"""The failures that a user can cause or mend. Anything else that is raised is a bug."""

from listcrawl.core.model import Status


class ListcrawlError(Exception):
    """The work could not be done. The message is one line that names the cause."""


class UsageError(ListcrawlError, ValueError):
    """An argument or an option is wrong."""


class PageRefusedError(ListcrawlError):
    """One page cannot be read. A run records it under `status` and goes on."""

    def __init__(self, status: Status, detail: str) -> None:
        super().__init__(status, detail)
        self.status: Status = status
        self.detail = detail

    def __str__(self) -> str:
        return self.detail
