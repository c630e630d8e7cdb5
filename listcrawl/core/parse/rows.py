"""An element's text as a reader sees it, with its markup as spans."""

import re
import unicodedata
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode

from listcrawl.core.model import Mark, MarkKind, Row

LIST_TAGS = frozenset({"ul", "ol", "dir", "menu"})
HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCK_TAGS = (
    LIST_TAGS
    | HEADING_TAGS
    | {"address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "details", "div", "dl", "dt"}
    | {"fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav", "option"}
    | {"p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr"}
)
_UNSEEN_TAGS = frozenset(
    {"script", "style", "noscript", "template", "svg", "iframe", "noembed", "noframes", "title", "annotation", "rp"}
    | {"audio", "video", "select", "datalist"}
)
_UNSEEN_CLASSES = frozenset(
    {"reference", "mw-ref", "mw-cite-backlink", "mw-editsection", "editsection", "noprint", "sortkey", "mw-empty-elt"}
    | {"sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "footnote-ref", "footnote-backref"}
)
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_MARK_KINDS: dict[str, MarkKind] = {
    "a": "link",
    **dict.fromkeys(("i", "em", "cite", "var", "dfn"), "italic"),
    **dict.fromkeys(("b", "strong", "dt", *HEADING_TAGS), "bold"),
    **dict.fromkeys(("small", "sup", "sub"), "small"),
    **dict.fromkeys(("code", "tt", "kbd", "samp"), "code"),
    **dict.fromkeys(("span", "font", "time", "abbr", "u", "q", "label", "bdi"), "span"),
}
# Joiners (U+200C and U+200D) stay: they spell words in Persian and in Indic scripts.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
_FOOTNOTE_MARK = re.compile(r"\[\w{1,3}\]|\d{1,3}|[*†‡]")

Attributes = dict[str, str | None]


def read_row(node: LexborNode, base_url: str | None = None) -> Row:
    """The element's text without the lists nested in it. Links are made absolute against `base_url`."""
    return read_nodes([node], base_url)


def read_nodes(nodes: list[LexborNode], base_url: str | None = None) -> Row:
    """The text of neighbouring nodes, as one row."""
    text, marks = "", []
    spaced = False
    # A stack in place of recursion, as pages nest thousands deep. A tuple stands for an element's end.
    stack: list[LexborNode | tuple[MarkKind, int, str | None]] = [*reversed(nodes)]
    while stack:
        node = stack.pop()
        if isinstance(node, tuple):
            kind, start, href = node
            if kind == "break":
                spaced = True
                marks.append(Mark(kind, len(text), len(text)))
            elif start < len(text):
                target = None if href is None else absolute_url(href, base_url)
                marks.append(Mark(kind, start + (text[start] == " "), len(text), target))
        elif (tag := node.tag) == "-text":
            piece = _visible(node.text_content or "")
            if words := " ".join(piece.split()):
                text += f" {words}" if text and (spaced or piece[0].isspace()) else words
                spaced = piece[-1].isspace()
            elif piece:
                spaced = True
        elif tag and tag[0] != "-" and not is_unseen(node, tag, attributes := node.attributes):
            if tag in BLOCK_TAGS:
                stack.append(("break", 0, None))
                spaced = True
                marks.append(Mark("break", len(text), len(text)))
                if (tag in LIST_TAGS or tag == "li") and node is not nodes[0]:
                    continue
            if tag == "img":
                marks.append(Mark("image", len(text), len(text)))
            elif tag in _MARK_KINDS and (tag != "a" or "href" in attributes):
                stack.append((_MARK_KINDS[tag], len(text), attributes.get("href")))
            stack.extend(reversed(list(node.iter(include_text=True))))
    return _finish(text, marks)


def is_unseen(node: LexborNode, tag: str, attributes: Attributes) -> bool:
    """Whether the element is hidden, or is apparatus such as a footnote mark or an edit link."""
    if tag in _UNSEEN_TAGS:
        return True
    if tag == "sup" and _is_footnote_mark(node):
        return True
    if not attributes:
        return False
    classes, style = attributes.get("class"), attributes.get("style")
    if classes and not _UNSEEN_CLASSES.isdisjoint(classes.split()):
        return True
    return "hidden" in attributes or bool(style and _UNSEEN_STYLE.search(style))


def absolute_url(href: str, base_url: str | None) -> str | None:
    """The link's absolute target; None for a script, or where a relative link has nothing to resolve against."""
    href = _INVISIBLE.sub("", href.strip())
    if href.startswith(("http://", "https://")):
        return href
    if base_url and href[:1] == "/" and href[:2] != "//" and "/." not in href and (root := _ROOT.match(base_url)):
        return root[0] + href
    try:
        url = urljoin(base_url or "", href)
    except ValueError:
        return None
    return url if _ABSOLUTE.match(url) else None


_ROOT = re.compile(r"https?://[^/?#]+")
_ABSOLUTE = re.compile(r"(?!(?:javascript|vbscript|data):)[a-z][a-z0-9+.-]*:", re.IGNORECASE)


def _is_footnote_mark(sup: LexborNode) -> bool:
    return bool(_FOOTNOTE_MARK.fullmatch(sup.text().strip())) and sup.css_first('a[href^="#"]') is not None


def _visible(piece: str) -> str:
    if not piece.isprintable():
        piece = _INVISIBLE.sub("", piece)
    return piece if piece.isascii() else unicodedata.normalize("NFC", piece)


def _finish(text: str, marks: list[Mark]) -> Row:
    marks = [mark for mark in marks if mark.kind != "break" or 0 < mark.start < len(text)]
    if len(marks) > 1:
        marks = sorted(dict.fromkeys(marks), key=lambda mark: mark.start)
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return Row(text, tuple(marks))

    # An accent stood in another element than its letter, and composing the two moves every later offset.
    def moved(offset: int) -> int:
        return len(unicodedata.normalize("NFC", text[:offset]))

    composed = unicodedata.normalize("NFC", text)
    return Row(composed, tuple(mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in marks))
