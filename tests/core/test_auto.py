"""The default segmenter and filter, on lists of our own writing that they were not trained on."""

import pytest

from listcrawl.core.lookups import Lookups
from listcrawl.core.model import Page
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract


def extraction(*rows, before="", lookups=Lookups(), **options):  # noqa: B008
    html = f"{before}<ul>{''.join(f'<li>{row}</li>' for row in rows)}</ul>"
    return extract(Page(html.encode(), "page.html"), Options(labeller="none", **options), lookups)


def cells(*rows, **options):
    (table,) = extraction(*rows, **options).tables
    return [" ¦ ".join(cell or "" for cell in row) for row in table.rows]


def reasons(*rows, **options):
    return [rejection.reason for rejection in extraction(*rows, **options).rejections]


FILMS = (
    "1960 – Breathless (Jean-Luc Godard)",
    "1977 – Star Wars: Episode IV (George Lucas)",
    "1979 – Alien (Ridley Scott)",
)

SPLITS = {
    "punctuation inside names and titles": {
        FILMS[0]: "1960 ¦ Breathless ¦ Jean-Luc Godard",
        FILMS[1]: "1977 ¦ Star Wars: Episode IV ¦ George Lucas",
        FILMS[2]: "1979 ¦ Alien ¦ Ridley Scott",
    },
    "ranges": {
        "Ada Moreno (1964–68)": "Ada Moreno ¦ 1964–68",
        "Luis Prado, Jr. (1968–1975)": "Luis Prado, Jr. ¦ 1968–1975",
        "Mei Tanaka (1975–)": "Mei Tanaka ¦ 1975–",
    },
    "dates and amounts": {
        "March 12, 1994 – Lisbon – $2,500": "March 12, 1994 ¦ Lisbon ¦ $2,500",
        "April 3, 1994 – Porto – $900": "April 3, 1994 ¦ Porto ¦ $900",
        "May 30, 1995 – Vila Real – $12,750.50": "May 30, 1995 ¦ Vila Real ¦ $12,750.50",
    },
    "missing fields": {
        "2001 – <i>Salt Road</i> (Kestrel Records)": "2001 ¦ Salt Road ¦ Kestrel Records",
        "2004 – <i>Low Tide</i>": "2004 ¦ Low Tide ¦ ",
        "<i>Harbour Lights</i> (Kestrel Records)": " ¦ Harbour Lights ¦ Kestrel Records",
        "2010 – <i>Drift</i> (Marlin Music)": "2010 ¦ Drift ¦ Marlin Music",
    },
    "several values in a field": {
        "Rita Sousa – vocals, guitar, piano": "Rita Sousa ¦ vocals, guitar, piano",
        "Tom Hale – bass": "Tom Hale ¦ bass",
        "Ivo Marsh – drums, percussion": "Ivo Marsh ¦ drums, percussion",
    },
    "prose": {
        "<b>Keel</b>: the spine of a hull, laid first (and mended last).": (
            "Keel ¦ the spine of a hull, laid first (and mended last)"
        ),
        "<b>Boom</b>: a spar that holds the foot of a sail, swinging with it.": (
            "Boom ¦ a spar that holds the foot of a sail, swinging with it"
        ),
    },
    "quotes and joining words": {
        '"Slow Water" by Rita Sousa (1999)': "Slow Water ¦ Rita Sousa ¦ 1999",
        '"Who Goes There?" by Tom Hale (2002)': "Who Goes There? ¦ Tom Hale ¦ 2002",
        '"(Not) Today" by Ivo Marsh (2005)': "(Not) Today ¦ Ivo Marsh ¦ 2005",
    },
    "an amount that closes every row": {
        "Pottery – Friday ($12)": "Pottery ¦ Friday ¦ $12",
        "Knot tying – Sunday ($8)": "Knot tying ¦ Sunday ¦ $8",
        "Welding – Monday ($40)": "Welding ¦ Monday ¦ $40",
    },
    "amounts among other asides": {
        "Pottery – Friday (free)": "Pottery ¦ Friday ¦ free",
        "Knot tying – Sunday (€8)": "Knot tying ¦ Sunday ¦ €8",
        "Welding – Monday (€40)": "Welding ¦ Monday ¦ €40",
    },
    "a conversion": {
        "Beam: 4.2 m (13 ft 9 in)": "Beam ¦ 4.2 m ¦ 13 ft 9 in",
        "Draught: 1.5 m (4 ft 11 in)": "Draught ¦ 1.5 m ¦ 4 ft 11 in",
        "Speed: 19 km/h (12 mph)": "Speed ¦ 19 km/h ¦ 12 mph",
    },
    "a joining word inside a name": {
        "<a href=a>Deputado estadual</a> de <a href=b>Goiás</a> (1991–1995)": "Deputado estadual de Goiás ¦ 1991–1995",
        "<a href=c>Prefeito</a> de <a href=d>Anápolis</a> (1997–2000)": "Prefeito de Anápolis ¦ 1997–2000",
    },
    "markup alone": {
        "1977 <i>Annie Hall</i>": "1977 ¦ Annie Hall",
        "1979 <i>Manhattan</i>": "1979 ¦ Manhattan",
        "1985 <i>The Purple Rose of Cairo</i>": "1985 ¦ The Purple Rose of Cairo",
    },
    "full-width punctuation": {
        "《红高粱》（1987年）": "红高粱 ¦ 1987年",
        "《活着》（1994年）": "活着 ¦ 1994年",
        "《英雄》（2002年）": "英雄 ¦ 2002年",
    },
    "Cyrillic": {
        "1972 — «Солярис» (драма)": "1972 ¦ Солярис ¦ драма",
        "1975 — «Зеркало» (драма)": "1975 ¦ Зеркало ¦ драма",
        "1979 — «Сталкер» (фантастика)": "1979 ¦ Сталкер ¦ фантастика",
    },
    "Arabic": {
        "<a href=a>زقاق المدق</a>، 1947": "زقاق المدق ¦ 1947",
        "<a href=b>بين القصرين</a>، 1956": "بين القصرين ¦ 1956",
        "<a href=c>اللص والكلاب</a>، 1961": "اللص والكلاب ¦ 1961",
    },
    "vowel signs": {
        "शोले (1975)": "शोले ¦ 1975",
        "दीवार (1975)": "दीवार ¦ 1975",
        "कभी कभी (1976)": "कभी कभी ¦ 1976",
    },
}
JOINED = (
    "Duck Amuck Warner Bros 1953",
    "The Band Concert Walt Disney 1935",
    "Steamboat Willie Walt Disney 1928",
    "Red Hot Riding Hood MGM 1943",
)


