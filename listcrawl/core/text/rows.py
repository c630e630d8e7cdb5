"""An element's text as a reader sees it, with its markup as spans."""

import re
import unicodedata
from operator import attrgetter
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
_NESTED_TAGS = LIST_TAGS | {"li"}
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
# `urljoin` is slow, and these patterns let the commonest links do without it.
_ROOT = re.compile(r"https?://[^/?#]+")
_FOLDER = re.compile(r"https?://[^/?#]+(?:/[^/?#.][^/?#]*)*/(?=[^/?#]*(?:[?#]|$))")
_PLAIN_PATH = re.compile(r"(?:\./)?(?:[\w~%-][\w~%.-]*/)*[\w~%-][\w~%.,()-]*(?:#[\w.-]+)?")
_ABSOLUTE = re.compile(r"(?!(?:javascript|vbscript|data):)[a-z][a-z0-9+.-]*:", re.IGNORECASE)

Attributes = dict[str, str | None]


def read_row(node: LexborNode, base_url: str | None = None) -> Row:
    """The element's text without the lists nested in it. Links are made absolute against `base_url`."""
    tag = node.tag or "-"
    if tag[0] == "-":
        return read_between(node, node.next)
    return Row("") if is_unseen(node, tag, node.attributes) else read_between(node.first_child, None, base_url)


def read_between(node: LexborNode | None, stop: LexborNode | None, base_url: str | None = None) -> Row:
    """The text of a node and of its later siblings up to `stop`, as one row."""
    text, spaced = "", False
    marks: list[Mark] = []
    stop_id = stop.mem_id if stop is not None else None
    # A stack in place of recursion, as pages nest thousands deep: each open element, its tag, start and link.
    opened: list[tuple[LexborNode, str, int, str | None]] = []
    while True:
        if node is None:
            if not opened:
                break
            node, tag, start, href = opened.pop()
            if start < len(text) and tag in _MARK_KINDS:
                target = None if href is None else absolute_url(href, base_url)
                marks.append(Mark(_MARK_KINDS[tag], start + (text[start] == " "), len(text), target))
            if tag in BLOCK_TAGS:
                spaced = _add_break(marks, len(text))
        elif stop_id and node.mem_id == stop_id:
            break
        elif (tag := node.tag or "-") == "-text":
            piece = node.text_content or ""
            words = " ".join(piece.split())
            if not (words.isascii() and words.isprintable()):
                piece = unicodedata.normalize("NFC", _INVISIBLE.sub("", piece))
                words = " ".join(piece.split())
            if words:
                text += f" {words}" if text and (spaced or piece[0].isspace()) else words
            if piece:
                spaced = piece[-1].isspace()
        elif tag[0] != "-" and not is_unseen(node, tag, attributes := node.attributes):
            if tag in BLOCK_TAGS:
                spaced = _add_break(marks, len(text))
            elif tag == "img":
                marks.append(Mark("image", len(text), len(text)))
            if tag not in _NESTED_TAGS and (child := node.first_child) is not None:
                is_anchor = tag == "a" and "href" not in attributes
                opened.append((node, "" if is_anchor else tag, len(text), attributes.get("href")))
                node = child
                continue
        node = node.next
    return _finish(text, marks) if marks or not text.isascii() else Row(text)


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
    href = href.strip() if href.isprintable() else _INVISIBLE.sub("", href.strip())
    if href.startswith(("http://", "https://")):
        return href
    if base_url and href[:1] == "/" and href[:2] != "//" and "/." not in href and (root := _ROOT.match(base_url)):
        return root[0] + href
    if base_url and _PLAIN_PATH.fullmatch(href) and (folder := _FOLDER.match(base_url)):
        return folder[0] + href.removeprefix("./")
    try:
        url = urljoin(base_url or "", href)
    except ValueError:
        return None
    return url if _ABSOLUTE.match(url) else None


def _is_footnote_mark(sup: LexborNode) -> bool:
    return bool(_FOOTNOTE_MARK.fullmatch(sup.text().strip())) and sup.css_first('a[href^="#"]') is not None


def _add_break(marks: list[Mark], at: int) -> bool:
    if at and not (marks and marks[-1].start == at and marks[-1].kind == "break"):
        marks.append(Mark("break", at, at))
    return True


def _finish(text: str, marks: list[Mark]) -> Row:
    if len(marks) > 1:
        marks = sorted(dict.fromkeys(marks), key=attrgetter("start"))
    marks = [mark for mark in marks if mark.kind != "break" or mark.start < len(text)]
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return Row(text, tuple(marks))

    # An accent stood in another element than its letter, and composing the two moves every later offset.
    def moved(offset: int) -> int:
        return len(unicodedata.normalize("NFC", text[:offset]))

    composed = unicodedata.normalize("NFC", text)
    return Row(composed, tuple(mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in marks))
