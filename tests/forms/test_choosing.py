"""What the filter keeps out, and how the user's options choose."""

import re

import pytest

from listcrawl.core.errors import UsageError
from listcrawl.core.find import MAX_ROWS, parse_page
from listcrawl.core.group.siblings import stored_siblings
from listcrawl.core.model import CandidateList, Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract

PEOPLE = [("Nora Whitlock", "violin"), ("Daniel Ferris", "viola"), ("Imogen Hale", "cello"), ("Owen Marsh", "flute")]


def each(template):
    return "".join(template.format(*person) for person in PEOPLE)


FORMS = {
    "list": f"<ul>{each('<li>{} – {}</li>')}</ul>",
    "definitions": f"<dl>{each('<dt>{}</dt><dd>{}</dd>')}</dl>",
    "lines": f"<p>{each('{} – {}<br>')}</p>",
    "cards": "<div class=team>"
    + each("<article class=person><img src=p.jpg><h3><a href='/{0}'>{0}</a></h3><p class=role>First {1}</p></article>")
    + "</div>",
}
ALL_FORMS = "".join(f"<h2>As {form}</h2><section id={form}>{html}</section>" for form, html in FORMS.items())
STEPS = ["Boil the pasta, and let it drain.", "Chop the garlic and fry it in oil.", "Stir it all and serve it warm."]
LINKS = f"<ul>{each('<li><a href=/p>{} ({})</a>')}</ul>"


def read(html, truncated=False, **options):
    page = Page(
        f"<html lang=en><h1>Orchestra</h1>{html}".encode(), "page.html", "https://o.example/", truncated=truncated
    )
    return extract(page, Options.of(labeller="none", **options))


def forms(html, **options):
    return [table.candidate.form for table in read(html, **options).tables]


def reasons(html, **options):
    return {rejection.reason for rejection in read(html, **options).rejections}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "place",
    [
        "<nav>{}</nav>",
        "<footer>{}</footer>",
        "<aside>{}</aside>",
        "<div class=cookie-notice>{}</div>",
        "<div class=share-buttons>{}</div>",
        "<div class=related-articles>{}</div>",
        "<div class=tagcloud>{}</div>",
    ],
)
def test_furniture_gives_no_table_unless_it_is_selected(place, form):
    html = place.format(f"<div id=it>{FORMS[form]}</div>")
    assert forms(html) == []
    assert forms(html, select="#it") == [form]


@pytest.mark.parametrize("wrapper", ["has-sidebar", "content-sidebar-wrap", "post tag-social category-cookies"])
def test_a_themes_wrapper_is_no_sidebar(wrapper):
    assert forms(f"<div class='{wrapper}'>{FORMS['list']}</div>") == ["list"]


@pytest.mark.parametrize("heading", ["See also", "External links", "Ligações externas", "Related posts"])
def test_further_links_are_left_out(heading):
    assert reasons(f"<h2>{heading}</h2>{LINKS}") == {"links"}
    assert forms(f"<h2>Players</h2>{LINKS}") == ["list"]


@pytest.mark.parametrize("row", ["<a href=/c>{1} (12)</a>", "<a href='#{1}'>{0} – {1}</a>"])
def test_categories_and_contents_are_no_linked_records(row):
    assert forms(f"<div class=widget><ul>{each(f'<li>{row}')}</ul></div>") == []


def test_a_persons_own_books_are_records():
    book = "<li><i>A Life with the {1}</i>, Heron Press, 1987, ISBN 0-664-20978-5"
    assert forms(f"<h2>Bibliography</h2><ul>{each(book)}</ul>") == ["list"]


@pytest.mark.parametrize(
    "html",
    [
        "<p>The tide goes out at evening,<br>the boats lie on their side,<br>and no one walks the harbour wall<br>",
        "<p>Mill House<br>12 Quay Street<br>Dunmere<br>DM1 4QT</p>",
        "<p>1. Dig the bed.</p><p>2. Lay the frame on it.</p><p>3. Fill it with soil.</p>",
        "".join(f"<div class=step><div class=n>{k}</div><p>{step}</p></div>" for k, step in enumerate(STEPS, 1)),
        "<ul>" + "".join(f"<li><b>Step {k}:</b> {step}" for k, step in enumerate(STEPS, 1)) + "</ul>",
        "<ul><li>$150 - 300<li>$300 - 500<li>$500 - $1,000<li>$1,000 - $3,000</ul>",
        "<ul><li>Fri, 6 Mar 2026<li>Thu, 5 Mar 2026<li>Wed, 4 Mar 2026<li>Tue, 3 Mar 2026</ul>",
        "<p>We met in May.</p><p>It rained, as it does.</p><p>Nobody minded, though.</p><p>We went home.</p>",
    ],
)
def test_verse_addresses_steps_prose_and_lone_values_give_no_table(html):
    assert forms(html) == []


def test_numbered_steps_are_a_table_only_if_selected_and_a_ranking_always():
    def numbered(texts):
        return "<ul>" + "".join(f"<li>{k} – {text}" for k, text in enumerate(texts, 1)) + "</ul>"

    assert (forms(numbered(STEPS)), forms(numbered(STEPS), select="ul")) == ([], ["list"])
    assert forms(numbered(["Quiet Harbour", "Paper Moons", "Salt Road"])) == ["list"]
    firms = [f"The {name} and Union Bank of Wales Ltd." for name in ("Alder", "Birch", "Cedar")]
    assert forms(numbered(firms)) == ["list"]


