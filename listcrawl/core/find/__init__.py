"""The first stage: from a page's bytes to its blocks of rows."""

import re
from collections.abc import Iterator
from itertools import islice
from operator import attrgetter

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.candidates import Candidates, Found
from listcrawl.core.find.choice import Choice
from listcrawl.core.find.document import page_info, parse_html, refused
from listcrawl.core.find.evidence import read_evidence
from listcrawl.core.find.layout import Layout
from listcrawl.core.find.limits import count_tags
from listcrawl.core.find.metadata import read_metadata
from listcrawl.core.find.survey import Survey, raw_text
from listcrawl.core.model import CandidateList, Extraction, Page, PageEvidence, Rejection
from listcrawl.core.options import Options

__all__ = ["MAX_ROWS", "parse_html", "parse_page", "refused"]

MAX_ROWS = 100_000
_ROW_TAG = re.compile(rb"<(?:li|dt|br|p)[\s/>]", re.IGNORECASE)
_ALL_LISTS = Options(forms="list", keep_all=True)


def parse_page(
    page: Page, options: Options | None = None, filtered: bool = True, asides: bool = True, described: bool = True
) -> Extraction:
    """The page's blocks in the forms that the options name; with no options, all its lists.

    If they are to be `filtered`, what the options reject as furniture is left unread, and sidebars and their like are
    rejected here too unless `asides` are wanted. Rejections that are not `described` have no section or first line.
    """
    options = options or _ALL_LISTS
    try:
        _check_row_tags(page.body)
        tree = parse_html(page)
        metadata = read_metadata(tree, page)
        survey = Survey(Layout(tree, metadata.base_url, metadata.url))
        found = survey.blocks(options)
        _check_rows(sum([len(one.block.items) for one in found]))
    except PageRefusedError as refusal:
        return refused(page, refusal.status, refusal.detail)
    read, unread = _sorted_out(found, survey.layout, options, asides) if filtered else (found, [])
    choice = Choice(survey.layout, options.select, page.truncated)
    lists = _candidates(read, survey, choice)
    return Extraction(
        page_info(page, metadata, survey.text_revision),
        "truncated" if page.truncated else "ok",
        lists=tuple(sorted(lists, key=attrgetter("index"))),
        rejections=tuple(_rejections(unread, survey) if described else map(_bare_rejection, unread)),
        evidence=read_evidence(survey.layout, page) if lists else PageEvidence(),
    )


def _sorted_out(found: list[Found], layout: Layout, options: Options, asides: bool) -> tuple[list[Found], list[Found]]:
    """The blocks to read, and those that the filter would reject for their place alone."""
    rejected = set(filter(options.rejects, ("menu", "citation")))
    # How cards are joined and what stands inside one depends on the blocks among them, in an aside or not.
    asides = asides or "menu" not in rejected or any(one.form == "cards" for one in found)
    sides: tuple[list[Found], list[Found]] = [], []
    for one in found:
        place = one.place
        if place.furniture:
            sides[place.furniture in rejected].append(one)
        else:
            sides[not asides and not place.row_node and layout.is_aside(place.aside_node)].append(one)
    return sides


def _candidates(found: list[Found], survey: Survey, choice: Choice) -> list[CandidateList]:
    candidates, lists = Candidates(survey.layout, survey.outline), []
    for one in sorted(found, key=lambda one: survey.layout.path(one.block.items[0])):
        if (chosen := choice.rows_of(one)) is not None:
            reading = survey.read(one.block)
            lists.append(candidates.of(one, reading, [k for k in chosen if reading.rows[k].text]))
    return lists


def _rejections(unread: list[Found], survey: Survey) -> Iterator[Rejection]:
    around, section = None, tuple[str, ...]()
    for number, _, block, place, _, _ in unread:
        start = place.furniture_node if place.furniture else block.items[0]
        if start is not around:
            around, section = start, tuple([each.text for each in survey.outline.at(survey.layout.path(start))])
        texts = [raw_text(block, 1)] if place.furniture else [row.text for row in survey.read(block).rows if row.text]
        yield Rejection(number, place.furniture or "menu", section, texts[0][:200] if texts else "")


def _bare_rejection(one: Found) -> Rejection:
    return Rejection(one.number, one.place.furniture or "menu", (), "")


def _check_row_tags(body: bytes) -> None:
    """Refuse before parsing, which takes many times the size of the page in memory."""
    if len(body) > 3 * MAX_ROWS and count_tags(body) > MAX_ROWS:
        _check_rows(sum(1 for _ in islice(_ROW_TAG.finditer(body), MAX_ROWS + 1)))


def _check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise PageRefusedError("too_large", f"the page has over {MAX_ROWS:,} rows")
