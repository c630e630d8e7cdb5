"""An element's text as a reader sees it, with its markup as spans."""

import re
import unicodedata
from functools import lru_cache
from operator import itemgetter
from urllib.parse import urljoin

from selectolax.lexbor import LexborNode

from listcrawl.core.model import Mark, MarkKind, Row
from listcrawl.core.text.formulas import tex_of
from listcrawl.core.text.images import image_value, with_images
from listcrawl.core.text.raised import shifted
from listcrawl.core.text.roles import TAG_SIGNS, Attributes, Role, role_of
from listcrawl.core.text.touching import are_two_values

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
_MARK_KINDS: dict[str, MarkKind] = {
    "a": "link",
    **dict.fromkeys(("i", "em", "cite", "var", "dfn"), "italic"),
    **dict.fromkeys(("b", "strong", "dt", *HEADING_TAGS), "bold"),
    **dict.fromkeys(("small", "sup", "sub"), "small"),
    **dict.fromkeys(("code", "tt", "kbd", "samp"), "code"),
    **dict.fromkeys(("span", "font", "time", "abbr", "u", "q", "label", "bdi"), "span"),
    "del": "struck",
}
# Joiners (U+200C and U+200D) stay: they spell words in Persian and in Indic scripts. Private use is icon fonts'.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2063\u2066-\u2069\ufeff"
    "\ue000-\uf8ff]"
)
_BEFORE_NO_VALUE, _AFTER_NO_VALUE = frozenset("([\"“«'’/-–:"), frozenset(",.;:)]\"”»'’/")
# `urljoin` is slow, and these patterns let the commonest links do without it.
_ROOT = re.compile(r"https?://[^/?#]+")
_FOLDER = re.compile(r"https?://[^/?#]+(?:/[^/?#.][^/?#]*)*/(?=[^/?#]*(?:[?#]|$))")
_PLAIN_PATH = re.compile(r"(?:\./)?(?:[\w~%-][\w~%.-]*/)*[\w~%-][\w~%.,()-]*(?:#[\w.-]+)?")
_OTHER_SCHEME = re.compile(r"(?!http)[a-z]+:(?:(?!//)|//[\w.:@-]*(?:/|$))", re.ASCII)
_ABSOLUTE = re.compile(r"(?!(?:javascript|vbscript|data|file):)[a-z][a-z0-9+.-]+:", re.IGNORECASE)

# Twice as quick as calling the class.
_new_tuple = tuple.__new__
_START = itemgetter(1)


def read_row(node: LexborNode, base_url: str | None = None) -> Row:
    """The element's text without the lists nested in it. Links are made absolute against `base_url`."""
    tag = node.tag or "-"
    if tag[0] == "-":
        return read_between(node, node.next)
    attributes = node.attributes
    role = role_of(node, tag, attributes) if attributes or tag in TAG_SIGNS else None
    if role == "unseen":
        return Row("")
    if role and tag not in BLOCK_TAGS:
        return read_between(node, node.next, base_url)
    row = read_between(node.first_child, None, base_url)
    # An image that is all of a list's row or of a heading is a logo or a control.
    is_image = row.marks and ("image", 0, len(row.text), None) in row.marks
    return Row("") if is_image and (tag == "li" or tag in HEADING_TAGS) else row


def read_between(node: LexborNode | None, stop: LexborNode | None, base_url: str | None = None) -> Row:
    """The text of a node and of its later siblings up to `stop`, as one row."""
    # This is the product's hottest loop, so the common steps are written out in it.
    text, spaced = "", False
    marks: list[Mark] = []
    images: list[tuple[int, str]] = []
    stop_id = stop.mem_id if stop is not None else None
    # The elements that have ended, and begun, since the last text.
    closed: LexborNode | None = None
    begun: LexborNode | None = None
    # A stack in place of recursion, as pages nest thousands deep: each open element, its tag, start and link.
    opened: list[tuple[LexborNode, str, int, str | None]] = []
    while True:
        if node is None:
            if not opened:
                break
            node, tag, start, href = opened.pop()
            if start < len(text) and tag in _MARK_KINDS:
                target = None if href is None else absolute_url(href, base_url)
                marks.append(_new_tuple(Mark, (_MARK_KINDS[tag], start + (text[start] == " "), len(text), target)))
            if tag in BLOCK_TAGS:
                spaced = _add_break(marks, len(text))
            closed, begun = node, None
        elif stop_id and node.mem_id == stop_id:
            break
        elif (piece := node.text_content) is not None:
            if piece.isspace():
                spaced, closed, begun, node = True, None, None, node.next
                continue
            words = " ".join(piece.split())
            # All that is to be cleaned away is unprintable.
            if not (words.isprintable() and (words.isascii() or unicodedata.is_normalized("NFC", words))):
                piece = _cleaned(piece)
                words = " ".join(piece.split())
            if not text:
                text = words
            elif not words:
                pass
            elif spaced or piece[0].isspace():
                text += f" {words}"
            elif words[0] in _AFTER_NO_VALUE or text[-1] in _BEFORE_NO_VALUE:
                text += words
            else:
                text += _joint(text, words, marks, closed, begun) + words
            if piece:
                spaced, closed, begun = piece[-1].isspace(), None, None
        elif (tag := node.tag or "-")[0] != "-":
            attributes = node.attributes
            if "role" in attributes and attributes["role"] in ("list", "listitem"):
                tag = "ul"
            elif (attributes or tag in TAG_SIGNS) and (role := role_of(node, tag, attributes)):
                if (piece_shown := _shown(node, role, text, marks, images)) is not None:
                    if piece_shown:
                        text, spaced = _with_piece(text, piece_shown, role, marks, spaced=spaced), False
                    closed, node = closed or node, node.next
                    continue
                if role == "struck" and tag not in BLOCK_TAGS:
                    tag = "del"
            if tag in BLOCK_TAGS:
                spaced = _add_break(marks, len(text))
            if tag not in _NESTED_TAGS and (child := node.first_child) is not None:
                is_anchor = tag == "a" and "href" not in attributes
                opened.append((node, "" if is_anchor else tag, len(text), attributes.get("href")))
                begun, node = begun or node, child
                continue
            closed = closed or node
        node = node.next
    if images:
        text, marks = with_images(text, marks, images)
    if text.isascii() and (not marks or (len(marks) == 1 and marks[0][1] < len(text))):
        return _new_tuple(Row, (text, tuple(marks)))
    return _finish(text, marks)


