"""The same few tables, written in the many ways that pages write them."""

import pytest

from listcrawl import read_lists

PLAYS = [
    ["2018", "Quiet Harbour", "drama"],
    ["2018", "Paper Moons", "comedy"],
    ["2019", "The Salt Road", "musical"],
    ["2021", "A Borrowed Coat", "comedy"],
    ["2021", "Night Ferry", "thriller"],
    ["2021", "Winter Guests", "drama"],
]
PLAYERS = [
    ["Nora Whitlock", "violin"],
    ["Daniel Ferris", "viola"],
    ["Imogen Hale", "cello"],
    ["Owen Marsh", "flute"],
    ["Clara Denholm", "oboe"],
    ["Peter Ashby", "horn"],
]
TERMS = [
    ["Bow", "The front of the boat"],
    ["Boom", "The pole along the foot of a sail, aft of the mast"],
    ["Keel", "The fin under the hull"],
    ["Tiller", "The handle that turns the rudder"],
]


def page(body, title="Productions"):
    return f"<html lang=en><title>Harbour</title><main><h1>Harbour Players</h1><h2>{title}</h2>{body}</main>"


def rows_of(body, title="Productions", **options):
    return [table.rows for table in read_lists(page(body, title), **options)]


def each(template, rows):
    return "\n".join(template.format(*row) for row in rows)


def by_first(outer, inner, rows=PLAYS, join=""):
    """`outer` gets each value of the first column, and its rows written by `inner`."""
    values = dict.fromkeys(row[0] for row in rows)
    parts = ((value, join.join(inner.format(*row) for row in rows if row[0] == value)) for value in values)
    return each(outer, parts)


PLAY = "<li><i>{1}</i> ({2})</li>"
LINE = "<i>{1}</i> ({2})"
PLAYER = "<li>{} – {}</li>"
TOP, BOTTOM = each(PLAYER, PLAYERS[:3]), each(PLAYER, PLAYERS[3:])

UNDER_YEARS = {
    "parent rows": f"<ul>{by_first('<li>{}<ul>{}</ul></li>', PLAY)}</ul>",
    "bold parents with colons": f"<ul>{by_first('<li><b>{}:</b><ol>{}</ol></li>', PLAY)}</ul>",
    "linked parents": f"<ul>{by_first('<li><a href=/y>{}</a><div><ul>{}</ul></div></li>', PLAY)}</ul>",
    "sublists after their rows": f"<ul>{by_first('<li>{}</li><ul>{}</ul>', PLAY)}</ul>",
    "a list for each parent": by_first("<ul><li>{}<ul>{}</ul></li></ul>", PLAY),
    "headings in parent rows": f"<ul>{by_first('<li><h3>{}</h3><ul>{}</ul></li>', PLAY)}</ul>",
    "folded parents": f"<ul>{by_first('<li><details><summary>{}</summary><ul>{}</ul></details></li>', PLAY)}</ul>",
    "subheadings": by_first("<h3>{}</h3><ul>{}</ul>", PLAY),
    "top headings": by_first("<h2>{}</h2><ul>{}</ul>", PLAY),
    "headings in one list": f"<ul>{by_first('<h3>{}</h3>{}', PLAY)}</ul>",
    "rows as labels": f"<ul>{by_first('<li><b>{}</b></li>{}', PLAY)}</ul>",
    "sections": by_first("<section class=year><h3>{}</h3><ul>{}</ul></section>", PLAY),
    "boxes": by_first("<div class=year><div class=title>{}</div><ul>{}</ul></div>", PLAY),
    "a sentence in each": by_first("<h3>{}</h3><p>We had a busy season that year.</p><ul>{}</ul>", PLAY),
    "bold labels": by_first("<p><strong>{}</strong></p><ul>{}</ul>", PLAY),
    "bare labels": by_first("{}:<ul>{}</ul>", PLAY),
    "wiki labels": by_first("<dl><dt>{}</dt></dl><ul>{}</ul>", PLAY),
    "summaries": by_first("<details><summary>{}</summary><ul>{}</ul></details>", PLAY),
    "terms over lists": f"<dl>{by_first('<dt>{}</dt><dd><ul>{}</ul></dd>', PLAY)}</dl>",
    "terms over descriptions": f"<dl>{by_first('<dt>{}</dt>{}', f'<dd>{LINE}</dd>')}</dl>",
    "a term for each row": f"<dl>{each(f'<dt>{{0}}</dt><dd>{LINE}</dd>', PLAYS)}</dl>",
    "lines under headings": by_first("<h3>{}</h3><p>{}</p>", LINE, join="<br>"),
    "lines under bold lines": by_first("<p><b>{}</b><br>{}</p>", LINE, join="<br>"),
    "lines in one paragraph": f"<p>{by_first('<b>{}</b><br>{}<br><br>', LINE, join='<br>')}</p>",
    "paragraphs under labels": by_first("<p><b>{}</b></p>{}", f"<p>{LINE}</p>"),
    "roles": by_first("<h3>{}</h3><div role=list>{}</div>", f"<div role=listitem>{LINE}</div>"),
    "nested roles": "<div role=list>"
    + by_first("<div role=listitem>{}<div role=list>{}</div></div>", f"<div role=listitem>{LINE}</div>")
    + "</div>",
}


