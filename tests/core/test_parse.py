import pickle
from dataclasses import replace

import pytest

from listcrawl.core.find import parse_page
from listcrawl.core.model import Article, Mark, Page
from listcrawl.core.options import Options

URL = "https://wiki.example/wiki/Rio"


def parsed(html, options=None, **known):
    return parse_page(Page(html.encode(), "page.html", **{"url": URL, **known}), options)


def lines(html):
    return [candidate.lines for candidate in parsed(html).lists]


def row(html):
    return parsed(f"<ul><li>{html}</li></ul>").lists[0].rows[0]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("a<script>x()</script>b<style>p{}</style><!-- c -->", "ab"),
        ('<span hidden>x</span>a <span style="color:red; DISPLAY : none">y</span>b', "a b"),
        ('<span class="sortkey">0012</span>12', "12"),
        ('Rio<sup class="reference"><a href="#n">[1]</a></sup>, 1565', "Rio, 1565"),
        ('Rio<sup><a href="#fn2">2</a></sup> has 5 km<sup>2</sup>', "Rio has 5 km²"),
        ('Rio <span class="error citation-comment">Missing <code>|title=</code></span>', "Rio"),
        ('Rio <span class="cs1-visible-error">Check date</span><span class="error harv-error">No target</span>', "Rio"),
        ('<img src="a.png" alt="checkmark circle"> Rio <img src="b.png" alt="circle-check">', "Rio"),
        ('<img src="a.png" alt="Caret Down Light"> Rio <img src="b.png" alt="Red Square">', "Rio Red Square"),
        ('Rio<sup class="noprint">[who?]</sup><span class="mw-editsection">[edit]</span> now', "Rio now"),
        ("one<br>two<div>three</div>four<p>five", "one two three four five"),
        ("un<b>break</b>able", "unbreakable"),
        (" a\r\n\tb\u00a0\u2003c <i> </i> d ", "a b c d"),
        ("co\u00adop\u200b\u200e\u202bs", "coops"),
        ("می\u200cروم", "می\u200cروم"),
        ("Jose\u0301 <b>Andre</b>\u0301", "José André"),
        ("a\x1b[2Jb\x07", "a[2Jb"),
    ],
)
def test_a_row_is_what_a_reader_sees(html, text):
    assert row(html).text == text


def test_markup_is_kept_as_spans():
    read = row('1994 – <i> <a href="/wiki/Sal">Sal</a></i> <b>x</b><br>y')
    assert read.text == "1994 – Sal x y"
    assert set(read.marks) == {
        Mark("link", 7, 10, "https://wiki.example/wiki/Sal"),
        Mark("italic", 7, 10),
        Mark("bold", 11, 12),
        Mark("break", 12, 12),
    }


def test_spans_follow_text_that_composes_across_elements():
    read = row("<b>e</b>\u0301 <i>x</i>")
    assert [read.text[mark.start : mark.end] for mark in read.marks] == ["é", "x"]


@pytest.mark.parametrize(
    ("href", "target"),
    [
        ("Sal", "https://wiki.example/wiki/Sal"),
        ("/a/../b", "https://wiki.example/b"),
        ("//other.example/x", "https://other.example/x"),
        ("mailto:a@example.org", "mailto:a@example.org"),
        ("JavaScript:run()", None),
        ("//[bad", None),
    ],
)
def test_links_are_absolute(href, target):
    assert row(f'<a href="{href}">x</a>').first_link((0, 1)) == target


def test_parsoid_links_resolve_against_the_base():
    page = parsed('<base href="//pt.wiki.example/wiki/"><ul><li><a href="./Sal">Sal</a></ul>', url=None)
    assert page.lists[0].rows[0].marks[0].target == "https://pt.wiki.example/wiki/Sal"


def test_a_nested_list_is_its_own_and_knows_its_parent():
    outer, inner, old = parsed("<ul><li>A<ul><li>x<li>y</ul>after<li>B</li><ul><li>z</ul></ul>").lists
    assert (outer.lines, outer.parent) == (["A after", "B"], None)
    assert (inner.lines, inner.parent) == (["x", "y"], "A after")
    assert (old.lines, old.parent) == (["z"], "B")


@pytest.mark.parametrize(
    "html",
    [
        "<UL><LI>a<LI>b</UL>",
        "<dir><li>a<li>b</dir>",
        "<menu><li>a<li>b</menu>",
        "<ul><font><li>a</li></font><div><li>b</li></div></ul>",
        "<ul><li><b>a<li><font>b</ul>",
        "<li>a</li>\n<!-- and --><br><li>b</li>",
        "<b><li>a</li></b><b><li>b</li></b>",
        "<html><body></body></html><ul><li>a<li>b</ul>",
        '<ul><li>a<li> <li hidden>x<li class="mw-empty-elt"><li>b</ul>',
    ],
)
def test_old_and_odd_lists_are_one_list(html):
    assert lines(html) == [["a", "b"]]


def test_text_or_a_heading_ends_a_run_of_loose_rows():
    assert lines("<li>a</li><li>b</li>Then<li>c</li><h2>More</h2><li>d</li>") == [["a", "b"], ["c"], ["d"]]


