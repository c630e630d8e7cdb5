"""What examples and recipes build on: groups that were passed over, and given elements."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from listcrawl.core.find.cards import card_groups, find_cards, read_cards
from listcrawl.core.find.cards.align import align
from listcrawl.core.find.cards.boxes import Outline
from listcrawl.core.find.cards.columns import tidy
from listcrawl.core.find.cards.pieces import PieceReader
from listcrawl.core.find.cards.signals import signals
from listcrawl.core.find.layout import Layout
from listcrawl.core.models import load_arrays

CARD = '<div class="job"><h3><a href="/j">{}</a></h3><p class="where">{}</p><p><b>Pay:</b> {}</p><p>Apt</p></div>'
JOBS = [("Gardener", "Kendal", "£20"), ("Porter", "Leeds", "£14"), ("Binder", "York", "£17")]


def cells(table):
    return [
        [span and row.text[slice(*span)] for span in spans] for row, spans in zip(table.rows, table.fields, strict=True)
    ]


def elements(html, selector="body > *"):
    return LexborHTMLParser(html).css(selector)


def test_given_elements_are_cards_however_few():
    assert cells(read_cards(elements(CARD.format(*JOBS[0])))) == [["Gardener", "Kendal", "£20", "Apt"]]


def test_elements_with_no_text_or_no_parts_are_read():
    assert cells(read_cards(elements("<p>One</p><p></p><p>Two</p>"))) == [["One"], [None], ["Two"]]
    assert read_cards([]).rows == []


def test_groups_that_are_passed_over_stay_available():
    prose = "<p>" + "Long ago the valley was farmed. " * 200 + "</p>"
    strip = "".join(f'<div><a href="/">{name}</a><div>{place}</div></div>' for name, place, _ in JOBS)
    layout = Layout(LexborHTMLParser(f"{prose}<aside><h2>Related</h2>{strip}</aside>"))
    assert list(find_cards(layout)) == []
    (group,) = card_groups(layout)
    assert cells(group.read()) == [[name, place] for name, place, _ in JOBS]
    (block,) = find_cards(layout, least=0)
    assert block.read().confidence < 0.3


def test_the_model_was_trained_on_these_signals():
    (one,) = card_groups(Layout(LexborHTMLParser("".join(CARD.format(*job) for job in JOBS))))
    assert np.array_equal(load_arrays("cards.npz")["signals"], list(next(signals([one.group], one.outline))))


def test_deep_nesting_loses_no_text():
    deep = "<div>" * 2000 + "{}" + "</div>" * 2000
    html = "".join(f"<section><h3>{name}</h3>{deep.format(place)}</section>" for name, place, _ in JOBS)
    assert cells(read_cards(elements(html))) == [[name, place] for name, place, _ in JOBS]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.booleans(), min_size=5, max_size=5), min_size=2, max_size=7))
def test_no_value_lands_in_another_fields_column(present):
    fields = ["maker", "town", "colour", "shape", "finish"]
    cards = [
        [(name, f"{name} {'x' * (k + 1)}") for name, has in zip(fields, row, strict=True) if has]
        for k, row in enumerate(present)
    ]
    html = "".join(
        "<div>" + "".join(f'<p class="text {name}">{text}</p>' for name, text in card) + "</div>" for card in cards
    )
    outline = Outline(elements(html))
    columns = tidy(align([PieceReader(outline, None).read(card) for card in outline.roots]))
    rows = [[column[k] and column[k].text for column in columns] for k in range(len(cards))]
    assert [sorted(filter(None, row)) for row in rows] == [sorted(text for _, text in card) for card in cards]
    names = [{cell.split()[0] for cell in column if cell} for column in zip(*rows, strict=True)]
    assert sorted(map(sorted, names)) == sorted([name] for name in {name for card in cards for name, _ in card})


SOUP = [
    "<div>",
    "</div>",
    '<div class="a">',
    "<h3>",
    "</h3>",
    "<p>",
    "<li>",
    "<br>",
    "<b>",
    "</b>",
    '<a href="/">',
    "</a>",
]
SOUP += [
    "<del>",
    "<sup>",
    "<dt>",
    "<img alt='4 stars'>",
    "Price:",
    " $",
    "12",
    " · ",
    "By ",
    "1. One",
    "\u200b",
    "word ",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(SOUP), max_size=12), min_size=1, max_size=3))
def test_a_rows_text_is_its_fields_whatever_the_markup(parts):
    html = "".join(f"<section>{''.join(part)}{k}</section>" for k, part in enumerate(parts * 3))
    for table in (read_cards(elements(html)), *(one.read() for one in card_groups(Layout(LexborHTMLParser(html))))):
        for row, found in zip(table.rows, cells(table), strict=True):
            assert len(found) == len(table.hints)
            assert "" not in found
            assert row.text == " ".join(filter(None, found))
            assert all(0 <= mark.start <= mark.end <= len(row.text) for mark in row.marks)