@pytest.mark.parametrize("way", UNDER_YEARS)
def test_blocks_under_years_are_one_table(way):
    assert rows_of(UNDER_YEARS[way]) == [PLAYS]


@pytest.mark.parametrize("separator", [" – ", " - ", ": ", " — ", " ", ", ", " | ", ". "])
@pytest.mark.parametrize("year", ["{}", "<b>{}</b>"])
def test_a_year_with_one_row_needs_no_sublist(separator, year):
    nested = [by_first(f"<li>{year}<ul>{{}}</ul></li>", PLAY, rows) for rows in (PLAYS[:2], PLAYS[3:])]
    flat = f"<li>{year.format(2019)}{separator}<i>The Salt Road</i> (musical)</li>"
    assert rows_of(f"<ul>{nested[0]}{flat}{nested[1]}</ul>") == [PLAYS]


def test_one_nested_value_among_flat_rows():
    flat = each("<li>{} – {} ({})</li>", [["Monday", "Ironwork", "forge"], ["Thursday", "Weaving", "loft"]])
    html = f"<ul>{flat}<li>Friday<ul><li>Pottery (kiln room)<li>Glazing (studio)</ul></ul>"
    assert [row[:2] for row in rows_of(html, "Classes")[0]] == [
        ["Monday", "Ironwork"],
        ["Thursday", "Weaving"],
        ["Friday", "Pottery"],
        ["Friday", "Glazing"],
    ]


def test_flat_rows_may_open_with_a_value_of_any_field():
    html = """<ul><li>Strings<ul><li>Nora Whitlock (violin)<li>Daniel Ferris (viola)</ul><li>Brass – Peter Ashby (horn)
        <li>Woodwind<ul><li>Owen Marsh (flute)<li>Clara Denholm (oboe)</ul><li>Percussion – Ivy Stone (timpani)</ul>"""
    (rows,) = rows_of(html, "Players")
    assert [row[0] for row in rows] == ["Strings", "Strings", "Brass", "Woodwind", "Woodwind", "Percussion"]
    assert rows[2] == ["Brass", "Peter Ashby", "horn"]


