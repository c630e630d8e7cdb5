"""What is known of a group before its cards are read: the numbers from which the model judges it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from math import log
from operator import attrgetter
from statistics import median

from selectolax.lexbor import LexborNode

from listcrawl.core.find.cards.boxes import RUN, Box, Outline
from listcrawl.core.find.cards.kinds import has_price
from listcrawl.core.find.cards.markup import likeness
from listcrawl.core.find.cards.runs import NUMBERED
from listcrawl.core.find.cards.search import ASIDE_HEADING, Group
from listcrawl.core.find.cards.table import are_sections

_SAMPLE = 6
_OPENING = 200
_SLIGHT = 0.15
_LEVELS = 8
_SHORT_PAGE = 2500
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_CONTROLS = "input:not([type=hidden],[type=submit],[type=number]),textarea"
_COUNTED = re.compile(r"\D{1,40} [(\[]? ?\d[\d,]* ?[)\]]?")
_NUMBER = re.compile(r"\d+")
_RANKING = re.compile(r"\b(?:[Bb]est|[Tt]op|[Aa]lternatives|[Mm]elhores|[Mm]ejores|[Bb]esten|[Mm]eilleur)")
_APPARATUS = re.compile(r"comments?\b|coment[aá]rios|repl(?:y|ies)|responses|references|sources|faq|frequently asked")
_MEASURES = attrgetter("size", "fields", "headings", "images", "linked")
_VOCABULARY = {
    "frame": "footer nav navigation menu submenu dropdown header megamenu drawer modal popup cookie cookies consent",
    "aside": "aside sidebar related recommended recommendations recommendation popular trending upsell upsells similar",
    "social": "share sharing social newsletter subscribe signup ad ads promo banner cta hero",
    "control": "filter filters facet facets form tab tabs option options swatch field input select pagination cart",
    "talk": "comment comments reply message answer",
    "question": "faq faqs accordion toggle collapse details",
    "slider": "slider carousel swiper slick slide splide owl flickity",
    "blurb": "feature features benefit benefits icon step steps stat stats counter usp testimonial testimonials",
    "layout": "section widget module container wrapper elementor column columns",
    "listing": "results result listing listings archive feed collection catalog directory search loop posts products",
    "record": "product post article job event course card story teaser tile person member staff thread recipe entry",
    "main": "main",
}
_TOPICS = {word: topic for topic, words in _VOCABULARY.items() for word in words.split()}
_UNNAMED: dict[str, float] = {
    **{f"is {topic}": 0 for topic in ("record", "layout", "control", "blurb", "talk")},
    **{f"in {topic}": 0 for topic in _VOCABULARY if topic != "layout"},
}


def is_slight(group: Group, outline: Outline) -> bool:
    """Whether the group is too small a part of its page to be worth judging. Goods are always worth it."""
    is_small = len(group.cards) * group.size < _SLIGHT * len(outline.text)
    return is_small and not has_price(outline.text_of(group.cards[0], _OPENING))


def signals(groups: list[Group], outline: Outline) -> Iterator[dict[str, float]]:
    """The signals of each of a page's groups."""
    largest = max(group.size for group in groups)
    title = next((box for box in outline.headings if box.tag == "h1"), None)
    for group in groups:
        cards = group.cards
        sample = cards[:: len(cards) // _SAMPLE + 1] if len(cards) > _SAMPLE else cards
        texts = [outline.text_of(card, _OPENING) for card in sample]
        found = _of_cards(sample, group) | _of_text(texts, [_title(card, outline) for card in sample])
        found |= _of_place(group, outline, largest, title)
        found |= _of_names(cards[len(cards) // 2])
        found |= _together(found)
        yield found


def _together(found: dict[str, float]) -> dict[str, float]:
    """What a network this small would not find for itself in so few examples."""
    many = max(found["count"] - log(5), 0) * found["distinct"] * (not found["inside"])
    main = many * min(2 * found["page share"], 1)
    return {
        "main listing": main * (not found["run"]),
        "main teasers": main * found["linked"] * max(found["titled"], found["pictured"]) * (not found["sections"]),
        "main goods": main * found["priced"] * found["pictured"],
        "goods": found["priced"] * max(found["titled"], found["pictured"]) * found["page share"],
        "all the page has": found["short page"]
        * found["page share"]
        * (1 - found["counted"])
        * (1 - found["controls"]),
        "main ranking": found["numbered"] * min(2 * found["page share"], 1),
        "article parts": found["sections"] * (1 - found["numbered"]),
        "bare pairs": (found["fields"] < log(2.5)) * (found["size"] < log(40)) * (1 - found["pictured"]),
    }


def _share(truths: Iterable[object]) -> float:
    found = [*map(bool, truths)]
    return sum(found) / len(found)


def _of_cards(sample: list[Box], group: Group) -> dict[str, float]:
    count, first = len(group.cards), sample[0]
    sizes, fields, headings, images, linked = zip(*map(_MEASURES, sample), strict=True)
    size, usual_fields = median(sizes), median(fields)
    return {
        "count": log(min(count, 40)),
        "two": count == 2,
        "few": count < 5,
        "fields": log(min(usual_fields, 12)),
        "many fields": log(max(usual_fields, 12) / 12),
        "uneven fields": log(max(fields) / min(fields)),
        "size": log(size),
        "short": log(min(size, 60)),
        "long": log(max(size, 600)),
        "uneven size": log(max(sizes) / min(sizes)),
        "likeness": sum(likeness(card.shape, group.shape) for card in sample) / len(sample),
        "kinds": log(min(group.shape.bit_count(), 30) + 1),
        "titled": _share(headings),
        "one title": headings.count(1) / len(sample),
        "many titles": _share(each > 2 for each in headings),
        "pictured": _share(images),
        "linked": _share(linked),
        "link share": sum(linked) / sum(sizes),
        "run": first.tag == RUN,
        "li": first.tag == "li",
        "article": first.tag == "article",
        "inline": first.tag in ("span", "p"),
        "controls": first.tag != RUN and first.node.css_first(_CONTROLS) is not None,
        "classed": bool(first.classes),
        "parted": _share(one.end != other.start for one, other in pairwise(group.cards[:40])),
        "sections": are_sections(group.cards),
        "holds groups": log(1 + min(group.holds, 9)),
        "inside": group.inside is not None,
    }


def _title(card: Box, outline: Outline) -> str:
    """The card's heading, or else its first text."""
    box = card
    while box.kids and not (box.headings and box.tag[0] == "h" and len(box.tag) == 2):
        box = next((kid for kid in box.kids if kid.headings), box.kids[0])
    return outline.text_of(box, 120)


def _of_text(texts: list[str], titles: list[str]) -> dict[str, float]:
    return {
        "priced": _share(map(has_price, texts)),
        "counted": _share(map(_COUNTED.fullmatch, texts)),
        "distinct": len(set(texts)) / len(texts),
        "distinct titles": len(set(titles)) / len(titles),
        "title length": log(median(map(len, titles)) + 1),
        "numbered": _share(map(NUMBERED.match, titles)),
        "asking": _share(title.endswith("?") for title in titles),
        "labels": _share(title.endswith(":") for title in titles),
        "sentences": _share(text.count(". ") > 1 or text.endswith(".") for text in texts),
    }


def _of_place(group: Group, outline: Outline, largest: int, title: Box | None) -> dict[str, float]:
    cards, total, size = group.cards, len(outline.text) + 1, group.size
    heading = outline.text_of(group.heading, 80) if group.heading else ""
    near = group.heading is not None and cards[0].start - group.heading.end < 200
    announced = f"{heading} {outline.text_of(title, 100) if title else ''}"
    return {
        "page share": size / total,
        "short page": total < _SHORT_PAGE,
        "small share": log(size / total),
        "against largest": size / largest,
        "density": size / (cards[-1].end - cards[0].start),
        "text before": log(cards[0].start - (title.end if title and title.end <= cards[0].start else 0) + 100),
        "text after": log(total - cards[-1].end + 100),
        "before title": title is not None and cards[-1].end <= title.start,
        "under title": group.heading is not None and group.heading.tag == "h1",
        "announced": len(cards) > 3 and str(len(cards)) in _NUMBER.findall(announced),
        "ranking": bool(_RANKING.search(announced)),
        "under aside": near and bool(ASIDE_HEADING.search(heading)),
        "under apparatus": near and bool(_APPARATUS.search(heading.lower())),
    }


def _of_names(card: Box) -> dict[str, float]:
    """The topics of the tags, classes and ids of the card and its first part, and of the elements around it."""
    own = _topics_of(card.node) | (_topics_of(card.kids[0].node) if card.kids else frozenset())
    around: set[str] = set()
    node, level = card.node.parent, 0
    while node is not None and node.tag != "body":
        around |= _topics_of(node) if level < _LEVELS else {"main"} if node.tag == "main" else set()
        node, level = node.parent, level + 1
    found = [f"is {topic}" for topic in own] + [f"in {topic}" for topic in around | own]
    return _UNNAMED | {name: 1 for name in found if name in _UNNAMED}


def _topics_of(node: LexborNode) -> frozenset[str]:
    attributes = node.attributes
    return _topics(node.tag, attributes.get("class"), attributes.get("id"), attributes.get("role"))


@lru_cache(maxsize=4096)
def _topics(*names: str | None) -> frozenset[str]:
    words = map(str.lower, _WORD.findall(" ".join(filter(None, names))))
    return frozenset(filter(None, map(_TOPICS.get, words)))
