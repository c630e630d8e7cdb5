"""Costa's global phase, on a real index."""

import pytest

from listcrawl.baselines.costa.global_phase import (
    associate_labels,
    search_label,
    select_labels,
)
from listcrawl.core.label.evidence.indexed import header_labels, sample_values


def test_a_term_scores_the_snippets_length_over_its_distance_squared(index_of):
    index = index_of(a="<p>Big cities such as Oslo is capital")
    # Each word is found by its own pattern and by the bare value, in a snippet of 7 words.
    assert select_labels(["Oslo"], index, "en") == [
        ("capital", pytest.approx(2 * 7 / 2**2)),
        ("cities", pytest.approx(2 * 7 / 3**2)),
        ("big", pytest.approx(2 * 7 / 4**2)),
    ]


def test_a_pair_of_values_points_to_the_words_before_it(index_of):
    first, second = sample_values(["Oslo", "Bergen"])
    scores = dict(select_labels(["Oslo", "Bergen"], index_of(a=f"<p>Ports: {first}, {second} (harbours)"), "en"))
    assert scores == {"ports": pytest.approx(4 + 4 / 4 + 4), "harbours": pytest.approx(4 / 4 + 4)}


@pytest.mark.parametrize("language", ["pt", "pt-BR", None])
def test_portuguese_patterns(index_of, language):
    index = index_of(
        a="<p>Sábado: Recife é uma cidade", b="<p>Muita cidade, tais como Olinda", c="<p>Olinda é um porto"
    )
    scores = dict(select_labels(["Recife", "Olinda"], index, language))
    assert scores == pytest.approx({"sábado": 5, "cidade": 4 * 5 / 9, "porto": 2 * 4 / 9})
    assert search_label([], ["Recife", "Olinda"], index, language).label == "cidade"


def test_stop_words_numbers_and_the_values_own_words_are_no_labels(index_of):
    index = index_of(a="<p>The 3 towns of 1990s New Oslo em York")
    assert [term.label for term in select_labels(["Oslo", "New York", None], index, "en")] == ["towns"]


def test_ten_terms_go_on_to_association(index_of):
    index = index_of(a="<p>Oslo " + " ".join(f"term{letter}" for letter in "abcdefghijkl"))
    assert [term.label for term in select_labels(["Oslo"], index, "en")] == [f"term{c}" for c in "abcdefghij"]


def test_affinity_is_the_mean_share_of_pages(index_of):
    index = index_of(a="<p>Oslo city", b="<p>city of Oslo", c="<p>Oslo band", d="<p>Bergen city", e="<p>band band")
    assert associate_labels(["band", "city", "ship"], ["Oslo", "Bergen", "Oslo", "Nowhere"], index) == [
        ("city", pytest.approx((2 / 3 + 1) / 3)),
        ("band", pytest.approx(1 / 3 / 3)),
        ("ship", 0),
    ]


def test_with_no_hits_the_first_candidate_stands_or_there_is_no_label(index_of):
    index = index_of(a="<p>unrelated")
    assert search_label(["town", "city"], ["Oslo"], index) == ("town", 0)
    assert search_label([], ["Oslo"], index) is None
    assert search_label([], [None, "–"], index) is None


def test_the_sample_is_ten_distinct_values_whatever_their_order():
    values = [f"value {n}" for n in range(50)] + ["VALUE 1", "?", None, "long " * 100]
    sample = sample_values(values)
    assert sample == sample_values(values[::-1] * 2)
    assert len({value.lower() for value in sample}) == 10
    assert len(sample_values(["Oslo", "OSLO", "oslo!", "?", None])) == 1


def test_headers_of_indexed_tables_propose_labels(index_of):
    index = index_of(a="<table><tr><th>City<th>Band<tr><td>Oslo<td>Oslo<tr><td>Bergen<td>Gulls</table>")
    assert header_labels(["Oslo", "Bergen"], index) == [("city", 0.75), ("band", 0.25)]