@pytest.mark.parametrize(
    "labels",
    [
        ("France", "Spain", "Japan"),
        ("Monday", "Tuesday", "Saturday"),
        ("March 2024", "April 2024", "May 2024"),
        ("1990s", "2000s", "2010s"),
        ("2018/19", "2019/20", "2020/21"),
        ("Season 1", "Season 2", "Season 3"),
        ("Group A", "Group B", "Group C"),
        ("Ashford", "Brookside", "Dunmere"),
        ("Sales", "Engineering", "Customer support"),
        ("Beginners", "Intermediate", "Advanced"),
    ],
)
@pytest.mark.parametrize("outer", ["<h3>{}</h3><ul>{}</ul>", "<ul><li>{}<ul>{}</ul></ul>"])
def test_any_field_can_be_context(labels, outer):
    rows = [[labels[k // 2], *player] for k, player in enumerate(PLAYERS)]
    assert rows_of(by_first(outer, "<li>{1} – {2}</li>", rows), "Who plays") == [rows]


@pytest.mark.parametrize(
    ("outer", "labels"),
    [
        ("<h3>{}</h3><ul>{}</ul>", ("2019", "2020", "2021")),
        ("<h3>{}</h3><ul>{}</ul>", ("France", "Spain", "Japan")),
        ("<ul><li>{}<ul>{}</ul></ul>", ("2019", "2020", "2021")),
        ("<ul><li>{}<ul>{}</ul></ul>", ("France", "Spain", "Japan")),
        ("<h3>{}</h3><p>{}</p>", ("2019", "2020", "2021")),
    ],
)
def test_bare_names_under_values_are_records(outer, labels):
    rows = [[labels[k // 2], name] for k, (name, _) in enumerate(PLAYERS)]
    inner, join = ("{1}", "<br>") if "<p>" in outer else ("<li>{1}</li>", "")
    assert rows_of(by_first(outer, inner, rows, join), "Laureates") == [rows]


@pytest.mark.parametrize("outer", ["<h3>{}</h3><ul>{}</ul>", "<div class=card><h3>{}</h3><ul>{}</ul></div>"])
def test_lists_of_one_row_join_under_any_labels(outer):
    rows = [[label, *player] for label, player in zip(("Fiction", "Poetry", "History", "Drama"), PLAYERS, strict=False)]
    assert rows_of(by_first(outer, "<li>{1} ({2})</li>", rows), "Readers") == [rows]


def test_two_levels_of_context_lead_the_row():
    months = "<h4>May</h4><ul>{}</ul><h4>June</h4><ul>{}</ul>"
    blocks = [each(PLAYER, rows) for rows in (PLAYERS[:2], PLAYERS[2:3], PLAYERS[3:5])]
    html = f"<h3>2020</h3>{months.format(*blocks[:2])}<h3>2021</h3><h4>July</h4><ul>{blocks[2]}</ul>"
    (table,) = read_lists(page(html, "Soloists"))
    context = [["2020", "May"], ["2020", "May"], ["2020", "June"], ["2021", "July"], ["2021", "July"]]
    assert table.rows == [left + right for left, right in zip(context, PLAYERS, strict=False)]
    assert (table.section[-1], table.columns[0].type) == ("Soloists", "integer")
    assert table.lines[0] == "2020 May Nora Whitlock – violin"


BROKEN = {
    "columns": "<div class=row><div class=col><ul>{}</ul></div><div class=col><ul>{}</ul></div></div>",
    "side by side": "<ul class=left>{}</ul><ul class=right>{}</ul>",
    "table cells": "<table><tr><td><ul>{}</ul></td><td><ul>{}</ul></td></tr></table>",
    "a picture": "<ul>{}</ul><figure><img src=a.jpg><figcaption>On tour</figcaption></figure><ul>{}</ul>",
    "an image in a paragraph": "<ul>{}</ul><p><img src=a.jpg alt='The band on stage in Dunmere'></p><ul>{}</ul>",
    "an advert": "<ul>{}</ul><div class=ad-slot>Buy strings today</div><ul>{}</ul>",
    "a rule": "<ul>{}</ul><hr><ul>{}</ul>",
    "numbered on": "<ol>{}</ol><ol start=4>{}</ol>",
    "folded": "<ul>{}</ul><ul class=collapse>{}</ul><button>Show more</button>",
    "hidden": "<ul>{}</ul><div hidden><ul>{}</ul></div><a href=#>View all players</a>",
    "a control between": "<ul>{}</ul><a href=#>Show 3 more</a><ul style='display:none'>{}</ul>",
    "details": "<ul>{}</ul><details><summary>More players</summary><ul>{}</ul></details>",
    "details in a row": "<ul>{}<li><details><summary>Show more</summary><ul>{}</ul></details></li></ul>",
    "a control as a row": "<ul>{}{}<li><a href=#>Show less</a></li></ul>",
    "continued": "<ul>{}</ul><h2>Principal players (continued)</h2><ul>{}</ul>",
}


@pytest.mark.parametrize("way", BROKEN)
def test_a_list_that_the_layout_breaks_is_one_table(way):
    assert rows_of(BROKEN[way].format(TOP, BOTTOM), "Principal players") == [PLAYERS]


@pytest.mark.parametrize("hiding", ["hidden", "class=d-none", "style='display: none'", "class='extra hidden'"])
def test_rows_behind_show_more_count(hiding):
    html = f"<ul>{TOP}{BOTTOM.replace('<li>', f'<li {hiding}>')}</ul><button>Show all</button>"
    assert rows_of(html, "Principal players") == [PLAYERS]


WORD_BULLET = "<![if !supportLists]><span style='font-family:Symbol'>·<span>&nbsp;&nbsp;</span></span><![endif]>"
LINES = {
    "one-item lists": each("<ul><li>{} – {}</li></ul>", PLAYERS),
    "br": f"<p>{each('{} – {}<br>', PLAYERS)}</p>",
    "br under a title line": f"<div><b>This year</b><br/>{each('{} – {}<br/>', PLAYERS)}</div>",
    "br after a sentence": f"<p>These are the players who lead our sections:<br>{each('{} – {}<br>', PLAYERS)}</p>",
    "br with no holder": each("{} – {}<br>", PLAYERS),
    "double br": f"<div>{each('{} – {}<br><br>', PLAYERS)}</div>",
    "br first": f"<p>{each('<br>{} – {}', PLAYERS)}</p>",
    "br inside spans": f"<p>{each('<span>{} – {}<br></span>', PLAYERS)}</p>",
    "br and bold names": f"<p>{each('<strong>{}</strong>: {}<br>', PLAYERS)}</p>",
    "br in a cell": f"<table><tr><td><font>{each('{} – {}<br>', PLAYERS)}</font></td></tr></table>",
    "typed bullets": f"<p>{each('• {} – {}<br>', PLAYERS)}</p>",
    "typed dashes": each("<p>- {} ({})</p>", PLAYERS),
    "paragraphs": each("<p>{} – {}</p>", PLAYERS),
    "paragraphs among prose": "<p>Our players come from all over the county, and most have been with us for years.</p>"
    + each("<p>{}, {}</p>", PLAYERS)
    + "<p>Write to us if you would like to join.</p>",
    "spaced paragraphs": each("<p><span>{} – {}</span></p><p>&nbsp;</p>", PLAYERS),
    "divs": each("<div>{} – {}</div>", PLAYERS),
    "Word": each(f"<p class=MsoListParagraph>{WORD_BULLET}{{}} – {{}}<o:p></o:p></p>", PLAYERS),
    "Word, second level": each("<p class=MsoNormal><span>o<span>&nbsp; </span></span>{} – {}</p>", PLAYERS),
    "Word, Wingdings": each("<p class=MsoNormal><span>§&nbsp;</span>{} – {}</p>", PLAYERS),
    "indents": f"<dl>{each('<dd>{} – {}</dd>', PLAYERS)}</dl>",
    "roles": f"<div role=list>{each('<span role=listitem>{} – {}</span>', PLAYERS)}</div>",
    "wrapped roles": f"<section role=list>{each('<div><p role=listitem>{} – {}</p></div>', PLAYERS)}</section>",
    "linked roles": f"<div role=list>{each('<a role=listitem href=/p>{} – {}</a>', PLAYERS)}</div>",
    "links": f"<ul>{each('<li><a href=/p>{} – {}</a></li>', PLAYERS)}</ul>",
    "links with brackets": f"<ul>{each('<li><a href=/p>{} ({})</a></li>', PLAYERS)}</ul>",
}


@pytest.mark.parametrize("way", LINES)
def test_rows_need_no_list(way):
    assert rows_of(LINES[way], "Principal players") == [PLAYERS]


DEFINITIONS = {
    "pairs": f"<dl>{each('<dt>{}</dt><dd>{}</dd>', TERMS)}</dl>",
    "colons and full stops": f"<dl>{each('<dt><b>{}:</b><dd><p>{}.</p>', TERMS)}</dl>",
    "wrapped": f"<dl>{each('<div class=row><dt>{}</dt><dd>{}</dd></div>', TERMS)}</dl>",
    "a list a pair": each("<dl><dt>{}</dt><dd>{}</dd></dl>", TERMS),
    "linked terms": f"<dl>{each('<dt><a href=/t>{}</a></dt><dd>{}</dd>', TERMS)}</dl>",
}


@pytest.mark.parametrize("way", DEFINITIONS)
def test_a_term_and_its_description_are_a_row(way):
    (table,) = read_lists(page(DEFINITIONS[way], "Glossary"))
    assert (table.rows, table.candidate.form) == (TERMS, "definitions")


def test_terms_and_descriptions_may_be_several():
    html = "<dl><dt>Bow<dt>Prow<dd>The front<dt>Sheet<dd>A rope<dd>A sail<dt>Keel<dd>The fin</dl>"
    assert rows_of(html, "Glossary") == [
        [["Bow", "The front"], ["Prow", "The front"], ["Sheet", "A rope"], ["Sheet", "A sail"], ["Keel", "The fin"]]
    ]


@pytest.mark.parametrize(
    "labels", [("Current members", "Former members"), ("Albums", "Singles"), ("Films", "Television")]
)
@pytest.mark.parametrize(
    "outer", ["<h3>{}</h3><ul>{}</ul>", "<p><b>{}</b></p><ul>{}</ul>", "<ul><li>{}<ul>{}</ul></ul>"]
)
def test_blocks_about_different_things_stay_apart(labels, outer):
    assert rows_of(each(outer, zip(labels, (TOP, BOTTOM), strict=True)), "The band") == [PLAYERS[:3], PLAYERS[3:]]


@pytest.mark.parametrize(
    "html",
    [
        "<ul>{}</ul><p>The wind players joined us later, when the hall was built.</p><ul>{}</ul>",
        "<ol>{}</ol><ol>{}</ol>",
        "<table><tr><th>Strings<th>Wind<tr><td><ul>{}</ul><td><ul>{}</ul></table>",
    ],
)
def test_lists_that_the_page_tells_apart_stay_apart(html):
    assert rows_of(html.format(TOP, BOTTOM), "Principal players") == [PLAYERS[:3], PLAYERS[3:]]


def test_a_copy_for_another_screen_doubles_no_row():
    assert all(rows == PLAYERS[:3] for rows in rows_of(f"<ul class=wide>{TOP}</ul><ul class=narrow>{TOP}</ul>"))


def test_a_parent_that_is_a_record_stays_a_row_of_its_list():
    html = f"<ul>{TOP.replace('violin</li>', 'violin<ul><li>Leader since 2004</ul></li>')}{BOTTOM}</ul>"
    assert rows_of(html, "Principal players") == [PLAYERS]


def test_context_keeps_its_links():
    (table,) = read_lists(page(UNDER_YEARS["linked parents"]), base_url="https://harbour.example/")
    assert table.candidate.rows[0].first_link(table.cells[0][0]) == "https://harbour.example/y"


def test_without_grouping_each_block_is_a_table():
    assert rows_of(BROKEN["columns"].format(TOP, BOTTOM), group=False) == [PLAYERS[:3], PLAYERS[3:]]


ALL = {**UNDER_YEARS, **LINES, **DEFINITIONS, **{way: html.format(TOP, BOTTOM) for way, html in BROKEN.items()}}


@pytest.mark.parametrize("way", ALL)
def test_a_tables_selector_selects_it(way):
    others = "<h2>Friends</h2><ul><li>Ann Reed – patron<li>Bo Lind – donor</ul>"
    html = page(ALL[way] + others, "Principal players")
    table = read_lists(html, labeller="none")[0]
    selected = read_lists(html, labeller="none", select=table.candidate.selector)
    assert [(one.lines, one.table_id) for one in selected] == [(table.lines, table.table_id)]
