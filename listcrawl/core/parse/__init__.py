"""The first stage: from a page's bytes to its lists."""

from selectolax.lexbor import LexborHTMLParser

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.hashing import digest
from listcrawl.core.identity import article_of, identify
from listcrawl.core.model import CandidateList, Extraction, Page, PageEvidence, PageInfo, Rejection, Status
from listcrawl.core.options import Options
from listcrawl.core.parse.decode import decode
from listcrawl.core.parse.evidence import read_evidence
from listcrawl.core.parse.limits import check_limits
from listcrawl.core.parse.lists import FoundList, find_lists, read_list
from listcrawl.core.parse.metadata import read_metadata
from listcrawl.core.parse.rows import read_row


def parse_html(page: Page) -> LexborHTMLParser:
    """The page's tree. Raises PageRefusedError for a page that is not HTML, too large or too deep."""
    if page.status != "ok":
        raise PageRefusedError(page.status, page.detail or page.status)
    html = decode(page.body, page.content_type)
    check_limits(html)
    return LexborHTMLParser(html)


def parse_page(page: Page, options: Options | None = None) -> Extraction:
    """All lists of the page. Given options, the furniture that they reject is rejected here, unread, to save time."""
    try:
        tree = parse_html(page)
    except PageRefusedError as refusal:
        return refused(page, refusal.status, refusal.detail)
    metadata, found = read_metadata(tree, page), find_lists(tree)
    lists: list[CandidateList] = []
    rejections = []
    parents: dict[int, str] = {}
    for one in found:
        if options and (furniture := one.place.furniture) and options.rejects(furniture):
            rejections.append(Rejection(one.index, furniture, one.section, _first_line(one)))
        else:
            lists.append(read_list(one, metadata.base_url, parents))
    page_id, revision = identify(page)
    article = article_of(page) if page.doc_id is None else None
    info = PageInfo(
        page_id=page_id,
        revision=revision or _text_revision(found, lists),
        source=page.source,
        url=metadata.url,
        doc_id=article.id if article else page.doc_id,
        title=metadata.title,
        language=metadata.language,
        license=metadata.license,
        fetched_at=page.fetched_at,
    )
    evidence = read_evidence(tree, page) if lists else PageEvidence()
    return Extraction(info, lists=tuple(lists), rejections=tuple(rejections), evidence=evidence)


def refused(page: Page, status: Status, detail: str | None) -> Extraction:
    """The record of a page that could not be read."""
    page_id, revision = identify(page)
    info = PageInfo(page_id, revision or digest(status), page.source, page.url, page.doc_id, fetched_at=page.fetched_at)
    return Extraction(info, status, detail)


def _first_line(found: FoundList) -> str:
    return " ".join(found.items[0].text()[:200].split())


def _text_revision(found: list[FoundList], lists: list[CandidateList]) -> str:
    """A hash of the text of all lists, the same whichever of them the options skip."""
    read = {candidate.index: candidate.rows for candidate in lists}
    rows = (read[one.index] if one.index in read else map(read_row, one.items) for one in found)
    return digest(*("\n".join(row.text for row in each if row.text) for each in rows))
