"""Ordinary pages of cards come out exactly right."""

# A card's markup reads best unbroken.
# ruff: noqa: E501

import pytest

from tests.forms.card_pages import (
    CARDS,
    EVENTS,
    JOBS,
    PRODUCTS,
    RESULTS,
    SALE,
    STAFF,
    fill,
    only_table,
    page,
)


@pytest.mark.parametrize("name", CARDS)
def test_cards_come_out_exactly(name):
    rows, template = CARDS[name]
    holder = "ul" if template.startswith("<li") else "div"
    assert only_table(page(f"<{holder}>{fill(template, rows)}</{holder}>")).rows == rows


@pytest.mark.parametrize("name", ["three plain", "bootstrap", "heading runs"])
def test_cards_need_no_page_around_them(name):
    rows, template = CARDS[name]
    assert only_table(f"<html><body>{fill(template, rows)}</body></html>").rows == rows


@pytest.mark.parametrize("name", ["three plain", "list items", "jobs by label", "staff", "events"])
def test_cards_are_found_inside_an_article(name):
    rows, template = CARDS[name]
    prose = "<p>" + "We have traded from the same yard since the railway came, and little has changed. " * 4 + "</p>"
    assert only_table(page(f"{prose * 2}<h2>This month</h2><div>{fill(template, rows)}</div>{prose}")).rows == rows


def test_highlighted_terms_stay_in_their_text():
    template = '<div class="result"><h3><a href="/r">{0}</a></h3><cite>{1}</cite><div class="snippet">{2}</div></div>'
    marked = [
        [title.replace("otter", "<b>otter</b>"), url, text.replace("otter", "<em>otter</em>")]
        for title, url, text in RESULTS
    ]
    assert only_table(page(fill(template, marked))).rows == RESULTS


@pytest.mark.parametrize("per_row", [2, 3, 4])
def test_a_grid_in_rows_is_one_table(per_row):
    template = '<div class="col"><h3>{1}</h3><span class="price">{3}</span></div>'
    rows = (f'<div class="row">{fill(template, SALE[k : k + per_row])}</div>' for k in range(0, len(SALE), per_row))
    assert only_table(page("".join(rows))).rows == [[name, price] for _, name, _, price in SALE]


def test_cards_under_subheadings_are_one_table_with_the_heading_as_a_cell():
    template = '<div class="person"><h3>{0}</h3>[[<p class="role">{1}</p>]][[<p class="mail">{2}</p>]]</div>'
    body = f"<h2>Leeds</h2><div>{fill(template, STAFF[:2])}</div><h2>York</h2><div>{fill(template, STAFF[2:])}</div>"
    assert only_table(page(body)).rows == [
        [city, *row] for city, row in zip(["Leeds"] * 2 + ["York"] * 2, STAFF, strict=True)
    ]


@pytest.mark.parametrize(
    ("markup", "price"),
    [
        ("<span>$</span><span>{0}</span><span>.</span><span>{1}</span>", "${0}.{1}"),
        ('<span class="currency">$</span>{0}<sup>{1}</sup>', "${0}.{1}"),
        ('<sup>£</sup><b class="whole">{0}</b><span class="fraction">{1}</span>', "£{0}.{1}"),
        ("<span>{0},{1}</span> <span>€</span>", "{0},{1} €"),
        ('<span class="from">From</span> <span class="amount">${0}.{1}</span>', "From ${0}.{1}"),
        ('<span class="amount">${0}.{1}</span><span class="per">/month</span>', "${0}.{1}/month"),
    ],
)
def test_a_price_in_parts_is_one_cell(markup, price):
    values = [(19, 99, "Enamel Mug"), (5, 25, "Oak Tray"), (120, 50, "Wool Blanket")]
    html = page(fill(f'<div class="item"><h3>{{2}}</h3><div class="price">{markup}</div></div>', values))
    assert only_table(html).rows == [[name, price.format(*parts)] for *parts, name in values]


@pytest.mark.parametrize(
    ("markup", "value"),
    [
        ('<span class="sum"><span class="sign">-</span><span class="cur">$</span>{0}.75</span>', "-${0}.75"),
        ('<span class="sign">−</span><span class="n">{0}</span><span class="u">°C</span>', "−{0} °C"),
        ('&lt; <span class="count">{0}</span>', "< {0}"),
        ('<span class="about">c.</span> <span class="year">{0}</span> <span class="era">BC</span>', "c. {0} BC"),
        ('- <span class="count">{0}</span>', "{0}"),
        ('<span class="sep">-</span><span class="count">{0}</span>', "{0}"),
        ('<span class="amount">{0}</span> <span class="unit">sprigs</span>', "{0} sprigs"),
    ],
)
def test_a_value_keeps_its_sign_limit_and_unit(markup, value):
    values = [(62, "Enamel Mug"), (150, "Oak Tray"), (7, "Wool Blanket")]
    html = page(fill(f'<div class="item"><h3>{{1}}</h3> {markup} <p>Kept in the {{1}} room.</p></div>', values))
    assert [row[1] for row in only_table(html).rows] == [value.format(number) for number, _ in values]


def test_a_small_picture_that_differs_is_a_cell():
    rows = [["Gold", "Single sculls", "2016"], ["Silver", "Double sculls", "2012"], ["Bronze", "Eights", "2008"]]
    template = '<div class="win"><span><img alt="{0}" width="16" src="m.png"></span><h3>{1}</h3><p>{2}</p></div>'
    assert only_table(page(fill(template, rows))).rows == rows


