import pytest

from listcrawl import read_lists
from listcrawl.core.find import parse_page
from listcrawl.core.lookups import Lookups
from listcrawl.core.model import FormQuery, Page, PageEvidence
from listcrawl.core.options import Options
from listcrawl.search import open_lookups
from listcrawl.search.writer import add_pages

BOOKS = ["{Low Tide} – {Ana Lima}", "{The Lima Road} – {Rui Lima}", "{Salt and Silver} – {Eva Lima}"]
BY_SURNAME = PageEvidence(queries=(FormQuery("Writer's name:", ("lima",)),))


def named(table):
    return [(column.name, column.evidence) for column in table.columns]


def page(html):
    return Page(f"<!doctype html><html lang=en><body>{html}<ul><li>a, b<li>c, d</ul>".encode(), "test", key=html)


@pytest.mark.parametrize("labeller", ["auto", "c1"])
def test_a_form_field_names_the_column_that_holds_its_terms_most(label, labeller):
    assert named(label(BOOKS, labeller=labeller, evidence=BY_SURNAME))[1] == ("writer's name", "form")


def test_c2_leaves_forms_out(label):
    assert named(label(BOOKS, labeller="c2", evidence=BY_SURNAME)) == [("column_1", "none"), ("column_2", "none")]


@pytest.mark.parametrize("labeller", ["auto", "c1", "c2"])
@pytest.mark.parametrize(
    "html",
    [
        "<table><tr><th>Year<th>Cartographer<tr><td>1990<td>Ana Lima<tr><td>1991<td>Rui Lima"
        "<tr><td>1992<td>Eva Lima</table>",
        "<table class=infobox><tr><th>Cartographer(s)<td>Ana Lima<br>Rui Lima<br><a href=/e>Eva Lima</a></table>",
    ],
)
def test_a_table_of_the_page_lends_its_header(label, labeller, html):
    evidence = parse_page(page(html)).evidence
    assert named(label(BOOKS, labeller=labeller, evidence=evidence))[1] == ("cartographer", "table_header")


def test_a_header_that_is_a_value_is_no_name(label):
    evidence = parse_page(
        page("<table><tr><th>1<th>Ana Lima<tr><td>2<td>Rui Lima<tr><td>3<td>Eva Lima</table>")
    ).evidence
    assert named(label(BOOKS, labeller="c2", evidence=evidence))[1] == ("column_2", "none")


def test_small_numbers_shared_with_a_table_are_chance(label):
    evidence = parse_page(page("<table><tr><th>Team<th>Red cards<tr><td>A<td>1<tr><td>B<td>2</table>")).evidence
    table = label(["{1}. {Low Tide}", "{2}. {Salt and Silver}", "{3}. {The Long Road}"], evidence=evidence)
    assert table.columns[0].evidence != "table_header"


def test_a_table_that_counts_its_rows_does_not_name_every_small_number(label):
    rows = "".join(f"<tr><td>{number}<td>Equipe {number}" for number in range(1, 20))
    evidence = parse_page(page(f"<table><tr><th>Ordem<th>Equipe{rows}</table>")).evidence
    table = label(["{Remo} ({14})", "{Tiro} ({5})", "{Vela} ({10})"], language="pt", evidence=evidence)
    assert table.columns[1].evidence != "table_header"


def test_an_infobox_row_names_the_column_that_it_fits(label):
    table = label(["{1990–2001}: {Ana Lima}", "{2004–2010}: {Eva Holm}"], language="pt", header="Cônjuge(s)")
    assert named(table)[1] == ("cônjuge", "table_header")


def test_a_caption_over_facts_names_no_column(label):
    table = label(["{Released}: {2 May 1999}", "{Label}: {Harbour Records}", "{Format}: {CD}"], header="Driftwood")
    assert [column.name for column in table.columns] == ["field", "value"]


@pytest.mark.parametrize(
    ("values", "language", "expected"),
    [
        (["12 March 1994", "2001-05-01"], "en", "date"),
        (["R$ 12,90", "R$ 1.200,00"], "pt", "preço"),
        (["ana@example.org", "rui@example.org"], "en", "email"),
        (["janvier", "août"], "fr", "mois"),
        (["Brasilien", "Japan"], "de", "Land"),
        (["(555) 010-2000", "555-010-3000"], "es", "teléfono"),
        (["Brazil", "Atlantis"], "en", "column_2"),
    ],
)
def test_a_pattern_must_fit_every_value(label, values, language, expected):
    table = label([f"{{x}} – {{{value}}}" for value in values], language=language, labeller="c2")
    assert table.columns[1].name == expected