def test_what_is_in_a_card_comes_out_once():
    card = "<li class=job><h3><a href='/{0}'>{0}</a></h3><p class=text>Teaches the {1} to beginners.</p>"
    tags = "<ul class=tags><li>Level – {1}<li>Room – {0}</ul>"
    (table,) = read(f"<ul>{each(card + tags)}</ul>").tables
    assert (table.candidate.form, table.candidate.index, len(table.rows)) == ("cards", 0, 4)


def test_forms_choose_what_is_read_and_change_no_id():
    tables = {table.candidate.form: table for table in read(ALL_FORMS).tables}
    assert list(tables) == list(FORMS)
    for form, table in tables.items():
        assert [one.table_id for one in read(ALL_FORMS, forms=[form]).tables] == [table.table_id]


@pytest.mark.parametrize("form", FORMS)
def test_the_revision_follows_every_form_whatever_the_options(form):
    revisions = {read(FORMS[form], **options).page.revision for options in ({}, {"forms": "list"}, {"select": "h1"})}
    assert len(revisions) == 1
    assert read(FORMS[form].replace("cello", "harp"), forms="list").page.revision not in revisions


@pytest.mark.parametrize("labelled", ["<h3>{}</h3>", "<p><b>{}</b></p>"])
def test_the_revision_follows_context(labelled):
    first, second = (read(labelled.format(year) + FORMS["list"]).page.revision for year in (2019, 2020))
    assert first != second


@pytest.mark.parametrize("form", FORMS)
def test_select_takes_one_place_and_a_tables_own_selector(form):
    (table,) = read(ALL_FORMS, select=f"#{form}").tables
    assert table.candidate.form == form
    assert [one.rows for one in read(ALL_FORMS, select=table.candidate.selector).tables] == [table.rows]


def test_select_takes_single_rows_and_plain_lists():
    html = "<ul><li class=a>Oak<li>Ash<li class=a>Elm</ul>"
    assert [table.rows for table in read(html, select="li.a").tables] == [[["Oak"], ["Elm"]]]


@pytest.mark.parametrize(("limit", "rejected"), [(None, set()), (0, set()), (500, {"row_too_long"}), (900, set())])
def test_select_lifts_the_limit_on_rows_unless_the_user_gives_one(limit, rejected):
    html = f"<ul><li>Tea – {'very ' * 120}good<li>Coffee – bitter</ul>"
    assert reasons(html, select="ul", max_row_length=limit) == rejected
    assert reasons(html) == {"row_too_long"}


def test_select_makes_cards_of_what_it_names():
    html = "<div class=x><b>Oak</b><i>tall</i></div><p>Trees.</p><div><div class=x><b>Elm</b><i>rare</i></div></div>"
    assert [table.rows for table in read(html, select=".x").tables] == [[["Oak", "tall"], ["Elm", "rare"]]]


@pytest.mark.parametrize(
    ("pattern", "found"),
    [("As l", ["list", "lines"]), (r"First \w+", ["cards"]), (re.compile("as cards", re.IGNORECASE), ["cards"])],
)
def test_match_looks_at_rows_and_headings(pattern, found):
    assert forms(ALL_FORMS, match=pattern) == found
    assert "no_match" in reasons(ALL_FORMS, match=pattern)


@pytest.mark.parametrize(
    "wrong", [{"forms": "tables"}, {"forms": ","}, {"select": "ul >"}, {"select": "//ul"}, {"match": "(19"}]
)
def test_a_wrong_choice_is_named(wrong):
    with pytest.raises(UsageError, match=f"^{next(iter(wrong))} must be"):
        Options.of(**wrong)


def test_the_choices_have_settings():
    settings = {"LISTCRAWL_FORMS": "Lines, list", "LISTCRAWL_GROUP": "no", "LISTCRAWL_SELECT": "ul"}
    assert Options.from_settings(settings.get) == Options(forms="list,lines", group=False, select="ul")


@pytest.mark.parametrize(
    "html", [*FORMS.values(), each("<p>{} – {}</p>"), f"<table><tr>{FORMS['list']}"], ids=[*FORMS, "p", "stray"]
)
def test_a_cut_capture_loses_its_cut_row_alone(html):
    extraction = read(html[: html.rindex("flute") + 3], truncated=True)
    assert extraction.status == "truncated"
    assert [len(table.rows) for table in extraction.tables] == [3]
    assert [len(table.rows) for table in read(f"{html}<p>And th", truncated=True).tables] == [4]


@pytest.mark.parametrize("row", ["<li>a", "a<BR>", "<p>a"])
def test_a_page_of_too_many_rows_is_refused(row):
    extraction = parse_page(Page(row.encode() * (MAX_ROWS + 1), "page.html"))
    assert (extraction.status, extraction.detail) == ("too_large", "the page has over 100,000 rows")


def test_stored_tables_are_siblings_by_their_place_and_shape():
    places = [(("Work", "Film"), None), (("Life",), None), (("Work", "TV"), None), (("Work", "Radio"), None)]
    places += [(("Work",), "1994"), (("Work",), "1995")]
    tables = [CandidateList(k, (), section, parent) for k, (section, parent) in enumerate(places)]
    assert stored_siblings(tables, "aaabaa") == [
        [(0, "Film"), (2, "TV")],
        [(1, "Life")],
        [(3, "Radio")],
        [(4, "1994"), (5, "1995")],
    ]


def test_a_run_of_divs_with_the_role_of_items_is_one_list_with_each_row_once():
    (block,) = parse_page(Page(each("<div role=listitem>{} – {}</div>").encode(), "roles"), Options()).lists
    assert (block.form, block.lines) == ("list", [f"{name} – {part}" for name, part in PEOPLE])
