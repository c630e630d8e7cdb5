"""What a writer finds when it starts: parts that were never committed, and runs that never ended."""

from listcrawl.core.errors import ListcrawlError
from listcrawl.dataset.storage import Storage

SET_ASIDE = "uncommitted"


def find_orphans(storage: Storage, committed: list[str]) -> tuple[list[str], list[str]]:
    """The files in `tables` with no `pages` part: ours, and other people's. Raises where writing would do harm."""
    ours: list[str] = []
    foreign: list[str] = []
    for name in sorted(set(storage.parts("tables")).difference(committed)):
        (ours if storage.is_ours("tables", name) else foreign).append(name)
    if not committed:
        _check_new_dataset(storage, ours, foreign)
    return ours, foreign


def remove_orphans(storage: Storage, orphans: list[str]) -> list[str]:
    """Take uncommitted parts out of `tables`. Returns a warning for each that no crash explains, and so was kept."""
    warnings = []
    for name in orphans:
        if _has_records(storage, name) and not (len(orphans) == 1 and _was_cut_short(storage, name)):
            storage.folder.put(f"{SET_ASIDE}/{name}", storage.folder.read(f"tables/{name}"))
            warnings.append(f"tables/{name} had no part in pages/, and was moved to {SET_ASIDE}/")
        storage.folder.remove(f"tables/{name}")
    return warnings


def run_of(batch: str) -> str:
    return batch.rpartition("-")[0]


def _check_new_dataset(storage: Storage, ours: list[str], foreign: list[str]) -> None:
    if foreign:
        name = storage.folder.show(f"tables/{foreign[0]}")
        raise ListcrawlError(f"{name} was not written by listcrawl; choose another output")
    # A dataset's first batch is empty, so no crash leaves records in `tables` and nothing in `pages`.
    filled = sum(_has_records(storage, name) for name in ours)
    if filled > 1 or (filled and not storage.folder.has_subfolder("pages")):
        raise ListcrawlError(
            f"{storage.location} has tables but its pages/ parts are gone; put them back, or choose another output"
        )


def _has_records(storage: Storage, name: str) -> bool:
    return any(len(records) for records in storage.read("tables", name, ["table_id"]))


def _was_cut_short(storage: Storage, batch: str) -> bool:
    report = storage.report(run_of(batch))
    return report is not None and report.get("outcome") in ("running", "failed")
