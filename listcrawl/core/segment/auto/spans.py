"""Turns a run of tokens into a cell's span: which of the signs around it are its own."""

import re
from collections.abc import Iterable

from listcrawl.core.model import Span

DASHES = "-–—−"
_ROUND_OR_SQUARE = re.compile(r"[()\[\]（）]")
BRACKETS = dict(zip("([{<（［【〔〈", ")]}>）］】〕〉", strict=True))
QUOTES = {
    '"': '"',
    "'": "'",
    "“": '”"',
    "”": "”",
    "„": "“”",
    "‘": "’'",
    "`": "'",
    "«": "»",
    "»": "«",
    "‹": "›",
    "《": "》",
    "「": "」",
    "『": "』",
}
_CLOSERS = {**BRACKETS, **QUOTES}
_ANY_PAIRED = re.compile(f"[{re.escape(''.join(_CLOSERS) + ''.join(_CLOSERS.values()))}]")
_PREFIX = re.compile(r"(?:[$€£¥₹₽₩§#№¿¡±≈°©] ?|(?<!\S)@(?=[a-z])|(?<![^\s(\[\"“«])[-~+−./\\≤≥…&%]+)$")
_SUFFIX = re.compile(
    r"(?:[%‰°′″™®©+#…/×](?!\w)|[\"”]? ?[!?！？؟](?!\w)|\.{3,4}| ?[%€£₽°](?! ?\w)|[%²³]|\.?°|\$(?!\w)|\(\)|\\%)+"
)
_OPEN_RANGE = re.compile(r" ?[–—-](?= ?[)）\]:,;]|$)|[–-](?= [^\d\s])")
_ABBREVIATION = re.compile(r"(?:\b(?:Jr|Sr|Inc|Ltd|Ltda|Co|Corp|Bros|St|etc|al|[A-Z])|\w\.\w{1,2})$")


def cell_span(text: str, tokens: list[Span], first: int, after: int, taken: int = 0) -> Span:
    """The span of a run of tokens, widened over the signs that belong to it: `$`, `%`, `!`, its own brackets.

    It starts no earlier than `taken`, where the cell before it ends.
    """
    while after - first > 1 and text[tokens[first][0]] in DASHES:
        first += 1
    # A dash after a number may end an open range.
    while after - first > 1 and text[tokens[after - 1][0]] in DASHES and not text[tokens[after - 2][0]].isdigit():
        after -= 1
    start, end = tokens[first][0], tokens[after - 1][1]
    low, high = max(taken, tokens[first - 1][1] if first else 0), tokens[after][0] if after < len(tokens) else len(text)
    if start > low and (prefix := _PREFIX.search(text, max(low, start - 4), start)):
        start = prefix.start() if "-" not in prefix[0] or text[start].isdigit() else start
    if end < high:
        end = _end_with_signs(text, start, end, high)
    if _ANY_PAIRED.search(text, start, end):
        start, end = balanced(text, (start, end), (low, high))
    return start, end


def any_stray_bracket(text: str, spans: Iterable[Span | None]) -> bool:
    return bool(_ROUND_OR_SQUARE.search(text)) and any(has_stray_bracket(text, span) for span in spans if span)


def has_stray_bracket(text: str, span: Span) -> bool:
    """Whether the span holds one half of a pair of brackets."""
    if not _ROUND_OR_SQUARE.search(text, *span):
        return False
    depth = 0
    for sign in _ROUND_OR_SQUARE.findall(text, *span):
        depth += 1 if sign in BRACKETS else -1
        if depth < 0:
            break
    signs = _ROUND_OR_SQUARE.findall(text)
    return depth != 0 and 2 * sum(sign in BRACKETS for sign in signs) == len(signs)


def _end_with_signs(text: str, start: int, end: int, high: int) -> int:
    sign = _SUFFIX.match(text, end) or (text[end - 1].isdigit() and _OPEN_RANGE.match(text, end))
    if sign:
        return start + len(text[start : min(sign.end(), high)].rstrip())
    return end + (text[end] == "." and bool(_ABBREVIATION.search(text, max(start, end - 5), end)))


def balanced(text: str, span: Span, limits: Span) -> Span:
    """Take in the brackets and quotes just outside the span whose partners are inside it."""
    (start, end), (low, high) = span, limits
    unclosed: list[str] = []
    for match in _ANY_PAIRED.finditer(text, start, end):
        sign, at = match[0], match.start()
        starts_word = at == start or not text[at - 1].isalnum()
        if sign in "'’" and not starts_word and text[at + 1 : at + 2].isalnum():
            continue
        if unclosed and sign in _CLOSERS[unclosed[-1]]:
            unclosed.pop()
        elif partner := [
            k for k in range(low, start) if sign in _CLOSERS.get(text[k], "") and " " not in text[k:start]
        ]:
            start = partner[-1]
        elif sign in _CLOSERS and (starts_word or sign not in "\"'”»"):
            unclosed.append(sign)
    for opener in reversed(unclosed):
        end = next((k + 1 for k in range(end, high) if text[k] in _CLOSERS[opener]), end)
    return start, end