@pytest.mark.parametrize("labeller", ["auto", "c1"])
@pytest.mark.parametrize(
    "row",
    [
        "{{Model: {}}}, {{Bezel size: {}}}",
        "Model: {{{}}}, Bezel size: {{{}}}",
        "{{Model}}: {{{}}}, {{Bezel size}}: {{{}}}",
    ],
)
def test_a_prefix_becomes_the_name_and_leaves_the_cells(label, labeller, row):
    table = label([row.format("Diver X1", 42), row.format("Pilot Z", 38)], labeller=labeller)
    assert named(table) == [("model", "prefix"), ("bezel size", "prefix")]
    assert table.rows == [["Diver X1", "42"], ["Pilot Z", "38"]]
    assert table.columns[1].type == "integer"


def test_joining_words_leave_the_cells(label):
    table = label(["{Low Tide}, {directed by Ana Lima}", "{The Long Road}, {directed by Peter Holm}"])
    assert (table.columns[1].name, table.rows[0][1]) == ("director", "Ana Lima")


def test_a_form_outranks_a_prefix(label):
    evidence = PageEvidence(queries=(FormQuery("Watch", ("diver",)),))
    table = label(["{Model: Diver X1}, {1994}", "{Model: Diver Z}, {1997}"], evidence=evidence)
    assert (table.columns[0].name, table.rows[0][0]) == ("watch", "Diver X1")


@pytest.mark.parametrize("word", ["since", "until", "desde", "c."])
def test_a_word_that_limits_a_value_stays_in_its_cell(label, word):
    table = label([f"{{Ana Lima}} ({{{word} 1994}})", f"{{Peter Holm}} ({{{word} 1997}})"])
    assert table.rows[0][1] == f"{word} 1994"


def test_the_shared_start_of_titles_is_no_prefix(label):
    table = label(["{Moon Patrol: The Return} ({1994})", "{Moon Patrol: Last Orbit} ({1997})"])
    assert table.rows[0][0] == "Moon Patrol: The Return"


@pytest.fixture
def lookups(tmp_path):
    html = [
        "<p>Many minerals such as zorbite and quillite are mined here. Zorbite is a mineral.",
        "<p>Rare minerals such as quillite glow. The minerals zorbite, quillite are soft.",
        "<table><tr><th>Mineral<th>Hardness<tr><td>zorbite<td>3<tr><td>quillite<td>4</table>",
        "<p>The country Brazil borders the country Peru.",
    ]
    add_pages(tmp_path / "index", map(page, html))
    return Lookups(open_lookups(Options(index=str(tmp_path / "index"))).search)


def test_global_selection_finds_a_name_where_the_page_has_none(label, lookups):
    table = label(["{zorbite} ({1994})", "{quillite} ({1997})"], labeller="c2", lookups=lookups)
    assert named(table) == [("minerals", "search"), ("year", "pattern")]


def test_global_association_chooses_among_local_candidates(label, lookups):
    lines = ["{1994}, origin: {Brazil}", "{1997}, origin: {Peru}"]
    assert named(label(lines, labeller="c2"))[1] == ("origin", "prefix")
    assert named(label(lines, labeller="c2", lookups=lookups))[1] == ("country", "pattern")


def test_the_default_takes_an_indexed_header_when_it_is_in_doubt(label, lookups):
    assert named(label(["{zorbite} ({1994})", "{quillite} ({1997})"], lookups=lookups))[0] == ("mineral", "search")


def test_the_whole_pipeline_takes_a_label_out_of_the_cells():
    rows = "<li>Model: Diver X1, Bezel: 42<li>Model: Pilot Z, Bezel: 38<li>Model: Field 3, Bezel: 36"
    [table] = read_lists(f"<html lang=en><ul>{rows}</ul>")
    assert [column.name for column in table.columns] == ["model", "bezel"]
    assert table.rows[0] == ["Diver X1", "42"]


def test_births_and_deaths_in_one_column_keep_their_words(label):
    table = label(["{Ana Lima} (b. {1950})", "{Peter Holm} ({1901–1980})", "{Eva Reis} (died {1920})"])
    assert [row[1] for row in table.rows] == ["b. 1950", "1901–1980", "died 1920"]


@pytest.mark.parametrize("anchor", ["<a href=#members>¶</a>", "<a href=https://example.org/a#members> ¶</a>", "¶"])
def test_a_heading_is_found_without_its_anchor(anchor):
    html = f"<h2>Members{anchor}</h2><ul><li>Ana Lima – guitar<li>Peter Holm – drums</ul>"
    assert [table.section for table in read_lists(html, section="members")] == [["Members"]]
