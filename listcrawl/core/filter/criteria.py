"""What can be told of a candidate without a model: Marx's test for separators, and the signs of records and of junk."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile

from listcrawl.core.group.context import own_rows, without_context
from listcrawl.core.group.joining import seat_of
from listcrawl.core.group.labels import is_links_heading, is_name, is_time, is_works_heading, words
from listcrawl.core.model import CandidateList, Mark, Row
from listcrawl.core.text.stems import phrase_key
from listcrawl.core.values.phrases import find_phrases

_SEPARATOR = re.compile(r"[^\w\s]")
_ORDINAL = re.compile(r"(?:\W?\w{1,2}[.)\]]|\^ ?\w{1,2}|\d{1,2}|[*†‡]+) ")
_DASHED = re.compile(r".{1,60} [-–—|] \S")
# A bracket that holds only a count is that of a menu of categories.
_LINKED_RECORD = re.compile(r".{2,}(?: \((?!\d{1,3}\)).+\)$| [-–—|] \S|, .*\d)|.*\d{4}.*: \S")
_COUNTED = re.compile(r" \(\d{1,3}\)$")
_BESIDE_LINK = re.compile(r"\w\w")
_RETRIEVED = re.compile(r"\. (?:Retrieved|Accessed|Consultado|Acessado|Consulté|Abgerufen|Дата обращения)\b")
_AUTHOR_FIRST = re.compile(r"\w+,? \w\.")
_WORK = re.compile(r"(?:\(?\d{4}\)?\W{1,3})?[\"“«]?")
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_CJK_FIELDS = re.compile(r"[^、，：／｜。 ]{0,16}[\u3041-\u9fff](?:[、，：／｜ ][^、，：／｜。 ]{1,16}){1,6}。?")
_LONGEST_WITH_VALUE = 120
_LONGEST_LINE = 160
_SAMPLE = 30


def has_separators(candidate: CandidateList) -> bool:
    """Whether at least half of the rows have a separator or a markup boundary."""
    return 2 * sum(map(_is_divided, candidate.rows)) >= len(candidate.rows)


def has_value_in_each_row(candidate: CandidateList) -> bool:
    """Whether short rows that are no links each show a value beside other text, as `1994 Quiet Harbour` does."""
    return len(candidate.rows) > 2 and all(map(_shows_value, candidate.rows[:_SAMPLE]))


def to_segment(candidate: CandidateList) -> CandidateList:
    """What the models see: the rows' own text, and not the links that make records look like a menu."""
    own = without_context(candidate)
    if not _are_linked_records(own):
        return own
    return replace(own, rows=tuple(Row(r.text, tuple(m for m in r.marks if m.kind != "link")) for r in own.rows))


