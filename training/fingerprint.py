"""Ties learned arrays to the features that they were trained on.

A model's file holds, as `fingerprint`, a hash of its features on a few fixed lists. Code may be rearranged or made
faster freely, but once it computes other features a test fails until the model is trained again.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from listcrawl.core.filter.kinds import guess_kind, kind_features
from listcrawl.core.hashing import digest
from listcrawl.core.model import CandidateList, Mark, Row
from listcrawl.core.models.vectors import Floats, vectors
from listcrawl.core.segment.auto.boundaries import boundary_signals, find_boundaries
from listcrawl.core.segment.auto.features import context_features, describe
from listcrawl.core.segment.auto.network import Network, attention_bias
from listcrawl.core.segment.auto.reading import read_list
from listcrawl.core.segment.auto.splitting import split
from listcrawl.core.segment.auto.verdict import list_signals, rightness_signals
from listcrawl.core.text.tokens import tokenize

PROBES = (
    CandidateList(
        0,
        (
            Row("1994 – Quiet Harbour (dir. Ana Reis), $2,500", (Mark("italic", 7, 20), Mark("link", 27, 35, "a"))),
            Row('1997–99 – "Low Tide: Part II" (with O\'Neill) [3:55]', (Mark("bold", 0, 7), Mark("small", 30, 44))),
            Row("? – Drift, a film that was made over long years and never shown; 12.5%", (Mark("break", 11, 11),)),
            Row("March 3, 2001 – Salt Road | www.example.org/salt", (Mark("image", 0, 0), Mark("code", 28, 48))),
        ),
        section=("Career", "Films and plays"),
        lead_in="Her films are:",
        ancestry=("<ul>", "<div>", "content"),
    ),
    CandidateList(
        1,
        (
            Row("São João d'El-Rei: 4.049 m² (1.º lugar)", (Mark("span", 0, 17),)),
            Row("«Зеркало» — драма, 1975 г."),
            Row("《活着》（1994年）"),
            Row("शोले، ★ -5 °C"),
        ),
        parent="Prêmios",
        header="Obras",
        positions=(1, 2, 3, 4),
    ),
)


def fingerprint(*features: ArrayLike) -> str:
    """A hash of some numbers or texts. Fractions count to four places, as processors differ in the last ones."""
    arrays = map(np.asarray, features)
    exact = (np.rint(one * 10_000).astype(np.int64) if one.dtype.kind == "f" else one for one in arrays)
    return digest(*(repr(one.tolist()) for one in exact))


def network_fingerprint() -> str:
    return fingerprint(*(array for probe in PROBES for array in _network_inputs(probe)))


def kinds_fingerprint() -> str:
    # A row's features come in the order of a set.
    return fingerprint(*(sorted(zip(*kind_features(probe), strict=True)) for probe in PROBES))


def judge_fingerprint(network: Network, kind_weights: Floats) -> Floats:
    """The judge's signals themselves, as they rest on the other models' sums and can be compared only roughly."""
    found = []
    for probe in PROBES:
        reading = read_list(network, probe)
        cut = split(probe, reading)
        signals = list_signals(reading, cut, guess_kind(probe, kind_weights))
        boundaries = signals.beside(boundary_signals(probe.rows, cut, find_boundaries(reading, cut)))
        found += [boundaries.ravel(), rightness_signals(signals, [0.3, 0.8], 0.5)]
    return np.concatenate(found)


def _network_inputs(probe: CandidateList) -> Iterator[ArrayLike]:
    window = describe(probe.rows, [tokenize(row) for row in probe.rows])
    yield from (window.features, vectors(window.words), context_features(probe))
    yield np.rint(attention_bias(window).sum(axis=2, dtype=np.float64))