@pytest.mark.parametrize("case", SPLITS)
def test_rows_are_split_as_a_reader_would(case):
    assert cells(*SPLITS[case]) == list(SPLITS[case].values())


def test_a_list_with_no_separators_is_split_if_each_row_shows_a_value():
    assert reasons(*(row[:-5] for row in JOINED)) == ["no_separators"]
    assert cells(*JOINED) == [
        "Duck Amuck ¦ Warner Bros ¦ 1953",
        "The Band Concert ¦ Walt Disney ¦ 1935",
        "Steamboat Willie ¦ Walt Disney ¦ 1928",
        "Red Hot Riding Hood ¦ MGM ¦ 1943",
    ]


def test_a_long_list_has_one_template():
    rows = [f"{1900 + k % 120} – <i>Voyage {k}</i>" + (" (Ana Reis)" if k % 4 else "") for k in range(300)]
    assert cells(*rows) == [f"{1900 + k % 120} ¦ Voyage {k} ¦ {'Ana Reis' if k % 4 else ''}" for k in range(300)]


SENTENCES = (
    "Heat the oven, then grease a tin.",
    "Mix the flour, sugar and eggs.",
    "Bake it until golden, about an hour.",
)
CITATIONS = (
    "Hale, T. and Marsh, I. (1998). Tides of the inner sea. <i>Journal of Coastal Studies</i>, 12(3), pp. 45–67.",
    "Sousa, R. (2004). <i>A History of Salt</i>. London: Kestrel Press. ISBN 0-00-000000-0.",
    "Prado, L., Tanaka, M. (2011). Dunes in motion. In <i>Proceedings of the Sand Conference</i>, pp. 1–9.",
)