def is_unseen(node: LexborNode, tag: str, attributes: Attributes) -> bool:
    """Whether the element is hidden, or is apparatus such as a footnote mark or an edit link.

    Rows that a "show more" control folds away are seen.
    """
    if not attributes and tag not in TAG_SIGNS:
        return False
    return role_of(node, tag, attributes) == "unseen" or tag in ("script", "svg")


def absolute_url(href: str, base_url: str | None) -> str | None:
    """The link's absolute target; None for a script, a local file, or a relative link with no base."""
    href = href.strip() if href.isprintable() else _INVISIBLE.sub("", href.strip())
    if href.startswith(("http://", "https://")):
        return href
    if (root := _root(base_url)) and href[:1] == "/" and href[:2] != "//" and "/." not in href:
        return root + href
    if base_url and root and href[:1] == "#":
        return base_url.partition("#")[0] + href.removesuffix("#")
    if _PLAIN_PATH.fullmatch(href) and (folder := _folder(base_url)):
        return folder + href.removeprefix("./")
    if _OTHER_SCHEME.match(href) and (root or not base_url):
        return href if _ABSOLUTE.match(href) else None
    if not base_url and href.startswith(("/", "#", ".")):
        return None
    try:
        url = urljoin(base_url or "", href)
    except ValueError:
        return None
    # `urljoin` takes a closing semicolon for empty parameters, and drops it.
    url += ";" if href.endswith(";") and not url.endswith(";") else ""
    return url if _ABSOLUTE.match(url) else None


@lru_cache(maxsize=16)
def _root(url: str | None) -> str | None:
    return root[0] if (root := _ROOT.match(url or "")) else None


@lru_cache(maxsize=16)
def _folder(url: str | None) -> str | None:
    return folder[0] if (folder := _FOLDER.match(url or "")) else None


def _shown(node: LexborNode, role: Role, text: str, marks: list[Mark], images: list[tuple[int, str]]) -> str | None:
    """What stands for the element after `text`; None if its children are to be read. An image is only noted."""
    if role == "unseen":
        # A stacked fraction has its slash for screen readers alone.
        return "/" if text[-1:].isdecimal() and node.text() in ("/", "⁄") else ""
    if role == "image":
        marks.append(Mark("image", len(text), len(text)))
        if value := image_value(node):
            images.append((len(text), _cleaned(value)))
        return ""
    if role == "formula":
        return tex_of(node)
    return None if role == "struck" else shifted(node, text, up=role == "raised")


def _with_piece(text: str, piece: str, role: Role, marks: list[Mark], *, spaced: bool) -> str:
    words = " ".join(_cleaned(piece).split())
    text += f" {words}" if text and words and (spaced or piece[0] == " ") else words
    if role == "formula" and words:
        start = len(text) - len(words)
        marks += Mark("code", start, len(text)), Mark("formula", start, len(text))
    return text


def _joint(text: str, words: str, marks: list[Mark], closed: LexborNode | None, begun: LexborNode | None) -> str:
    """A space if the touching pieces are two values, and a break too unless the second is a unit or a fraction."""
    if not (closed or begun) or not are_two_values(text, words, closed, begun):
        return ""
    is_numerator = begun is not None and begun.attributes.get("class") in ("num", "tion")
    if not is_numerator and not (text[-1].isdecimal() and words[0].islower()):
        _add_break(marks, len(text))
    return " "


def _cleaned(text: str) -> str:
    text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return text if text.strip("\u200c\u200d") else ""


def _add_break(marks: list[Mark], at: int) -> bool:
    if at and not (marks and marks[-1].start == at and marks[-1].kind == "break"):
        marks.append(_new_tuple(Mark, ("break", at, at, None)))
    return True


def _finish(text: str, marks: list[Mark]) -> Row:
    if len(marks) > 1:
        marks = sorted(dict.fromkeys(marks), key=_START)
    if marks and marks[-1].start == len(text) and (last := ("break", len(text), len(text), None)) in marks:
        marks = [mark for mark in marks if mark != last]
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return _new_tuple(Row, (text, tuple(marks)))

    # An accent stood in another element than its letter, and composing the two moves every later offset.
    def moved(offset: int) -> int:
        return len(unicodedata.normalize("NFC", text[:offset]))

    composed = unicodedata.normalize("NFC", text)
    return Row(composed, tuple(mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in marks))