def test_a_date_in_parts_is_one_cell():
    template = '<div class="event"><div class="when"><div class="day">{0}</div><div class="month">{1}</div></div><h3>{2}</h3></div>'
    html = page(fill(template, [[*date.split(), name] for date, name, *_ in EVENTS]))
    assert only_table(html).rows == [row[:2] for row in EVENTS]


def test_a_sale_price_in_another_element_joins_the_usual_price():
    def card(_, name, old, price):
        prices = (
            f'<s class="was">{old}</s> <strong class="now">{price}</strong>'
            if old
            else f'<span class="usual">{price}</span>'
        )
        return f'<div class="product"><h3>{name}</h3><div>{prices}</div></div>'

    assert only_table(page("".join(card(*row) for row in SALE))).rows == [row[1:] for row in SALE]


def test_tags_and_paragraphs_are_one_cell_however_many():
    def card(name, tags, paragraphs):
        links = "".join(f'<li><a href="/t">{tag}</a></li>' for tag in tags)
        return f"<article><h2>{name}</h2><ul>{links}</ul><div>{''.join(f'<p>{text}</p>' for text in paragraphs)}</div></article>"

    rows = [
        ("Walls", ["stone"], ["It takes two stones on one, and one on two."]),
        ("Rivers", ["water", "flood", "fish"], ["The water rose all night.", "By noon it had gone."]),
        ("Frost", ["ice", "beans"], ["Cover the beans, and wait a week."]),
    ]
    assert only_table(page("".join(card(*row) for row in rows))).rows == [
        [name, ", ".join(tags), " ".join(text)] for name, tags, text in rows
    ]


def test_the_header_of_a_table_of_boxes_labels_its_columns():
    template = '<div class="tr"><div class="td">{0}</div><div class="td">{1}</div><div class="td">{2}</div></div>'
    table = only_table(page(fill(template, [["Item", "Cost", "Note"], *PRODUCTS])))
    assert table.rows == PRODUCTS
    assert [hint.label for hint in table.candidate.hints] == ["Item", "Cost", "Note"]


def test_a_price_that_all_cards_share_is_still_data():
    rows = [[name, "$9.00", text] for name, _, text in PRODUCTS]
    assert only_table(page(fill(CARDS["three plain"][1], rows))).rows == rows


def test_a_rating_shown_as_stars_is_a_cell():
    template = (
        '<div class="item"><h3>{0}</h3><div class="stars" role="img" aria-label="{1}"><i></i></div><b>{2}</b></div>'
    )
    rows = [[name, f"{stars} out of 5 stars", price] for stars, (name, price, _) in enumerate(PRODUCTS, 3)]
    assert only_table(page(fill(template, rows))).rows == rows


def test_labels_name_their_columns():
    table = only_table(page(fill(CARDS["jobs by caption"][1], JOBS)))
    assert [hint.label for hint in table.candidate.hints] == [None, "Company", "Location", "Salary", "Hours"]


def test_markup_describes_the_columns():
    microdata, icons = (only_table(page(fill(*CARDS[name][::-1]))) for name in ("microdata", "jobs by icon"))
    assert [hint.itemprop for hint in microdata.candidate.hints] == ["name", "price", "description"]
    assert icons.candidate.hints[0].words == ("<h3>",)
    assert "marker" in icons.candidate.hints[2].words


@pytest.mark.parametrize(
    "template",
    [
        '<div class="c"><h3><a href="/{1}">{0}</a></h3><p>{2}</p></div>',
        '<a class="c" href="/{1}"><h3>{0}</h3><p>{2}</p></a>',
        '<div class="c"><h3>{0}</h3><p>{2}</p><a href="/{1}">Read more</a></div>',
    ],
)
def test_the_title_keeps_the_link_of_its_card(template):
    table = only_table(page(fill(template, PRODUCTS)))
    links = [row.first_link(spans[0]) for row, spans in zip(table.candidate.rows, table.cells, strict=True)]
    assert links == [f"https://shop.example/{price}" for _, price, _ in PRODUCTS]


def test_adverts_and_a_carousels_clones_are_no_rows():
    template = '<div class="slide"><h3>{1}</h3><span class="price">{3}</span></div>'
    clone = fill(template.replace("slide", "slide slick-cloned"), SALE[-1:])
    advert = '<div class="slide"><div class="ad">Sponsored</div><a href="/ad">Win a holiday</a></div>'
    html = page(clone + fill(template, SALE[:2]) + advert + fill(template, SALE[2:]))
    assert only_table(html).rows == [[name, price] for _, name, _, price in SALE]


def test_a_title_stays_apart_from_its_text_whatever_its_class():
    text = "{0} ran the whole of the valley road before breakfast, and was back in time for the milking{1}."
    rows = [[name, text.format(name, " too" * k)] for k, name in enumerate(["Ada", "Bram", "Cleo", "Dov", "Esme"])]
    kinds = ["lead", "plain", "wide", "plain", "lead"]
    template = '<article><div class="body"><h3 class="{2}">{0}</h3><p>{1}</p>{3}</div></article>'
    more = ["", "<p>The rain held off.</p><p>So did the wind.</p>", "", "", ""]
    cards = fill(template, [[*row, kind, rest] for row, kind, rest in zip(rows, kinds, more, strict=True)])
    rows[1][1] += " The rain held off. So did the wind."
    assert only_table(page(cards)).rows == rows
