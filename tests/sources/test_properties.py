"""Any bytes give tables or a refusal, never a crash, and every cell is a piece of its line, in order."""

import bz2
import gzip
import io
import lzma
import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from listcrawl.core.model import Page
from listcrawl.core.options import LABELLERS, SEGMENTERS, Options
from listcrawl.core.pipeline import extract
from listcrawl.dataset.records import json_line, table_record
from listcrawl.sources.given import pages_in
from tests.sources.archives import ARC_HEADER, arc, dump_line, html, mhtml, tar, trec, warc, zipped

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

# PROPERTY_SCALE=50 pytest tests/sources/test_properties.py searches for longer.
SCALE = int(os.environ.get("PROPERTY_SCALE", "1"))


def seeded(examples):
    return settings(
        max_examples=examples * SCALE,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


SAMPLES = [
    html(),
    html().decode().encode("utf-16"),
    trec(0) + trec(1),
    warc(0) + warc(1),
    ARC_HEADER + arc(0) + arc(1),
    dump_line(0) + dump_line(1),
    tar({"a": dump_line(0), "b": html()})[:3072],
    zipped({"a": html(), "b": warc(0)}),
    mhtml(html()),
    bz2.compress(trec(0)) * 2,
    lzma.compress(warc(0)),
    gzip.compress(warc(0), mtime=0) + gzip.compress(warc(1), mtime=0),
]
WORDS = [
    *("1994", "1964–68", "2,500", "1.234,5", "03/04/05", "3:45", "12 de março de 1994", "9" * 30, "٣", "²", "½"),
    *("Jean-Luc", "Star Wars", "by", "Ano:", "São Brás", "İ", "ß", "ﬁ", "e\u0301", "東京", "Москва", "قمر", "😀"),
    *(
        " ",
        " ",
        " – ",
        " - ",
        ", ",
        ": ",
        "; ",
        ". ",
        " (",
        ")",
        "[",
        "]",
        '"',
        "“",
        "”",
        "«",
        "»",
        "、",
        "（",
        "）",
        "،",
        "/",
    ),
    *("\0", "\x1b", "\xa0", "\xad", "\u200b", "\u202e", "\r\n", "&amp;", "&#xD800;", "&#0;", "<", ">"),
]
INLINE = [
    "<i>",
    "</i>",
    "<b>",
    "</b>",
    "<a href='/x'>",
    "<a href='http://['>",
    "</a>",
    "<br>",
    "<img>",
    "<small>",
    "<sup>",
]
BLOCKS = [
    *("<ul>", "</ul>", "<ol reversed start=x>", "<ol start=99999999999999999999>", "<li>", "<li value=-3>", "</li>"),
    *("<h2>", "</h2>", "<p>", "<table>", "<tr>", "<th colspan=0>", "<td rowspan=99999>", "<dl><dt>", "<dd>", "<nav>"),
    *("<span hidden>", "<!--", "<svg>", "<template>", "<select>", "<title>", "<frameset>", "<base href='//['>"),
    *("<html lang>", "<html lang=pt>", "<link rel href>", "<meta charset=koi8-r>", "<form><input name>", "<div class>"),
]

pieces = st.sampled_from(WORDS + INLINE) | st.text(max_size=3)
rows = st.lists(pieces, max_size=12).map("".join)
lists = st.lists(rows, max_size=6).map(lambda lines: "<ul>" + "".join(f"<li>{line}</li>" for line in lines) + "</ul>")
pages = st.lists(lists | st.sampled_from(BLOCKS) | rows, max_size=6).map("".join)


@st.composite
def mangled_files(draw):
    data = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(0, 4))):
        start, length = draw(st.integers(0, len(data))), draw(st.sampled_from([0, 1, 9, 200, 9999]))
        data = data[:start] + draw(st.binary(max_size=8) | st.sampled_from(SAMPLES)) + data[start + length :]
    return draw(st.sampled_from([data, gzip.compress(data, mtime=0)]))


def check(page, options):
    extraction = extract(page, options)
    assert extraction.is_read or (extraction.detail and not extraction.tables)
    for table in extraction.tables:
        record = table_record(table)
        json_line(record).encode()
        for line, cells, offsets in zip(record["lines"], record["rows"], record["offsets"], strict=True):
            assert len(cells) == len(offsets) == len(table.columns)
            end = 0
            for cell, offset in zip(cells, offsets, strict=True):
                if cell is not None:
                    assert cell and offset >= end and line[offset:].startswith(cell)
                    end = offset + len(cell)


@seeded(300)
@given(st.binary() | mangled_files())
def test_any_file_gives_tables_or_a_refusal(data):
    for page in pages_in(io.BytesIO(data)):
        check(page, Options())


@seeded(150)
@given(st.lists(st.binary(max_size=20) | st.sampled_from(BLOCKS).map(str.encode)), st.text(max_size=8))
def test_any_body_gives_tables_or_a_refusal(parts, charset):
    check(Page(b"<ul><li>".join(parts), "page", content_type=f"text/html; charset={charset}"), Options(keep_all=True))


@pytest.mark.parametrize("segmenter", SEGMENTERS)
@seeded(50)
@given(pages, lists, st.sampled_from(list(LABELLERS)), st.booleans())
def test_every_cell_is_a_piece_of_its_line_in_order(segmenter, page, last_list, labeller, keep_all):
    options = Options(segmenter=segmenter, labeller=labeller, keep_all=keep_all)
    check(Page((last_list + page).encode(), "page", url="http://site.example/"), options)
