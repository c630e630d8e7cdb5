"""The lock of a dataset in an object store: an object that its writer keeps renewing with conditional writes."""

import secrets
import threading
from contextlib import suppress
from itertools import count

from listcrawl.core.errors import ListcrawlError
from listcrawl.net import s3

LEASE_SECONDS = 30.0
"""A lock that has not been renewed for so long, by the store's own clock, is a dead writer's."""
_RENEWALS_PER_LEASE = 6


class Lease:
    """Each write names the ETag of the one before, so of two writers that race for the lock the store refuses one."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._owner = secrets.token_hex(16).encode()
        self._renewals = count()
        self._etag: str | None = None
        self._mutex = threading.Lock()
        self._released = threading.Event()

    def acquire(self) -> bool:
        """Whether the lock was free, or its writer dead."""
        if not self._write(None):
            held = s3.read_tagged(self._url)
            if (held and held.age < LEASE_SECONDS) or not self._write(held.etag if held else None):
                return False
        threading.Thread(target=self._keep, name="listcrawl-lease", daemon=True).start()
        return True

    def renew(self) -> bool:
        """Whether the lock is still ours. If so, it is for another whole lease."""
        with self._mutex:
            return self._etag is not None and self._write(self._etag)

    def release(self) -> None:
        self._released.set()
        # The lock ends by itself if this fails. A store may ignore a deletion's condition, hence the renewal.
        with self._mutex, suppress(ListcrawlError):
            if self._etag and self._write(self._etag):
                s3.delete_if(self._url, self._etag)
        self._etag = None

    def _write(self, etag: str | None) -> bool:
        """The content differs each time, or else the ETag would not."""
        self._etag = s3.put_if(self._url, b"%s %d" % (self._owner, next(self._renewals)), etag)
        # A write whose reply was lost is refused when it is sent again, and has taken effect.
        if not self._etag and (held := s3.read_tagged(self._url)) and held.content.startswith(self._owner):
            self._etag = held.etag
        return self._etag is not None

    def _keep(self) -> None:
        while not self._released.wait(LEASE_SECONDS / _RENEWALS_PER_LEASE):
            with suppress(ListcrawlError):
                self.renew()
