"""The first stage: from a page's bytes to its blocks of rows."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from operator import attrgetter

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.candidates import Candidates, Found
from listcrawl.core.find.choice import Choice
from listcrawl.core.find.document import page_info, parse_html, refused
from listcrawl.core.find.evidence import read_evidence
from listcrawl.core.find.layout import Layout
from listcrawl.core.find.metadata import read_metadata
from listcrawl.core.find.survey import Survey, raw_text
from listcrawl.core.model import CandidateList, Extraction, Page, PageEvidence, Rejection
from listcrawl.core.options import Options

__all__ = ["MAX_ROWS", "parse_html", "parse_page", "refused"]

MAX_ROWS = 100_000
_ROW_TAG = re.compile(rb"<(?:li|dt|br|p)[\s/>]", re.IGNORECASE)
_ALL_LISTS = Options(forms="list", keep_all=True)


def parse_page(page: Page, options: Options | None = None, filtered: bool = True) -> Extraction:
    """The page's blocks in the forms that the options name; with no options, all its lists.

    If they are to be `filtered`, what the options reject as furniture is left unread.
    """
    options = options or _ALL_LISTS
    try:
        _check_row_tags(page.body)
        tree = parse_html(page)
        metadata = read_metadata(tree, page)
        survey = Survey(Layout(tree, metadata.base_url))
        found = survey.blocks(options)
        _check_rows(sum(len(one.block.items) for one in found))
    except PageRefusedError as refusal:
        return refused(page, refusal.status, refusal.detail)
    rejections = list(_rejections([one for one in found if filtered and _is_rejected(one, options)], survey))
    unread = {rejection.list_index for rejection in rejections}
    choice = Choice(survey.layout, options.select, page.truncated)
    lists = _candidates([one for one in found if one.number not in unread], survey, choice)
    return Extraction(
        page_info(page, metadata, survey.text_revision),
        "truncated" if page.truncated else "ok",
        lists=tuple(sorted(lists, key=attrgetter("index"))),
        rejections=tuple(rejections),
        evidence=read_evidence(survey.layout, page) if lists else PageEvidence(),
    )


def _candidates(found: list[Found], survey: Survey, choice: Choice) -> list[CandidateList]:
    candidates, lists = Candidates(survey.layout, survey.outline), []
    for one in sorted(found, key=lambda one: survey.layout.path(one.block.items[0])):
        if (chosen := choice.rows_of(one)) is not None:
            reading = survey.read(one.block)
            lists.append(candidates.of(one, reading, [k for k in chosen if reading.rows[k].text]))
    return lists


def _is_rejected(one: Found, options: Options) -> bool:
    return one.place.furniture is not None and options.rejects(one.place.furniture)


def _rejections(furniture: list[Found], survey: Survey) -> Iterator[Rejection]:
    for _, blocks in groupby(furniture, lambda one: id(one.place.furniture_node)):
        section = None
        for one in blocks:
            if section is None:
                headings = survey.outline.at(survey.layout.path(one.place.furniture_node))
                section = tuple([heading.text for heading in headings])
            yield Rejection(one.number, one.place.furniture or "menu", section, raw_text(one.block, 1)[:200])


def _check_row_tags(body: bytes) -> None:
    """Refuse before parsing, which takes many times the size of the page in memory."""
    if len(body) > 3 * MAX_ROWS and body.count(b"<") > MAX_ROWS:
        _check_rows(sum(1 for _ in islice(_ROW_TAG.finditer(body), MAX_ROWS + 1)))


def _check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise PageRefusedError("too_large", f"the page has over {MAX_ROWS:,} rows")
