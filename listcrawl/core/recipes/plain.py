"""The cuts that need no network: of an example itself, and of values between the example's fixed words and bullets."""

import re
from itertools import pairwise

from listcrawl.core.examples.following import Cut
from listcrawl.core.model import Span
from listcrawl.core.recipe import Part
from listcrawl.core.recipes.blocks import OWN, context_text, is_context

_BULLET = re.compile(r" [·•|∙⋅] ")


def plain_cut(model: Part, part: Part) -> Cut | None:
    """The part cut as the example's part is. A row's own text is always left to the scorer, which also judges it."""
    example, text = model.row.text, part.row.text
    if text == example:
        return Cut(model.cells)
    if part.place == OWN:
        return None
    spans = [span for span in model.cells if span]
    if is_context(part) and spans[0][0] == 0 and spans[0][1] >= len(context_text(model)):
        return Cut(tuple(cell and (0, len(context_text(part))) for cell in model.cells))
    if spans == [(0, len(example))]:
        return Cut(tuple(cell and (0, len(text)) for cell in model.cells))
    theirs, ours = _stretches(example), _stretches(text)
    if len(theirs) != len(ours):
        return None
    found = {
        span: _between(example[start : span[0]], example[span[1] : end], text, stretch)
        for (start, end), stretch in zip(theirs, ours, strict=True)
        if len(inside := [span for span in spans if start <= span[0] and span[1] <= end]) == 1
        for span in inside
    }
    return Cut(tuple(cell and found[cell] for cell in model.cells)) if all(map(found.get, spans)) else None


def _stretches(text: str) -> list[Span]:
    edges = [0, *(edge for bullet in _BULLET.finditer(text) for edge in bullet.span()), len(text)]
    return list(pairwise(edges))[::2]


def _between(before: str, after: str, text: str, stretch: Span) -> Span | None:
    """The stretch without the fixed words at its ends. A closing full stop may be missing."""
    has_end = text.endswith(after, *stretch)
    start, end = stretch[0] + len(before), stretch[1] - len(after) * has_end
    return (start, end) if text.startswith(before, *stretch) and (has_end or after == ".") and start < end else None
