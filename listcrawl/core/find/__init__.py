"""The first stage: from a page's bytes to its lists."""

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.document import page_info, parse_html, refused
from listcrawl.core.find.evidence import read_evidence
from listcrawl.core.find.lists import FoundList, find_lists, read_list
from listcrawl.core.find.metadata import read_metadata
from listcrawl.core.hashing import digest
from listcrawl.core.model import CandidateList, Extraction, Page, PageEvidence, Rejection
from listcrawl.core.options import Options
from listcrawl.core.text.rows import read_row

__all__ = ["parse_html", "parse_page", "refused"]


def parse_page(page: Page, options: Options | None = None, filtered: bool = True) -> Extraction:
    """All lists of the page. If they are to be `filtered`, what the options reject as furniture is left unread."""
    try:
        tree = parse_html(page)
    except PageRefusedError as refusal:
        return refused(page, refusal.status, refusal.detail)
    metadata, found = read_metadata(tree, page), find_lists(tree)
    lists: list[CandidateList] = []
    rejections = []
    parents: dict[int, str] = {}
    for one in found:
        if options and filtered and (furniture := one.place.furniture) and options.rejects(furniture):
            rejections.append(Rejection(one.index, furniture, one.section, _first_line(one)))
        else:
            lists.append(read_list(one, metadata.base_url, parents))
    info = page_info(page, metadata, lambda: _text_revision(found, lists))
    evidence = read_evidence(tree, page) if lists else PageEvidence()
    return Extraction(info, lists=tuple(lists), rejections=tuple(rejections), evidence=evidence)


def _first_line(found: FoundList) -> str:
    return " ".join(found.items[0].text()[:200].split())


def _text_revision(found: list[FoundList], lists: list[CandidateList]) -> str:
    """A hash of the text of all lists, the same whichever of them the options skip."""
    read = {candidate.index: candidate.rows for candidate in lists}
    rows = (read[one.index] if one.index in read else map(read_row, one.items) for one in found)
    return digest(*("\n".join(row.text for row in each if row.text) for each in rows))
