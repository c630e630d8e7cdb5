"""What a card's markup says about one of its fields: a label, an `itemprop`, a tag, the words of its classes."""

import re
from functools import lru_cache
from itertools import pairwise

from listcrawl.core.label.evidence.proposals import Proposal
from listcrawl.core.label.evidence.table import ColumnEvidence
from listcrawl.core.model import FieldHint
from listcrawl.core.vocabulary.names import introduced_by, names_for

_HEADING_TAGS = frozenset(f"<h{level}>" for level in range(1, 7))
_CAMEL_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# What schema.org and style sheets call a thing that the vocabulary has another word for.
_JARGON = {
    "title": "headline",
    "description": "excerpt desc teaser snippet abstract blurb intro dek bio",
    "author": "byline creator",
    "date": "datetime posted updated modified timestamp",
    "original price": "strike was",
    "rating": "stars",
    "category": "tag tags cat kicker eyebrow",
    "location": "locality",
    "position": "designation",
    "status": "badge",
    "availability": "stock",
    "brand": "vendor",
}
_MEANT = {word: key for key, words in _JARGON.items() for word in words.split()}
# Style sheets use these for looks and layout, whatever the element holds.
_LAYOUT_WORDS = """
    item link field value label color size height weight group section type position area order feature service
    component example term start end unit line details site part theme style level option with source no num art
    block track show play stage letter aspect volume class standing make capital article work event product
"""
_OF_LAYOUT = frozenset(_LAYOUT_WORDS.split())
_CERTAIN = 2.5


def field_evidence(hint: FieldHint) -> ColumnEvidence:
    joined = introduced_by(hint.label) if hint.label else []
    labels = [Proposal(hint.label, "prefix", 1.0)] if hint.label else []
    stated = labels if len(joined) != 1 and (not joined or names_for(hint.label or "")) else []
    as_title = 0.5 * any(word in _HEADING_TAGS for word in hint.words)
    return ColumnEvidence(labels, stated, joined, (), _hinted(hint.words, hint.itemprop), as_title)


@lru_cache(maxsize=5_000)
def _hinted(words: tuple[str, ...], itemprop: str | None) -> dict[str, float]:
    """The element's own classes come first, and count for more than those of the elements around it."""
    hinted: dict[str, float] = {}
    for place, word in reversed(list(enumerate(words))):
        hinted.update(dict.fromkeys(_keys(word), max(1 - 0.05 * place, 0.5)))
    for pair in pairwise(word for word in words if word.isalpha()):
        hinted.update((name.key, 1.2) for name in names_for(" ".join(pair)))
    if "<time>" in words:
        hinted["date"] = 1.5
    if "<del>" in words:
        return {"original price": _CERTAIN}
    if itemprop:
        parts = [part.lower() for part in _CAMEL_WORD.findall(itemprop)]
        whole = [name.key for name in names_for(" ".join(parts))]
        hinted.update(dict.fromkeys(whole or [key for part in parts for key in _keys(part)], _CERTAIN))
    return hinted


def _keys(word: str) -> list[str]:
    if word in _MEANT:
        return [_MEANT[word]]
    is_telling = (
        len(word) > 2 and word.isalpha() and word.removesuffix("s") not in _OF_LAYOUT and word not in _OF_LAYOUT
    )
    return [name.key for name in names_for(word)] if is_telling else []