def context_makes_records(candidate: CandidateList) -> bool:
    """Whether rows of one field are records with their context: names are, and anything under a time or a term."""
    if not candidate.context:
        return False
    if _is_dated(candidate) or (candidate.form == "definitions" and _has_many_terms(candidate)):
        return True
    return _share(is_name, own_rows(candidate, step=len(candidate.rows) // _SAMPLE + 1)) >= 0.7


def is_further_links(candidate: CandidateList) -> bool:
    """Whether the rows lead elsewhere, under a heading such as `See also`."""
    headings = [heading.text for heading in seat_of(candidate).headings if heading.level > 1]
    return any(map(is_links_heading, headings[-2:])) and _share(_has_link, candidate.rows) >= 0.5


def are_described(links: CandidateList) -> bool:
    """Whether half of a list's rows say something beside their link, which can make them records."""
    return links.form == "list" and _share(lambda row: bool(_BESIDE_LINK.search(_unlinked(row))), links.rows) >= 0.5


def is_index_of_links(candidate: CandidateList) -> bool:
    """Whether each row is a link to a place on one page, as in a table of contents, or a category with its count."""
    if candidate.fields or not all(row.marks for row in candidate.rows[:3]):
        return False
    rows = own_rows(candidate, step=len(candidate.rows) // _SAMPLE + 1)
    links = list(takewhile(bool, map(_link_over, rows)))
    if len(links) < len(rows):
        return False
    pages = {(link.target or "").partition("#")[:2] for link in links if link}
    return (len(pages) == 1 and "#" in pages.pop()) or all(_COUNTED.search(row.text) for row in rows)


def is_notes(candidate: CandidateList) -> bool:
    """Whether the rows say when a source was retrieved, or are lines under a heading such as `References`."""
    if (
        _RETRIEVED.search(candidate.rows[0].text)
        and _share(lambda row: bool(_RETRIEVED.search(row.text)), candidate.rows) > 0.5
    ):
        return True
    if candidate.form in ("list", "cards") or is_own_works(candidate):
        return False
    return any(
        each.level > 1 and phrase_key(each.text) in words("references") for each in seat_of(candidate).headings[-2:]
    )


def is_prose(lines: CandidateList) -> bool:
    """Whether lines that no markup calls a list are only paragraphs: long, or numbered sentences."""
    if lines.form == "list" or lines.fields:
        return False
    rows = lines.rows
    return _share(lambda row: len(row.text) > _LONGEST_LINE, rows) >= 0.5 or _share(_is_numbered_sentence, rows) >= 0.6


def is_own_works(candidate: CandidateList) -> bool:
    """Whether the rows are dated titles under a heading such as `Books`. Citations open with their authors."""
    if candidate.furniture or not any(map(is_works_heading, candidate.section[-2:])):
        return False
    return _share(_is_work, candidate.rows) >= 0.7


def _shows_value(row: Row) -> bool:
    text, marks = row.text, [mark for mark in row.marks if mark.end > mark.start]
    if len(text) > _LONGEST_WITH_VALUE or _link_over(row):
        return False
    if _CJK_FIELDS.fullmatch(text) or any(mark.kind in ("image", "formula") for mark in marks):
        return True
    return any((phrase.start == 0) != (phrase.end == len(text)) for phrase in find_phrases(text))


def _are_linked_records(own: CandidateList) -> bool:
    if len(own.rows) < 3 or own.furniture or not own.rows[0].marks or not _is_one_link(own.rows[0]):
        return False
    return _share(lambda row: _is_one_link(row) and bool(_LINKED_RECORD.match(row.text)), own.rows) >= 0.8


def _is_one_link(row: Row) -> bool:
    """Whether the whole row is a link, and not to a place on a page as those of a table of contents are."""
    link = _link_over(row)
    return link is not None and "#" not in (link.target or "")


def _link_over(row: Row) -> Mark | None:
    """The link that covers the whole row."""
    for mark in row.marks:
        if mark.kind == "link" and mark.end - mark.start == len(row.text):
            return mark
    return None


def _is_work(row: Row) -> bool:
    opening = _WORK.match(row.text)
    start = opening.end() if opening else 0
    is_quoted = row.text[start - 1 : start] in ('"', "“", "«") and len(row.text) < _LONGEST_WITH_VALUE
    # A `cite` around the whole row is italic too.
    is_italic = any(mark[:2] == ("italic", start) and mark.end < len(row.text) - 4 for mark in row.marks[:3])
    return (is_quoted or is_italic) and bool(_YEAR.search(row.text)) and not _AUTHOR_FIRST.match(row.text)


def _is_numbered_sentence(row: Row) -> bool:
    ordinal = _ORDINAL.match(row.text)
    rest = row.text[ordinal.end() :] if ordinal else ""
    return bool(rest) and not _DASHED.match(rest) and (rest[-1] in ".;,:!" or not is_name(Row(rest.partition(" (")[0])))


def _is_dated(candidate: CandidateList) -> bool:
    cells = [(row, span) for k in (0, -1) for row in [candidate.rows[k]] for span in candidate.context[k] if span]
    return any(is_time(row.text[slice(*span)]) for row, span in cells)


def _has_many_terms(candidate: CandidateList) -> bool:
    pairs = zip(candidate.rows, candidate.context, strict=True)
    return 3 * len({row.text[slice(*spans[-1])] for row, spans in pairs if spans[-1]}) > len(candidate.rows)


def _unlinked(row: Row) -> str:
    link = next((mark for mark in row.marks if mark.kind == "link"), None)
    return row.text[: link.start] + row.text[link.end :] if link else row.text


def _has_link(row: Row) -> bool:
    return any(mark.kind == "link" for mark in row.marks)


def _share(holds: Callable[[Row], bool], rows: Sequence[Row]) -> float:
    sample = rows[:: len(rows) // _SAMPLE + 1]
    return sum(map(holds, sample)) / len(sample)


def _is_divided(row: Row) -> bool:
    text = row.text
    if _SEPARATOR.search(text) or "_" in text:
        return True
    return any(0 < start < len(text) or 0 < end < len(text) for _, start, end, _ in row.marks)
