"""The dataset card: a README.md made from the data, whose header tells `datasets` where the splits are."""

import json
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from listcrawl.core.licenses import terms_of
from listcrawl.core.text.escape import for_terminal
from listcrawl.core.text.plurals import counted
from listcrawl.core.version import __version__
from listcrawl.export.huggingface.census import Census, Source
from listcrawl.export.huggingface.splits import SPLITS
from listcrawl.export.layout import CARD, CARD_MARK, Exported

FIELDS = {
    "table_id": ("string", "A hash of the page, its revision and the table's place on it"),
    "page_id": ("string", "The same for all tables of a page"),
    "url": ("string", "The page's address; null for a saved page that gives none"),
    "page_title": ("string", "The page's title"),
    "revision": ("string", "A wiki's revision number, or else a hash of the page's rows"),
    "fetched_at": ("timestamp", "When the page was fetched, in UTC; null if unknown"),
    "language": ("string", "The page's language tag; null if it states none"),
    "license": ("string", "The page's licence, as an SPDX id where it has one"),
    "section": ("list of string", "The headings over the table, from the outermost"),
    "parent": ("string", "The row above a nested list"),
    "lead_in": ("string", "The sentence that introduces the table"),
    "form": ("string", "How the page writes the rows: `list`, `definitions`, `lines` or `cards`"),
    "selector": ("string", "A CSS selector for the table's place on its page"),
    "columns": ("list of struct", "Each column's `name`, `concept`, `type`, `evidence`, `confidence` and `unit`"),
    "context_columns": ("int32", "How many leading columns come from headings, labels or parent rows"),
    "rows": ("list of list of string", "The cells as the page spells them; null where a row lacks the field"),
    "lines": ("list of string", "The whole text of each row"),
    "offsets": ("list of list of int32", "The character of its line at which each cell starts"),
    "links": ("list of list of string", "The first link in each cell, or null"),
    "positions": ("list of int32", "The numbers that a numbered list shows; else null"),
    "confidence": ("float32", "The estimated probability that the whole table is right"),
    "content_hash": ("string", "A hash of `lines`"),
    "segmenter": ("string", "The method that split the rows"),
    "extractor_version": ("string", "The release of listcrawl that made the table"),
    "extra": ("list of struct", "The collector's own fields, as `key` and `value`; else null"),
}
"""The published fields, with their types and meanings. `source` and `doc_id` may name the collector's files."""

_MOST_LISTED = 25
_LONGEST_TEXT = 120
_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M")
# The Hub refuses a header with an id that is not on its own list.
_ON_THE_HUB = re.compile(
    r"cc0-1\.0|cc-by-(?:2\.0|2\.5|3\.0|4\.0)|cc-by-(?:sa|nc-nd)-[34]\.0|cc-by-nc(?:-sa)?-[234]\.0|cc-by-nd-4\.0"
    r"|apache-2\.0|mit|gfdl|odbl|odc-by"
)


def write_card(folder: Path, title: str, choice: list[str], census: Census, exported: Exported) -> None:
    templates = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    templates.filters |= {"number": "{:,}".format, "counted": counted, "code": _code, "json": json.dumps}
    card = templates.from_string(_asset("card.md")).render(
        _licences(census),
        mark=CARD_MARK,
        title=for_terminal(title),
        version=__version__,
        fields=FIELDS,
        choice=choice,
        exported=exported,
        census=census,
        splits=[split for split in SPLITS if census.tables[split]],
        size=_SIZES[min(max(len(str(exported.tables)) - 3, 0), len(_SIZES) - 1)],
        languages=_language_codes(census),
        sources=sorted(census.sources.items(), key=lambda pair: (-pair[1].tables, pair[0] or "")),
        days=_days,
        most=_MOST_LISTED,
        accuracy=json.loads(_asset("accuracy.json")),
        **_confidence(census),
    )
    (folder / CARD).write_bytes(card.encode("utf-8", "replace"))


def _licences(census: Census) -> dict[str, Any]:
    counts = census.by["license"].most_common()
    known = [(name, tables, terms) for name, tables in counts if name and (terms := terms_of(name))]
    others = [(name, tables) for name, tables in counts if name and not terms_of(name)]
    unstated = census.by["license"][None]
    on_the_hub = [_hub_id(name) for name, _, _ in known] + ["other"] * bool(others) + ["unknown"] * bool(unstated)
    return {"known": known, "others": others, "unstated": unstated, "hub_licences": list(dict.fromkeys(on_the_hub))}


def _hub_id(spdx_id: str) -> str:
    name = re.sub(r"^(gfdl|odbl|odc-by)-.*", r"\1", spdx_id.lower())
    return name if _ON_THE_HUB.fullmatch(name) else "other"


def _language_codes(census: Census) -> list[str]:
    codes = (tag.partition("-")[0].lower() for tag, _ in census.by["language"].most_common() if tag)
    return [code for code in dict.fromkeys(codes) if re.fullmatch("[a-z]{2,3}", code)]


def _confidence(census: Census) -> dict[str, Any]:
    rated = census.confidences.total()
    mean = sum(value * tables for value, tables in census.confidences.items()) / (rated or 1)
    sure = sum(tables for value, tables in census.confidences.items() if value >= 0.8)
    return {"rated": rated, "mean_confidence": mean, "sure": sure}


def _days(source: Source) -> str:
    return " to ".join(map(str, dict.fromkeys((source.first, source.last)))) if source.first else "unknown"


def _code(text: str) -> str:
    """A page's text as a code span, in which Markdown and HTML are inert, and which cannot end a table's cell."""
    return f"`{re.sub('[`|]', ' ', for_terminal(text))[:_LONGEST_TEXT].strip() or ' '}`"


def _asset(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")
