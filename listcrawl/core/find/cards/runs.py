"""Records with no element of their own: a heading, and the siblings up to the next one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from listcrawl.core.find.cards.boxes import BREAK, TEXT, Box, Outline, run_of
from listcrawl.core.text.rows import BLOCK_TAGS, HEADING_TAGS, LIST_TAGS

NUMBERED = re.compile(r"(?:\w{1,9} )?(?:#|No\. ?)?(\d{1,3})(?: ?[.:)–—-]|(?<=#\d)|(?<=#\d\d)) ?(?!\d)\S")
_TABLE_TAGS = frozenset({"table", "tbody", "tr"})
_FEWEST = 3
_LONGEST_TITLE = 200
_BOLD_LINE = "h7"


def find_runs(holder: Box, outline: Outline) -> Iterator[list[Box]]:
    """Each series of runs among the holder's children."""
    if len(holder.kids) < 2 * _FEWEST or holder.tag in LIST_TAGS or holder.tag in _TABLE_TAGS:
        return
    levels = [_level(kid) if kid.headings or kid.tag == "p" else None for kid in holder.kids]
    found = False
    for level in dict.fromkeys(levels):
        if level and levels.count(level) >= _FEWEST:
            for series in _headed(holder.kids, levels, level, outline):
                found = True
                yield series
    if not found and (series := _periodic(holder.kids)):
        yield series


def counts_on(run: Box, later: Box, outline: Outline) -> bool:
    """Whether two runs have titles of one kind whose numbers follow each other."""
    one, other = (NUMBERED.match(outline.text_of(box, 24)) for box in (run, later))
    return bool(one and other and run.kids[0].tag == later.kids[0].tag and abs(int(one[1]) - int(other[1])) == 1)


def _level(box: Box) -> str | None:
    """The level of the heading that is all of the box. A paragraph in bold ranks below them all."""
    if box.size > _LONGEST_TITLE:
        return None
    while box.tag not in HEADING_TAGS:
        if len(box.kids) != 1:
            return None
        box = box.kids[0]
        if box.tag in ("b", "strong") and not box.headings:
            return _BOLD_LINE
    return box.tag


def _headed(kids: Sequence[Box], levels: list[str | None], level: str, outline: Outline) -> Iterator[list[Box]]:
    """A higher heading ends a series, unless the numbers of the titles go on past it."""
    series: dict[int, list[list[Box]]] = defaultdict(list)
    part, run = 0, None
    for kid, other in zip(kids, levels, strict=True):
        if other == level:
            series[part].append(run := [kid])
        elif other and other < level:
            part, run = part + 1, None
        elif run is not None:
            run.append(kid)
    numbered = [
        (int(number[1]), run)
        for runs in series.values()
        for run in runs
        if (number := NUMBERED.match(outline.text_of(run[0], 24)))
    ]
    counted = list(_counting(numbered))
    taken = {run[0] for runs in counted for run in runs}
    for runs in (*counted, *(runs for runs in series.values() if not any(run[0] in taken for run in runs))):
        runs = _trimmed(runs)
        if 0.7 * len(runs) <= sum(len(run) > 1 for run in runs) >= _FEWEST:
            yield [run_of(run) for run in runs]


def _counting(numbered: list[tuple[int, list[Box]]]) -> Iterator[list[list[Box]]]:
    """The stretches in which the numbers count up or down."""
    cuts = [k for k, (one, other) in enumerate(pairwise(numbered), 1) if other[0] - one[0] not in (-1, 1, 2)]
    for start, end in pairwise([0, *cuts, len(numbered)]):
        if end - start >= _FEWEST:
            yield [run for _, run in numbered[start:end]]


def _trimmed(runs: list[list[Box]]) -> list[list[Box]]:
    """Nothing ends the last run, so it is cut where it stops being like the others."""
    *others, last = runs
    names = {box.name for run in others for box in run}
    longest = max((len(run) for run in others), default=len(last))
    end = next((k for k, box in enumerate(last) if k > 1 and box.name not in names), len(last))
    return [*others, last[: min(end, longest)]]


def _periodic(kids: Sequence[Box]) -> list[Box]:
    """Runs that open with an element of one class, such as `div.title`, and go on with others that repeat too."""
    counts = Counter([kid.name for kid in kids if kid.tag not in (TEXT, BREAK)])
    leader = next((kid for kid in kids if counts[kid.name] >= _FEWEST), None)
    if (
        leader is None
        or not leader.classes
        or leader.fields > 3
        or (leader.tag not in BLOCK_TAGS and leader.tag != "a")
    ):
        return []
    runs: list[list[Box]] = []
    for kid in kids:
        if kid.name == leader.name:
            runs.append([kid])
        elif runs:
            runs[-1].append(kid)
    runs = _trimmed(runs)
    seconds = Counter(run[1].name for run in runs if 1 < len(run) <= 8)
    return [run_of(run) for run in runs] if max(seconds.values(), default=0) >= 0.8 * len(runs) else []
