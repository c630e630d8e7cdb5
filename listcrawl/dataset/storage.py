"""A dataset as it is stored: its committed parts, their format, and its run reports."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

import pyarrow as pa
import pyarrow.parquet as pq

from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset.folder import open_folder
from listcrawl.dataset.schema import FORMAT_KEY, FORMAT_VERSION

Kind = Literal["tables", "pages"]

_RECORDS_AT_ONCE = {"tables": 256, "pages": 8192}


class Storage:
    """A local or `s3://` dataset, which need not exist yet. A batch is the name that its two parts share."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.folder = open_folder(location)
        self.location = self.folder.location
        self.filesystem = self.folder.filesystem

    def parts(self, kind: Kind) -> list[str]:
        """The names of the files that a Parquet reader would take from `tables` or `pages`, committed or not."""
        return [name for name in self.folder.names(kind) if name.endswith(".parquet") and name[0] not in "._"]

    def batches(self) -> list[str]:
        """The committed batches, oldest first. Raises if one is damaged, foreign, half gone or of a newer format."""
        # In this order, a batch that a writer commits meanwhile is seen whole or not at all.
        committed, tables = self.parts("pages"), set(self.parts("tables"))
        for name in committed:
            self._check("pages", name)
            if name not in tables:
                raise ListcrawlError(
                    f"{self.folder.show(f'tables/{name}')} is missing; put it back, "
                    f"or remove pages/{name} too so that its pages can be collected again"
                )
            self._check("tables", name)
        return committed

    def existing_batches(self) -> list[str]:
        """The same as `batches`, for a reader: raises if there is no dataset here."""
        if batches := self.batches():
            return batches
        raise ListcrawlError(f"{self.location} is not a listcrawl dataset: it has no pages/*.parquet")

    def path(self, kind: Kind, batch: str) -> str:
        """A part's path in `filesystem`."""
        return self.folder.path(f"{kind}/{batch}")

    def read(self, kind: Kind, batch: str, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
        """A part's records, some at a time."""
        with self._open(kind, batch) as part:
            yield from part.iter_batches(_RECORDS_AT_ONCE[kind], columns=columns, use_threads=False)

    def is_ours(self, kind: Kind, name: str) -> bool:
        """Whether listcrawl wrote this file. Raises if a release with a newer format did."""
        with self.folder.open(f"{kind}/{name}") as file:
            try:
                version = (pq.read_metadata(file).metadata or {}).get(FORMAT_KEY)
            except (pa.ArrowException, OSError):
                return False
        if version is not None and not (version.isdigit() and int(version) <= FORMAT_VERSION):
            raise ListcrawlError(
                f"{self.location} has a newer format (version {version.decode(errors='replace')}) than this release "
                f"knows ({FORMAT_VERSION}); upgrade listcrawl"
            )
        return version is not None

    def reports(self) -> Iterator[dict[str, Any]]:
        """The run reports, oldest first. Any other file in `runs` is passed over."""
        for name in self.folder.names("runs"):
            if name.endswith(".json") and (report := self.report(name.removesuffix(".json"))):
                yield report

    def report(self, run_id: str) -> dict[str, Any] | None:
        try:
            report = json.loads(self.folder.read(f"runs/{run_id}.json"))
        except (ListcrawlError, ValueError):
            return None
        if not (isinstance(report, dict) and report.get("run_id") == run_id):
            return None
        parts = report.get("versions"), report.get("options") or {}, report.get("counts", {})
        return report if all(isinstance(part, dict) for part in parts) else None

    def put_report(self, report: dict[str, Any]) -> None:
        text = json.dumps(report, indent=2, ensure_ascii=False, default=str)
        self.folder.put(f"runs/{report['run_id']}.json", f"{text}\n".encode("utf-8", "replace"))

    def _check(self, kind: Kind, name: str) -> None:
        if not self.is_ours(kind, name):
            raise ListcrawlError(f"{self.folder.show(f'{kind}/{name}')} is damaged, or was not written by listcrawl")

    @contextmanager
    def _open(self, kind: Kind, batch: str) -> Iterator[pq.ParquetFile]:
        with self.folder.open(f"{kind}/{batch}") as file:
            try:
                yield pq.ParquetFile(file, pre_buffer=False)
            except (pa.ArrowException, OSError) as error:
                cause = " ".join(str(error).split())
                raise ListcrawlError(f"cannot read {self.folder.show(f'{kind}/{batch}')}: {cause}") from error
