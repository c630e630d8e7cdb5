"""Which of a stretch of lines are rows: those that run on in one manner, such as `Name – role`."""

import re
from collections.abc import Iterator, Sequence

from listcrawl.core.find.surroundings import is_bold
from listcrawl.core.model import Row
from listcrawl.core.text.pieces import row_from

# The letters are what symbol fonts draw as bullets.
_BULLET = re.compile(r"(?:[•·▪▫◦●○■□◆♦►▶➢➤→✓✔✅‣⁃∙»]\ufe0f?|[-–—*+>](?=[^\d$€£.*+>-])|[lnoqvw§ØÞü¨ð](?= [^a-z]))\s*")
# Each holds for prose less often than the next.
_TRAITS = {
    "numbered": re.compile(r"[\[(]?[A-Z#]?\d[\d./:–-]*\w{0,2}[\]).:,]? .*\w"),
    "dashed": re.compile(r".{1,80}?(?:\S [-–—|/•·]+ \S|\w[—]\w|\.{3,} ?\d)"),
    "keyed": re.compile(r"[^:]{1,45}(?:: |：)\S"),
    "bracketed": re.compile(r"[^(\[].{0,120} [(\[][^()]+[)\]]\W?$"),
    "commas": re.compile(r"[^a-z][^,]{1,50}, \S.{0,80}(?<![.,;!?])$"),
}
_BARE = re.compile(r"(?![a-z])(?:\S+ ){0,5}\S*[^\W_][)\"”]?")
_TIME = re.compile(r"(?:\w+ )?(?:1\d|20)\d\d(?:s|[-–/]\d+)?|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day")
_WEAK = frozenset({"commas", "bare"})
_LONGEST_PLAIN_LINE = 90


def like_runs(rows: Sequence[Row]) -> Iterator[range]:
    """The runs of like rows. A run may pass over one odd row, but not over a label or prose."""
    traits = list(map(_traits, rows))
    start = 0
    while start < len(rows):
        end = max((_reach(trait, start, traits, rows) for trait in traits[start]), default=start)
        if end > start:
            yield range(start, end)
        start = max(end, start + 1)


def has_fields(row: Row) -> bool:
    return bool(_traits(row) - _WEAK)


def may_be_a_row(text: str) -> bool:
    """Whether a paragraph's raw text is short, or opens as a row does."""
    if len(text) <= _LONGEST_PLAIN_LINE or _BULLET.match(text):
        return bool(text)
    return text[-1] not in ".!?]:" or any(_TRAITS[name].match(text) for name in ("numbered", "dashed", "keyed"))


def is_record_line(row: Row) -> bool:
    """Whether the row has fields of its own, and is not one field with its label."""
    return not _traits(row).isdisjoint({"dashed", "bracketed", "commas"})


def open_with_values(rows: Sequence[Row]) -> bool:
    """Whether markup or a colon sets off how each row opens, and that differs, as a label such as `Price:` does not."""
    openings = set()
    for row in rows:
        ends = [mark.end for mark in row.marks[:3] if mark.start == 0 < mark.end < len(row.text) - 1]
        if not (end := ends[0] if ends else row.text.find(": ", 0, 45) + 1):
            return False
        openings.add(row.text[:end])
    return 2 * len(openings) > len(rows)


def without_bullets(rows: list[Row]) -> list[Row]:
    """The rows without the bullets that most of them open with."""
    bullets = [_BULLET.match(row.text) for row in rows]
    if 2 * sum(map(bool, bullets)) <= len(rows):
        return rows
    return [row_from(row, bullet.end()) if bullet else row for row, bullet in zip(rows, bullets, strict=True)]


def _traits(row: Row) -> frozenset[str]:
    text = row.text
    bullet = _BULLET.match(text)
    if _is_label(row_from(row, bullet.end()) if bullet else row):
        return frozenset()
    found = {name for name, pattern in _TRAITS.items() if pattern.match(text)}
    found.update(m.kind for m in row.marks[:3] if m.start == 0 < m.end < len(text) - 1 and m.kind in ("bold", "link"))
    if _is_prose(text):
        found &= {"numbered", "dashed", "keyed", "bold"}
    if bullet:
        found.add("bullet")
    return frozenset(found or (["bare"] if _BARE.fullmatch(text) else []))


def _reach(trait: str, start: int, traits: list[frozenset[str]], rows: Sequence[Row]) -> int:
    end = start + 1
    while end < len(rows):
        if trait in traits[end]:
            end += 1
        elif trait == "bare" or not traits[end] or _is_prose(rows[end].text):
            break
        elif end + 1 < len(rows) and trait in traits[end + 1]:
            end += 2
        else:
            return end + bool(traits[end] & traits[end - 1] and end + 1 == len(rows))
    return end


def _is_label(row: Row) -> bool:
    text = row.text
    if not text or text[-1] in ":：" or _TIME.fullmatch(text):
        return True
    return bool(row.marks) and is_bold(row) and not any(_TRAITS[name].match(text) for name in ("numbered", "dashed"))


def _is_prose(text: str) -> bool:
    return len(text) > _LONGEST_PLAIN_LINE and text[-1] in ".!?"
