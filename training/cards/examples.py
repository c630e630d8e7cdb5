"""The groups that the judge learns from: each with its signals, and how much a reader wants it.

`groups.jsonl` is model-labelled. It names a group by a hash of its page's URL and by the number of one of its cards
among the elements of the body. `flawed` marks a table with a value in a wrong column, or with rows that are no records.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from listcrawl.core.find import parse_html
from listcrawl.core.find.cards.boxes import RUN, Outline
from listcrawl.core.find.cards.content import outskirts
from listcrawl.core.find.cards.judge import table_signals
from listcrawl.core.find.cards.search import Group, find_groups
from listcrawl.core.find.cards.signals import is_slight, signals
from listcrawl.core.find.cards.table import CardTable, read_table
from listcrawl.core.find.layout import Layout
from listcrawl.core.hashing import digest
from listcrawl.core.model import Page
from listcrawl.sources import read_pages
from training.cards.invented import invented_pages
from training.paths import SHARED

LABELS = Path(__file__).parent / "groups.jsonl"
UNREAD_FOLD = 4


class Example(NamedTuple):
    """`label` is `wanted`, `optional` or `junk`. Invented pages have no `fold`. A slight group is never kept."""

    signals: dict[str, float]
    table: list[float]
    label: str
    is_right: bool
    fold: int | None
    is_slight: bool = False


def load_examples() -> list[Example]:
    return [*_labelled(), *_from_whole_pages(), *_invented()]


def _groups(tree: LexborHTMLParser) -> Iterator[tuple[Group, dict[str, float], Outline]]:
    outline = Outline([tree.body] if tree.body else [], outskirts(Layout(tree)))
    if groups := find_groups(outline):
        yield from ((group, found, outline) for group, found in zip(groups, signals(groups, outline), strict=True))


def _labelled() -> Iterator[Example]:
    labels: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for label in map(json.loads, LABELS.read_text().splitlines()):
        labels[label["page"]].append(label)
    for page in read_pages([SHARED / "unlabelled/web.warc.gz"]):
        key = digest(page.url or "")[:12]
        if not (known := labels.pop(key, None)):
            continue
        tree = parse_html(page)
        elements = tree.css("body *")
        for group, found, outline in _groups(tree):
            if label := next((label for label in known if _is_group(label, group, elements[label["at"]].mem_id)), None):
                table = table_signals(0, read_table(group.cards, outline, None))
                fold = int(key, 16) % UNREAD_FOLD
                yield Example(found, table, label["label"], not label.get("flawed"), fold, is_slight(group, outline))


def _is_group(label: dict[str, Any], group: Group, element: int) -> bool:
    """The finder may have changed since the labelling, so the count of cards need only be near."""
    is_alike = (group.cards[0].tag == RUN) == label["run"] and 0.5 <= len(group.cards) / label["cards"] <= 2.5
    return is_alike and any(card.node.mem_id == element for card in group.cards)


def _from_whole_pages() -> Iterator[Example]:
    files = (SHARED / f"whole/{name}.jsonl" for name in ("web-modern", "web-1997"))
    for page in (json.loads(line) for file in files for line in file.read_bytes().splitlines()):
        if page["fold"] != UNREAD_FOLD:
            body = gzip.decompress((SHARED / "whole/pages" / page["page"]).read_bytes())
            for group, found, outline in _groups(parse_html(Page(body, page["page"]))):
                table = read_table(group.cards, outline, None)
                verdict = _verdict(table, page["tables"])
                yield Example(found, table_signals(0, table), *verdict, page["fold"], is_slight(group, outline))


def _verdict(table: CardTable, wanted: list[dict[str, Any]]) -> tuple[str, bool]:
    """The label of the table that has most of these rows, and whether it has just these rows."""
    lines = [_letters(row.text) for row in table.rows if row.text]
    for other in sorted(wanted, key=lambda other: other["optional"]) if len(table.hints) > 1 else ():
        keys = [key for row in other["rows"] if len(key := _letters(row["text"])) > 3]
        shared = min(
            sum(any(key in line for key in keys) for line in lines),
            sum(any(key in line for line in lines) for key in keys),
        )
        if 2 * shared >= len(lines) and 2 * shared >= len(keys) * (not other["optional"]):
            return "optional" if other["optional"] else "wanted", 2 * shared >= 0.9 * (len(lines) + len(keys))
        if 2 * shared >= len(lines):
            return "optional", False
    return "junk", False


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _invented() -> Iterator[Example]:
    for html, label in invented_pages(600):
        for _, found, _ in _groups(LexborHTMLParser(html)):
            yield Example(found, [], label, True, None)
