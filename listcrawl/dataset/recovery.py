"""What a writer finds when it starts: parts that were never committed or not yet removed, and other people's."""

from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset.parts import Batch, Part
from listcrawl.dataset.storage import Storage

SET_ASIDE = "uncommitted"


def find_orphans(storage: Storage, batches: list[Batch]) -> tuple[list[Part], list[Part]]:
    """The files in `tables` and `history` that no batch has: ours, and others'. Raises where writing would do harm."""
    live = {part for batch in batches for part in batch}
    orphans = [part for kind in ("tables", "history") for part in storage.parts(kind) if part not in live]
    ours = [part for part in orphans if part.footer.version]
    foreign = [part for part in orphans if not part.footer.version]
    if not batches:
        _check_new_dataset(storage, ours, foreign)
    return ours, foreign


def remove_orphans(storage: Storage, batches: list[Batch], orphans: list[Part]) -> list[str]:
    """Returns a warning for each part that no crash explains, and so was kept."""
    committed, warnings = {batch.name for batch in batches}, []
    uncommitted = {part.place[0] for part in orphans if part.footer.records} - committed
    explained = len(uncommitted) == 1 and _was_cut_short(storage, *uncommitted)
    for part in orphans:
        if part.place[0] in uncommitted and not explained:
            name = part.file_name if part.kind == "tables" else part.name
            storage.folder.put(f"{SET_ASIDE}/{name}", storage.folder.read(part.name))
            warnings.append(f"{part.name} had no part in pages/, and was moved to {SET_ASIDE}/")
        part.remove()
    return warnings


def run_of(batch: str) -> str:
    return batch.rpartition("-")[0]


def _check_new_dataset(storage: Storage, ours: list[Part], foreign: list[Part]) -> None:
    if foreign:
        name = storage.folder.show(foreign[0].name)
        raise ListcrawlError(f"{name} was not written by listcrawl; choose another output")
    # A dataset's first batch is empty, so no crash leaves records in `tables` and nothing in `pages`.
    filled = len({part.place[0] for part in ours if part.footer.records})
    if filled > 1 or (filled and not storage.folder.has_subfolder("pages")):
        raise ListcrawlError(
            f"{storage.location} has tables but its pages/ parts are gone; put them back, or choose another output"
        )


def _was_cut_short(storage: Storage, batch: str) -> bool:
    report = storage.report(run_of(batch))
    return report is not None and report.get("outcome") in ("running", "failed")
