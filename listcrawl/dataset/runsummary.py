"""The few lines that end a run."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from listcrawl.core.model import ROW_REASONS
from listcrawl.core.options import Options
from listcrawl.core.text.escape import for_terminal
from listcrawl.core.text.misfits import misfit_counts
from listcrawl.core.text.plurals import counted
from listcrawl.core.version import __version__
from listcrawl.dataset.records import LOST
from listcrawl.dataset.runlog import RunLog, options_record

_LINES_SHOWN = 3


def differences(reports: Iterable[dict[str, Any]], options: Options) -> list[str]:
    """The releases and options, other than this run's, with which earlier runs stored pages."""
    ours, found = options_record(options), []
    del ours["recipe"]  # Pages that were read with another recipe are read again.
    for report in reports:
        if report.get("options") and report.get("counts", {}).get("pages"):
            if (version := report["versions"].get("listcrawl")) != __version__:
                found.append(f"listcrawl {version}")
            found += [f"{name}={value}" for name, value in report["options"].items() if ours.get(name, value) != value]
    return list(dict.fromkeys(found))


def summary(log: RunLog, location: str, earlier_settings: list[str]) -> str:
    lines = [
        _stored(log, location),
        *(["The dataset was upgraded to format 2."] if log.has_upgraded else []),
        *_skipped(log, earlier_settings),
        *_tally("Lists rejected", Counter({r: n for r, n in log.stored.rejections.items() if r not in ROW_REASONS})),
        *_misfits(log),
        *_unread(log),
        *(f"Warning: {warning}" for warning in log.warnings[:_LINES_SHOWN]),
    ]
    if log.error_count or log.warnings or log.misfits:
        lines.append(f"Report: {location.rstrip('/')}/runs/{log.run_id}.json")
    return "\n".join(map(for_terminal, lines))


def _stored(log: RunLog, location: str) -> str:
    if not log.stored.pages:
        return f"Nothing new was stored in {location}."
    seconds = ((log.ended_at or datetime.now(UTC)) - log.started_at).total_seconds()
    took = f"{seconds:.1f} s" if seconds < 100 else str(timedelta(seconds=round(seconds)))
    return (
        f"Stored {counted(log.stored.tables, 'table')} from {counted(log.stored.pages, 'page')} in {location} ({took})."
    )


def _skipped(log: RunLog, earlier_settings: list[str]) -> Iterator[str]:
    if log.skipped:
        yield f"Skipped {counted(log.skipped, 'page')} already in the dataset."
    if log.skipped and earlier_settings:
        yield f"Stored pages stay as they are, and some were extracted with {', '.join(earlier_settings)}."
        yield f"To extract them again, run this with a new {_output_setting(log)}."


def _misfits(log: RunLog) -> Iterator[str]:
    if log.options and log.options.recipe and (without := log.stored.statuses["ok"] - log.stored.tables) > 0:
        yield f"The recipe's table is not on {counted(without, 'page')}."
    if log.misfits:
        yield f"{misfit_counts(log.stored.rejections)}:"
        yield from (f"  {misfit['page']}: {misfit['row']}" for misfit in log.misfits[:_LINES_SHOWN])


def _output_setting(log: RunLog) -> str:
    if log.command == "collect":
        return "dataset as --output"
    return "dataset as LISTCRAWL_OUTPUT, or `listcrawl collect ARCHIVE --output NEW` if the pages were archived"


def _unread(log: RunLog) -> Iterator[str]:
    statuses = log.stored.statuses
    lost = Counter({status: statuses[status] for status in LOST}) + log.unrecorded
    refused = Counter({name: statuses[name] for name in statuses if name not in ("ok", "truncated", *LOST)})
    if cut := statuses["truncated"]:
        yield f"Pages cut short: {cut:,}. Their whole rows are kept, and a whole capture will replace them."
    yield from _tally("Pages refused", refused)
    yield from _tally("Pages lost", lost)
    for error in log.errors[:_LINES_SHOWN]:
        page, detail = error["page"], error["detail"] or error["status"]
        yield f"  {detail}" if page in detail else f"  {page}: {detail}"
    if log.error_count > _LINES_SHOWN:
        yield f"  and {log.error_count - _LINES_SHOWN:,} more"


def _tally(title: str, counts: Counter[str]) -> Iterator[str]:
    if counts:
        yield f"{title}: {', '.join(f'{count:,} {name}' for name, count in counts.most_common())}."
