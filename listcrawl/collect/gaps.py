"""What an input lacks, beyond its single bad pages: files that hold none, and data that is corrupt."""

from dataclasses import dataclass, field

from listcrawl.core.text.plurals import counted
from listcrawl.sources import CORRUPT, is_skipped

_FILES_NAMED = 10


@dataclass
class InputGaps:
    """It is told of each page, and has a warning and a failure for the end of the run."""

    _skipped: int = 0
    _first_skipped: list[str] = field(default_factory=list)
    _corrupt: int = 0
    _first_corrupt: str = ""

    def note(self, status: str, detail: str | None) -> bool:
        """Whether the page only stands for a file that was skipped, and so is not to be stored."""
        if status == "damaged" and detail and CORRUPT in detail:
            self._corrupt += 1
            self._first_corrupt = self._first_corrupt or detail
        if not (detail and is_skipped(status, detail)):
            return False
        self._skipped += 1
        if self._skipped <= _FILES_NAMED:
            self._first_skipped.append(detail)
        return True

    @property
    def warnings(self) -> list[str]:
        more = self._skipped - len(self._first_skipped)
        names = [*self._first_skipped, *([f"and {more:,} more"] if more else [])]
        return [f"skipped {counted(self._skipped, 'file')}: {'; '.join(names)}"] if names else []

    @property
    def failure(self) -> str | None:
        """Nobody can tell how many pages corrupt data held, so no share of lost pages can allow for it."""
        places = f" (the first of {self._corrupt:,} places)" if self._corrupt > 1 else ""
        return f"{self._first_corrupt}{places}; the rest was read" if self._corrupt else None
