"""Reads `written/*.txt`: lists that a model wrote for training, in kinds and languages that the corpus lacks.

    # record ¦ LANGUAGE ¦ page title ¦ heading ¦ concept: name, name ¦ concept: name, name
    ⟦1 1994⟧ – ⟦2 <i>Title</i>⟧

A list of another kind (`plain`, `citation`, `menu`) has no columns and no cells. Run this module to check the files.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

from listcrawl.core.model import KINDS, CandidateList, Cells, Mark, Row, Span
from listcrawl.core.text.rows import read_row
from listcrawl.core.vocabulary.names import CONCEPTS

WRITTEN = Path(__file__).parent / "written"
_CELL_SIGN = re.compile(r"⟦(\d) ?|⟧")


class WrittenList(NamedTuple):
    kind: str
    language: str
    title: str
    columns: list[dict[str, Any]]
    candidate: CandidateList
    cells: Cells


def read_written(path: Path) -> Iterator[WrittenList]:
    for block in re.split(r"^# (?=\w+ ¦)", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
        try:
            yield _written_list(*filter(None, block.splitlines()))
        except (ValueError, IndexError, KeyError) as error:
            raise SystemExit(f"{path.name}, at {block.splitlines()[0][:90]!r}: {error!r}") from None


def _written_list(head: str, *lines: str) -> WrittenList:
    kind, language, title, heading, *headers = (part.strip() for part in head.split("¦"))
    columns = [
        {"concept": concept.strip(), "names": [name.strip() for name in names.split(",")]}
        for concept, names in (header.split(":", 1) for header in headers)
    ]
    rows, cells = zip(*(_row(line, len(columns)) for line in lines), strict=True)
    if kind not in KINDS or any(column["concept"] not in CONCEPTS for column in columns):
        raise ValueError("unknown kind or concept")
    if (kind == "record") != (len(columns) > 1) or not all(map(any, zip(*cells, strict=True))):
        raise ValueError("a record list, and no other, has two or more columns, and none of them is empty")
    candidate = CandidateList(0, rows, (heading,) if heading else (), ancestry=("<ul>", "<div>"))
    return WrittenList(kind, language, title, columns, candidate, cells if columns else ())


def _row(line: str, width: int) -> tuple[Row, tuple[Span | None, ...]]:
    marked = read_row(LexborHTMLParser("<li>" + line.replace("<a>", "<a href>")).css("li")[0])
    signs = list(_CELL_SIGN.finditer(marked.text))

    def moved(offset: int) -> int:
        return offset - sum(min(sign.end(), offset) - sign.start() for sign in signs if sign.start() < offset)

    spans: list[Span | None] = [None] * width
    for opening, closing in zip(signs[::2], signs[1::2], strict=True):
        if not opening[1] or closing[1] or any(spans[int(opening[1]) - 1 :]) or opening.end() == closing.start():
            raise ValueError(f"cells are nested, empty or out of order in {line!r}")
        spans[int(opening[1]) - 1] = (moved(opening.start()), moved(closing.start()))
    if width and not any(spans):
        raise ValueError(f"no cell in {line!r}")
    marks = tuple(Mark(mark.kind, moved(mark.start), moved(mark.end)) for mark in marked.marks)
    return Row(_CELL_SIGN.sub("", marked.text), marks), tuple(spans)


if __name__ == "__main__":
    for file in sorted(WRITTEN.glob("*.txt")):
        print(file.name, len(list(read_written(file))))