@pytest.mark.parametrize(
    ("rows", "before", "reason"),
    [
        (FILMS, "<nav>", "menu"),
        (FILMS, '<div class="navbox">', "menu"),
        (FILMS, '<div class="reflist">', "citation"),
        (CITATIONS, "<h2>Further reading</h2>", "citation"),
        (FILMS[:1], "", "too_few_rows"),
        ((*FILMS, "1980 – " + "long " * 100), "", "row_too_long"),
        (("Lisbon", "Porto"), "", "no_separators"),
        (SENTENCES, "", "not_records"),
    ],
)
def test_a_rejection_has_its_reason_and_keep_all_lifts_it(rows, before, reason):
    assert reasons(*rows, before=before) == [reason]
    assert len(extraction(*rows, before=before, keep_all=True).tables) == 1


def test_links_alone_do_not_make_a_menu():
    assert len(cells(*(f'<a href="/film">{film}</a>' for film in FILMS), before="<h2>Filmography</h2>")) == 3


def test_content_inside_an_unclosed_menu_is_content():
    assert reasons(*FILMS, before="<nav><main>") == []


def test_each_limit_is_an_option():
    assert reasons(FILMS[0], min_rows=1) == []
    assert reasons(*FILMS, min_rows=4) == ["too_few_rows"]
    assert reasons(*FILMS, max_row_length=30) == ["row_too_long"]
    assert reasons(*CITATIONS, before="<h2>Further reading</h2>", keep_citations=True) == []
    assert reasons(*CITATIONS, before='<div class="reflist">', keep_citations=True) == []


def test_a_clearly_plain_list_stays_one_column_under_keep_all():
    steps = (
        "Heat the oven.",
        "Mix the flour, sugar and eggs in a bowl.",
        "Pour it all into a tin.",
        "Bake for an hour.",
    )
    assert cells(*steps, keep_all=True) == list(steps)


def test_markup_inside_a_word_does_not_cut_it():
    rows = ("<b>un</b>tie – to loosen a knot", "<b>re</b>tie – to knot again", "<b>mis</b>tie – to knot badly")
    assert cells(*rows) == ["untie ¦ to loosen a knot", "retie ¦ to knot again", "mistie ¦ to knot badly"]


def test_a_doubled_dash_makes_no_column():
    rows = ("1992 - Salt Road - - Kestrel", "1994 - Low Tide - - Marlin", "1997 - Drift - - Kestrel")
    assert cells(*rows) == ["1992 ¦ Salt Road ¦ Kestrel", "1994 ¦ Low Tide ¦ Marlin", "1997 ¦ Drift ¦ Kestrel"]


def test_a_degree_sign_typed_for_an_ordinal_stays_with_its_number():
    rows = ("1.° Ana Reis (1990–1994)", "2.° Rui Melo (1994–1998)", "3.° Eva Lins (1998–2002)")
    assert cells(*rows)[0] == "1.° ¦ Ana Reis ¦ 1990–1994"


def test_confidence_ranks_tables_and_can_be_required():
    ragged = ("Pier 4, closed (see below): ask Tom", "1999 – the old mill, Faro; rebuilt", "Gate B (north) – 12, 14")
    (clean,), (messy,) = extraction(*FILMS).tables, extraction(*ragged, keep_all=True).tables
    assert messy.confidence < 0.5 < clean.confidence < 1
    assert reasons(*FILMS, min_confidence=1) == ["low_confidence"]


def test_the_baselines_give_no_confidence_and_ignore_the_minimum():
    assert extraction(*FILMS, segmenter="ccsp", min_confidence=0.9).tables[0].confidence is None


def test_a_list_in_which_most_rows_have_one_field_is_no_table():
    rows = ("Quiet Harbour", "Salt Road", "Low Tide", "Paper Moons", "Drift", "Night Ferry")
    assert reasons(*(f"“{row}”" for row in rows), *FILMS) == ["not_records"]
