"""Which of a stretch of lines are rows: those that run on in one manner, such as `Name – role`."""

import re
from collections.abc import Iterator, Sequence

from listcrawl.core.find.surroundings import is_bold
from listcrawl.core.model import Row
from listcrawl.core.text.pieces import row_from

# The letters are what symbol fonts draw as bullets.
_BULLET = re.compile(r"(?:[•·▪▫◦●○■□◆♦►▶➢➤→✓✔✅‣⁃∙»]\ufe0f?|[-–—*+>](?=[^\d$€£.*+>-])|[lnoqvw§ØÞü¨ð](?= [^a-z]))\s*")
_NUMBERED = re.compile(r"[\[(]?[A-Z#]?\d[\d./:–-]*\w{0,2}[\]).:,]? .*\w")
_DASH = re.compile(r"[-–—|/•·.](?:(?<=[^.]) |(?<=—)|\.\.)")
_DASHED = re.compile(r".{1,80}?(?:\S [-–—|/•·]+ \S|\w[—]\w|\.{3,} ?\d)")
_KEYED = re.compile(r"[^:]{1,45}(?:: |：)\S")
_BRACKETED = re.compile(r"[^(\[].{0,120} [(\[][^()]+[)\]]\W?$")
_COMMAS = re.compile(r"[^a-z][^,]{1,50}, \S.{0,80}(?<![.,;!?])$")
_BARE = re.compile(r"(?![a-z])(?:\S+ ){0,5}\S*[^\W_][)\"”]?")
_TIME = re.compile(r"(?:\w+ )?(?:1\d|20)\d\d(?:s|[-–/]\d+)?|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day")
_WEAK = frozenset({"commas", "bare"})
_LONGEST_PLAIN_LINE = 90


def like_runs(rows: Sequence[Row]) -> Iterator[range]:
    """The runs of like rows. A run may pass over one odd row, but not over a label or prose."""
    traits = list(map(_traits, rows))
    start = 0
    while start < len(rows):
        end = start
        for trait in traits[start]:
            end = max(end, _reach(trait, start, traits, rows))
        if end > start:
            yield range(start, end)
        start = max(end, start + 1)


def has_fields(row: Row) -> bool:
    return bool(_traits(row) - _WEAK)


def may_be_a_row(text: str) -> bool:
    """Whether a paragraph's raw text is short, or opens as a row does."""
    if len(text) <= _LONGEST_PLAIN_LINE or _BULLET.match(text):
        return bool(text)
    return text[-1] not in ".!?]:" or bool(_NUMBERED.match(text) or _is_dashed(text) or _KEYED.match(text))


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


def _traits(row: Row) -> set[str]:
    text = row.text
    bullet = _BULLET.match(text)
    if _is_label(row_from(row, bullet.end()) if bullet else row):
        return set()
    found = {"bullet"} if bullet else set()
    if _NUMBERED.match(text):
        found.add("numbered")
    if _is_dashed(text):
        found.add("dashed")
    if _KEYED.match(text):
        found.add("keyed")
    # Prose often opens with a link, and has commas or ends in a bracket.
    is_prose = _is_prose(text)
    for kind, start, end, _ in row.marks[:3]:
        if start == 0 < end < len(text) - 1 and (kind == "bold" or (kind == "link" and not is_prose)):
            found.add(kind)
    if not is_prose and (")" in text[-2:] or "]" in text[-2:]) and _BRACKETED.match(text):
        found.add("bracketed")
    if not is_prose and ", " in text and _COMMAS.match(text):
        found.add("commas")
    return found or ({"bare"} if _BARE.fullmatch(text) else found)


def _is_dashed(text: str) -> bool:
    """The first pattern is many times quicker, and turns away most lines."""
    return bool(_DASH.search(text) and _DASHED.match(text))


def _reach(trait: str, start: int, traits: list[set[str]], rows: Sequence[Row]) -> int:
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
    return bool(row.marks) and is_bold(row) and not (_NUMBERED.match(text) or _is_dashed(text))


def _is_prose(text: str) -> bool:
    return len(text) > _LONGEST_PLAIN_LINE and text[-1] in ".!?"
