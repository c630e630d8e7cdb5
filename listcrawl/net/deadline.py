"""How long a download may take. A slow line is no fault, and a silent or trickling one is."""

from time import monotonic

SILENCE = 60.0
"""The seconds that Wikimedia allows itself for a request."""
FIRST_SILENCE = 25.0
"""The same for a host that has not answered yet, so that a dead network is reported soon."""
LONGEST_DOWNLOAD = 900.0
_SLOWEST_BYTES_A_SECOND = 100


class Deadline:
    """It is `silence` seconds away at first, and each byte that comes puts it off, though never further than that."""

    def __init__(self, silence: float) -> None:
        self._silence, self._began = silence, monotonic()
        self._at, self._latest = self._began + silence, self._began + max(silence, LONGEST_DOWNLOAD)

    @property
    def left(self) -> float:
        return self._at - monotonic()

    @property
    def cause(self) -> str:
        return f"the request timed out after {monotonic() - self._began:.0f} s"

    def put_off(self, size: int | None = None) -> None:
        """For a piece of the body or, given no size, for the header."""
        earned = self._silence if size is None else size / _SLOWEST_BYTES_A_SECOND
        self._at = min(self._at + earned, monotonic() + self._silence, self._latest)
