import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.decode import decode
from listcrawl.core.find.limits import check_limits
from listcrawl.core.model import MAX_PAGE_BYTES


def status(body):
    try:
        check_limits(decode(body.encode() if isinstance(body, str) else body))
    except PageRefusedError as refusal:
        return refusal.status
    return "ok"


def real_depth(html):
    level, depth = [LexborHTMLParser(html).root], 0
    while level := [child for node in level for child in node.iter()]:
        depth += 1
    return depth


def test_the_limit_is_five_thousand_levels():
    assert status("<div>" * 5000 + "</div>" * 5000) == "ok"
    assert status("<div>" * 5001 + "</div>" * 5001) == "too_deep"


@pytest.mark.parametrize(
    "unit",
    [
        *("<DIV>", "<b>", "<font size=2>x", "<ul><li>x", "<dl><dd>", "<table><tr><td>", "<my-tag>", "<div/>"),
        *("<div></span>", "<span><div></span>", "<div><table></div></table>", "<div><p>x</p>", "<a href=x><b>x"),
        *(
            "<div><!-- </div> -->",
            "<div title='</div>'>",
            "<div><script>'</div>'</script>",
            "<svg><g>",
            "<li><section>",
        ),
        *("<p><a><i>x</i></a><div><b>y</b></div><span>z</p>", "<p><div>y</div><span>z</p>"),
    ],
)
def test_deep_nesting_is_refused_however_it_is_written(unit):
    assert real_depth(unit * 100) >= 100
    assert status(unit * 6000) == "too_deep"


def test_deep_nesting_is_found_anywhere_in_a_page():
    flat = "<p><b>x</b></p>" * 9000
    assert status(flat + "<div>" * 5100) == status("<div>" * 5100 + flat) == "too_deep"
    assert status("<div>" * 3000 + flat + "<div>" * 3000) == "too_deep"


@pytest.mark.parametrize(
    "decoy", ["<div title='</div>'>", "<div><!--</div>-->", "<div><i></div></i><div>", "<div></DIVs>"]
)
def test_tidy_markup_hides_no_nesting_between_it(decoy):
    tidy = '</u><ul><li><a href="x">x</a><br><span data-x=\'{"a":"<b>"}\'><i>y</i></span></li></ul>'
    assert status(tidy * 2000) == "ok"
    assert status((tidy + decoy) * 5100) == "too_deep"


def test_a_paragraph_ends_an_unclosed_drawing():
    assert status("<svg><g><g></g></g><p><b>x</b></p>" + "<section/>" * 6000) == "too_deep"


def test_formatting_that_every_row_would_reopen_is_refused():
    assert status("".join(f"<li><font id={number}>x" for number in range(4000))) == "too_deep"


@pytest.mark.parametrize(
    ("start", "unit"),
    [
        *(("<ul>", row) for row in ("<li>x", "<LI><b>x", "<li><a href=x>x", "<li><p>x", "<li><div><font size=2>x")),
        *(("<table>", row) for row in ("<td>x", "<tr><td><font>x<th><div>y", "<tr><td><form>x", "<tbody><tr><td><ul>")),
        *(("", unit) for unit in ("<p>x", "<p><span>x", "<br><img src=x><hr><input>", "<a name=x>x", "<h2>x</h3>")),
        *(("", unit) for unit in ("<b><i>x</b></i>", "<b><p>x</b></p>", "<div><span>x</div>", "<html><body>", "<td>")),
        ("<dl>", "<dt>x<dd>y"),
        ("<select>", "<optgroup><option>x<option>y"),
        ("<svg>", "<path d='M0 0'/>"),
        ("<ruby>", "x<rt>y"),
        ("<script>", "a<b; '<div>';"),
        ("<!--", "<div>"),
        ("<textarea>", "<div>"),
        ("<p title='", "<div>"),
    ],
)
def test_long_pages_with_unclosed_tags_are_not_deep(start, unit):
    assert real_depth(start + unit * 100) < 20
    assert status(start + unit * 11_000 + "'>") == "ok"


def test_random_markup_is_refused_just_where_the_parser_nests_it(monkeypatch):
    monkeypatch.setattr("listcrawl.core.find.limits.MAX_DEPTH", 50)
    monkeypatch.setattr("listcrawl.core.find.limits._USUAL_DEPTH", 0)
    names = "div p li ul dl dd b a font span table tr td h1 form br center button".split()  # noqa: SIM905
    draw = random.Random(1)
    for _ in range(400):
        unit = "".join(f"<{draw.choice(['', '', '/'])}{draw.choice(names)}>x" for _ in range(draw.randint(1, 4)))
        assert status(unit * 100) == ("too_deep" if real_depth(unit * 100) > 50 else "ok"), unit


def test_the_size_limit_counts_the_pages_own_bytes():
    assert status(b"<p>".ljust(MAX_PAGE_BYTES)) == "ok"
    assert status(b"<p>".ljust(MAX_PAGE_BYTES + 1)) == "too_large"
    assert status(b"<meta charset=koi8-r>" + "Тихая гавань и бумажная луна ".encode("koi8-r") * 660_000) == "ok"
