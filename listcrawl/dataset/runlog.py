"""A run's report: what was asked, what was stored, what went wrong, and how it ended."""

import platform
import re
import secrets
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, Literal

import pyarrow as pa
import selectolax

from listcrawl.core.model import Rejection
from listcrawl.core.options import Options
from listcrawl.core.version import __version__
from listcrawl.dataset.parts import Batch
from listcrawl.dataset.records import LOST
from listcrawl.dataset.recovery import run_of
from listcrawl.dataset.schema import FORMAT_VERSION
from listcrawl.dataset.storage import Storage

Outcome = Literal["running", "finished", "interrupted", "failed", "killed"]

MAX_ERRORS = 1000
_MAX_MESSAGE_LENGTH = 1000
_PASSWORD = re.compile(r"(?<=://)[^/@\s]+@")


@dataclass
class Stored:
    """The sums of some records of `pages`."""

    pages: int = 0
    lists: int = 0
    tables: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    rejections: Counter[str] = field(default_factory=Counter)

    def count(self, page: Mapping[str, Any]) -> None:
        self.pages += 1
        self.lists += page["list_count"]
        self.tables += page["table_count"]
        self.statuses[page["status"]] += 1
        for rejection in page["rejections"]:
            self.rejections[rejection["reason"]] += rejection["count"]

    def count_all(self, pages: pa.RecordBatch) -> None:
        for page in pages.select(["list_count", "table_count", "status", "rejections"]).to_pylist():
            self.count(page)

    def __add__(self, other: "Stored") -> "Stored":
        return Stored(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    @property
    def lost(self) -> int:
        return sum(self.statuses[status] for status in LOST)


@dataclass
class RunLog:
    """The facts behind `runs/RUN_ID.json`."""

    command: str
    arguments: Mapping[str, Any]
    options: Options | None = None
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    ended_at: datetime | None = None
    outcome: Outcome = "running"
    failure: str | None = None
    stored: Stored = field(default_factory=Stored)
    skipped: int = 0
    """Pages that the dataset held already."""
    unrecorded: Counter[str] = field(default_factory=Counter)
    """Lost pages that got no new record, by status: those not fetched, and those lost as in an earlier run."""
    errors: list[dict[str, str]] = field(default_factory=list)
    error_count: int = 0
    warnings: list[str] = field(default_factory=list)
    misfits: list[dict[str, str]] = field(default_factory=list)
    """Some of the rows that do not fit the recipe. `stored.rejections` counts them all."""
    has_upgraded: bool = False
    """Whether the run found the dataset in an earlier format."""

    def __post_init__(self) -> None:
        self.run_id = f"{self.started_at:%Y%m%dT%H%M%S%f}Z-{secrets.token_hex(2)}"

    @property
    def lost(self) -> int:
        return self.stored.lost + self.unrecorded.total()

    @property
    def pages_seen(self) -> int:
        return self.stored.pages + self.skipped + self.unrecorded.total()

    def note_error(self, page: str, status: str, detail: str) -> None:
        self.error_count += 1
        if len(self.errors) < MAX_ERRORS:
            self.errors.append({"page": _brief(page), "status": status, "detail": _brief(detail)})

    def note_misfit(self, page: str, misfit: Rejection) -> None:
        if len(self.misfits) < MAX_ERRORS:
            self.misfits.append({"page": _brief(page), "reason": misfit.reason, "row": misfit.first_line})

    def end(self, outcome: Outcome, failure: str | None = None) -> None:
        self.outcome, self.failure, self.ended_at = outcome, failure, datetime.now(UTC)

    def report(self) -> dict[str, Any]:
        return {
            "run_id": self.run_id,
            "command": self.command,
            "arguments": _without_passwords(dict(self.arguments)),
            "options": self.options and options_record(self.options),
            "versions": _versions(),
            "started_at": self.started_at.isoformat(),
            "ended_at": self.ended_at and self.ended_at.isoformat(),
            "outcome": self.outcome,
            "failure": self.failure and _brief(self.failure),
            **_counts(self.stored, self.skipped, self.unrecorded),
            "error_count": self.error_count,
            "errors": self.errors,
            "warnings": self.warnings,
            **({"misfits": self.misfits} if self.misfits else {}),
        }


def options_record(options: Options) -> dict[str, Any]:
    record = {option.name: getattr(options, option.name) for option in fields(options)}
    record |= {"max_row_length": options.row_limit, "recipe": options.recipe and options.recipe.fingerprint}
    return dict(_without_passwords(record))


def close_killed_run(storage: Storage, report: dict[str, Any], batches: list[Batch]) -> dict[str, Any]:
    """Finish the report of a run that could not, with the counts of what it committed."""
    stored = Stored()
    for batch in batches:
        if run_of(batch.name) == report["run_id"]:
            for pages in batch.pages.read():
                stored.count_all(pages)
    report = {**report, "outcome": "killed", "failure": "the run ended without finishing its report"}
    # In a compacted copy its parts have other names, and the counts of its last commit are the best there are.
    if stored.pages:
        report |= _counts(stored, report.get("counts", {}).get("skipped", 0), Counter(report.get("unrecorded")))
    storage.put_report(report)
    return report


def _counts(stored: Stored, skipped: int, unrecorded: Counter[str]) -> dict[str, Any]:
    return {
        "counts": {
            "pages": stored.pages,
            "lists": stored.lists,
            "tables": stored.tables,
            "skipped": skipped,
            "lost": stored.lost + unrecorded.total(),
        },
        "statuses": dict(stored.statuses.most_common()),
        "unrecorded": dict(unrecorded.most_common()),
        "rejections": dict(stored.rejections.most_common()),
    }


def _versions() -> dict[str, Any]:
    return {
        "listcrawl": __version__,
        "format": FORMAT_VERSION,
        "python": platform.python_version(),
        "pyarrow": pa.__version__,
        "selectolax": selectolax.__version__,
    }


def _brief(text: str) -> str:
    return _PASSWORD.sub("", text)[:_MAX_MESSAGE_LENGTH]


def _without_passwords(value: Any) -> Any:
    """A dataset gets passed around, so the user and password of an address stay out of it."""
    if isinstance(value, dict):
        return {name: _without_passwords(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_passwords(item) for item in value]
    return _PASSWORD.sub("", value) if isinstance(value, str) else value
