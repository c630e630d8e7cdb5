"""What a published corpus holds, counted as it is written."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta

import pyarrow as pa

from listcrawl.dataset.parts import rows_of
from listcrawl.export.huggingface.splits import site_of

_COUNTED = ("language", "form", "license", "segmenter", "extractor_version")
_DAY = 86_400 * 10**6


@dataclass
class Source:
    """A site's tables, and the days on which they were fetched."""

    tables: int = 0
    first: date | None = None
    last: date | None = None

    def count(self, day: date | None) -> None:
        self.tables += 1
        if day:
            self.first, self.last = min(self.first or day, day), max(self.last or day, day)


@dataclass
class Census:
    """`tables`, `rows` and `pages` are by split, and `by` has the number of tables for each value of some fields."""

    tables: Counter[str] = field(default_factory=Counter)
    rows: Counter[str] = field(default_factory=Counter)
    pages: Counter[str] = field(default_factory=Counter)
    by: dict[str, Counter[str | None]] = field(default_factory=lambda: {name: Counter() for name in _COUNTED})
    sources: dict[str | None, Source] = field(default_factory=dict)
    confidences: Counter[float] = field(default_factory=Counter)
    _last_page: str | None = None

    def count(self, records: pa.RecordBatch, splits: list[str]) -> None:
        """A page's tables must come together."""
        for name, counts in self.by.items():
            counts.update(records[name].to_pylist())
        self.confidences.update(round(value, 4) for value in records["confidence"].drop_null().to_pylist())
        heights, times = (
            records["lines"].value_lengths().to_pylist(),
            records["fetched_at"].cast(pa.int64()).to_pylist(),
        )
        pages = rows_of(records, "page_id", "url")
        for (page_id, url), split, height, time in zip(pages, splits, heights, times, strict=True):
            self.tables[split] += 1
            self.rows[split] += height
            self.pages[split] += page_id != self._last_page
            self._last_page = page_id
            day = None if time is None else date(1970, 1, 1) + timedelta(days=time // _DAY)
            self.sources.setdefault(site_of(url), Source()).count(day)
