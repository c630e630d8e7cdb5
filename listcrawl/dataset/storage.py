"""A dataset as it is stored: its committed batches, and its run reports."""

import json
import os
from collections.abc import Iterator
from typing import Any

from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset.folder import open_folder
from listcrawl.dataset.parts import Batch, Part
from listcrawl.dataset.paths import without_local_paths


class Storage:
    """A local or `s3://` dataset, which need not exist yet."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.folder = open_folder(location)
        self.location = self.folder.location

    def parts(self, kind: str) -> list[Part]:
        """The files that a Parquet reader would take from `tables`, `history` or `pages`, committed or not."""
        names = self.folder.names(kind)
        return [Part(self.folder, kind, name) for name in names if name.endswith(".parquet") and name[0] not in "._"]

    def listed_batches(self) -> list[Batch]:
        """The committed batches, oldest first, as they were at one moment. Their parts may not exist."""
        committed, before = self.parts("pages"), None
        while committed != before:
            newest = {part.place[0]: part for part in sorted(self.parts("tables"), key=lambda part: part.place)}
            history = {part.place: part for part in self.parts("history")}
            committed, before = self.parts("pages"), committed
        tables = (newest.get(part.place[0]) or Part(self.folder, "tables", part.file_name) for part in committed)
        return [Batch(pages, part, history.get(part.place)) for pages, part in zip(committed, tables, strict=True)]

    def batches(self) -> list[Batch]:
        """The same, checked. Raises if one is damaged, foreign, half gone or of a newer format."""
        return self.folder.map(self.checked, self.listed_batches())

    def existing_batches(self) -> list[Batch]:
        """The same as `batches`, for a reader: raises if there is no dataset here."""
        if batches := self.batches():
            return batches
        raise ListcrawlError(f"{self.location} is not a listcrawl dataset: it has no pages/*.parquet")

    def checked(self, batch: Batch) -> Batch:
        self._check(batch.pages)
        try:
            self._check(batch.tables)
        except ListcrawlError as error:
            if batch.tables in self.parts("tables"):
                raise
            raise ListcrawlError(
                f"{self.folder.show(batch.tables.name)} is missing; put it back, "
                f"or remove {batch.pages.name} too so that its pages can be collected again"
            ) from error
        return batch

    def reports(self) -> Iterator[dict[str, Any]]:
        """The run reports, oldest first. Any other file in `runs` is passed over."""
        run_ids = [name.removesuffix(".json") for name in self.folder.names("runs") if name.endswith(".json")]
        return filter(None, map(self.report, run_ids))

    def report(self, run_id: str) -> dict[str, Any] | None:
        try:
            report = json.loads(self.folder.read(f"runs/{run_id}.json"))
        except (ListcrawlError, ValueError):
            return None
        if not (isinstance(report, dict) and report.get("run_id") == run_id):
            return None
        parts = report.get("versions"), report.get("options") or {}, report.get("counts", {})
        if not all(isinstance(part, dict) for part in parts):
            return None
        return without_local_paths(report) if report["versions"].get("format") == 1 else report

    def put_report(self, report: dict[str, Any]) -> None:
        text = json.dumps(without_local_paths(report), indent=2, ensure_ascii=False, default=str)
        self.folder.put(f"runs/{report['run_id']}.json", f"{text}\n".encode("utf-8", "replace"))

    def _check(self, part: Part) -> None:
        if not part.footer.version:
            raise ListcrawlError(f"{self.folder.show(part.name)} is damaged, or was not written by listcrawl")