@pytest.mark.parametrize(
    ("html", "positions"),
    [
        ("<ul><li>a<li>b</ul>", None),
        ("<ol><li>a<li>b</ol>", (1, 2)),
        ("<ol start=5><li>a<li value=9>b<li>c</ol>", (5, 9, 10)),
        ("<ol reversed><li>a<li>b<li>c</ol>", (3, 2, 1)),
        ("<ol><li>a<li><li hidden>x<li>c</ol>", (1, 3)),
        ("<ol start=x><li>a<li value=99999999999>b</ol>", (1, 2)),
    ],
)
def test_positions_are_the_numbers_shown(html, positions):
    assert parsed(html).lists[0].positions == positions


def test_sections_and_lead_ins():
    first, second, third = parsed(
        """<h1 id="firstHeading">Rio</h1><div id="toc"><h2>Contents</h2></div>
        <div class="mw-heading"><h2>Works<span class="mw-editsection">edit</span></h2></div>
        <h3>Albums</h3><p>She sang for years. Her albums are:</p><div class="columns"><ul><li>a</ul></div>
        <h3>Films</h3><ul><li>b</ul>
        <section><h2>Life</h2>Places <b>lived</b>:<ul><li>c</ul></section>"""
    ).lists
    assert (first.section, first.lead_in) == (("Works", "Albums"), "Her albums are:")
    assert (second.section, second.lead_in) == (("Works", "Films"), None)
    assert (third.section, third.lead_in) == (("Life",), "Places lived:")


def test_a_list_in_a_table_knows_its_header():
    beside = "<table><tr><th>Spouses<td><ul><li>a</ul></table>"
    above = "<table><tr><th>Men<th>Women<th>Mixed<tr><td>x<td>y<td><ul><li>a</ul></table>"
    assert [candidate.header for candidate in parsed(beside + above).lists] == ["Spouses", "Mixed"]


def test_the_page_describes_itself():
    page = parsed(
        '<html lang="PT_br"><title>Rio – Wiki</title><link rel="canonical" href="https://wiki.example/wiki/Rio">'
        '<link rel="license" href="//licence.example/by-sa"><h1 id="firstHeading">Rio</h1>',
        url=None,
    ).page
    assert (page.url, page.title, page.language) == (URL, "Rio", "pt-BR")
    assert page.license == "https://licence.example/by-sa"


def test_an_article_has_one_identity_whatever_its_source():
    html = '<script>{"wgRevisionId":77,"wgArticleId":5}</script><ul><li>a</ul>'
    live, moved = parsed(html).page, parsed(html, url="http://WIKI.example:80/wiki/Other").page
    dumped = parsed("<ul><li>a</ul>", doc_id="5", article=Article("wiki.example", "5", "77")).page
    assert {(page.page_id, page.revision) for page in (live, moved, dumped)} == {(live.page_id, "77")}
    assert parsed(html, url="https://other.example/wiki/Rio").page.page_id != live.page_id


def test_a_revision_follows_the_text_of_the_lists_alone():
    html = "<p>12:00</p><nav><ul><li>Home<li hidden>x</ul></nav><ul><li>a - b<li>c - d</ul>"
    revision = parsed(html).page.revision
    assert parsed(html, Options()).page.revision == revision
    assert parsed(html.replace("12:00", "13:00").replace("a -", "a\r\n-")).page.revision == revision
    assert parsed(html.replace("c - d", "c - e")).page.revision != revision


@pytest.mark.parametrize(
    ("html", "select"),
    [
        ("<aside><h2>Week {}</h2><ul><li>a - b<li>c - d</ul></aside>", "aside"),
        ("<p>" + "Prose. " * 300 + "</p><div><b>Ann</b><i>{}</i></div><div><b>Bob</b><i>7</i></div>", "div"),
    ],
)
def test_a_revision_follows_what_only_a_selector_brings_out(html, select):
    assert len({parsed(html.format(k), Options(select=select)).page.revision for k in (1, 2)}) == 2


def test_deep_markup_inside_a_row_needs_no_recursion():
    assert row("<span>" * 3000 + "deep").text == "deep"


def test_a_page_that_its_source_refused_keeps_its_status():
    extraction = parse_page(replace(Page(b"", "bundle", key="D1"), status="damaged", detail="cut short"))
    assert (extraction.status, extraction.detail, extraction.list_count) == ("damaged", "cut short", 0)


def test_a_parsed_page_survives_pickling():
    extraction = parsed('<ol><li><a href="x">a</a></ol>')
    assert pickle.loads(pickle.dumps(extraction)) == extraction


def test_rejections_that_are_not_described_keep_their_numbers_and_reasons():
    items = "<li>a - b<li>c - d"
    html = f"<h2>Notes</h2><nav><ul>{items}</ul></nav><ol class=references>{items}</ol><aside><ul>{items}</ul></aside>"
    for described in (True, False):
        found = parse_page(Page(html.encode(), "page"), Options(), asides=False, described=described).rejections
        assert [(one.list_index, one.reason) for one in found] == [(0, "menu"), (1, "citation"), (2, "menu")]
        assert {one.first_line for one in found} == {"a - b" if described else ""}
