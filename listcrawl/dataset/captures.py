"""What becomes of a new capture of a page: the one place that says which of two is the page's current state."""

from typing import Literal, NamedTuple

from listcrawl.dataset.known import wiki_revision
from listcrawl.dataset.records import LOST

Fate = Literal["current", "history", "unchanged", "known"]
"""Stored as the page's current state, or only in `history`; or not stored, being the current or an earlier state."""

_LOST, _CUT, _WHOLE = range(3)


class Capture(NamedTuple):
    """What the choice needs of a record of `pages`."""

    page_id: str
    key: str
    alias: str | None
    revision: str
    read_with: str
    status: str
    list_count: int
    table_count: int
    run_id: str
    sequence: int
    time: int | None
    """When it was fetched, in microseconds. For the current record, when the page was last found so."""
    source: int
    """A checksum of `source`, or 0 for a page with no URL, which is one file wherever that lies."""

    @property
    def grade(self) -> int:
        return _LOST if self.status in LOST else _CUT if self.status == "truncated" else _WHOLE

    @property
    def is_whole(self) -> bool:
        return self.grade == _WHOLE

    @property
    def is_blank(self) -> bool:
        """Whether it may be an empty or "Back soon" reply that was sent in the place of its revision."""
        return not self.list_count and self.status in ("ok", "not_html")

    @property
    def state(self) -> tuple[object, ...]:
        """Equal for two captures that give the same. A wiki's revision may be cut in many places."""
        extent = (self.list_count, self.table_count) if self.grade == _CUT else self.is_blank
        return self.revision, self.read_with, self.status, extent


def fate_of(new: Capture, current: Capture | None, earlier: list[Capture]) -> Fate:
    """`earlier` are the page's other records of the new capture's revision, oldest first."""
    if current is None:
        return "current"
    if new.state == current.state:
        return "unchanged"
    if new.revision == current.revision and (new.grade < current.grade or new.is_blank > current.is_blank):
        return "known" if new.grade != _WHOLE or wiki_revision(new.revision) else "current"
    same = next((one for one in reversed(earlier) if one.state == new.state), None)
    if _replaces(new, current, same):
        return "current"
    return "known" if same else "history"


def _replaces(new: Capture, current: Capture, same: Capture | None) -> bool:
    """A whole capture outranks a cut one, and that a lost one, however old it is."""
    if new.grade != current.grade:
        return new.grade > current.grade
    if new.revision == current.revision and new.read_with != current.read_with:
        return True
    if _age(new) != _age(current) and new.grade != _LOST:
        return _age(new) > _age(current)
    return not (same and (new.grade == _LOST or _are_rivals(new, current, same)))


def _age(capture: Capture) -> tuple[int, float]:
    """A wiki's numbers are surer than any clock, and a clock than the order in which archives are collected."""
    return wiki_revision(capture.revision) or 0, float("-inf") if capture.time is None else capture.time


def _are_rivals(new: Capture, current: Capture, same: Capture) -> bool:
    """Whether the input holds both states side by side, so that they would take turns at every run."""
    return same.run_id == current.run_id != new.run_id or same.source == new.source != current.source
