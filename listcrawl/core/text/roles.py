"""What an element does to the text in it, as its tag, classes and style say."""

import re
from functools import lru_cache
from itertools import islice
from typing import Literal

from selectolax.lexbor import LexborNode

from listcrawl.core.text.raised import is_footnote_mark

Attributes = dict[str, str | None]
Role = Literal["unseen", "formula", "image", "raised", "lowered", "struck"]
_Sign = Role | Literal["hidden", "icon", "rendering"]
"""The last three are unseen only if the element's text or its neighbours agree."""

TAG_SIGNS: dict[str, _Sign] = {
    **dict.fromkeys(("script", "style", "noscript", "template", "svg", "iframe", "noembed", "noframes"), "unseen"),
    **dict.fromkeys(("title", "annotation", "rp", "rt", "rtc", "audio", "video", "select", "datalist"), "unseen"),
    **dict.fromkeys(("mat-icon", "md-icon", "md-filled-icon", "ion-icon", "v-icon"), "unseen"),
    **dict.fromkeys(("del", "s", "strike"), "struck"),
    **{"math": "formula", "img": "image", "sup": "raised", "sub": "lowered"},
}
_FRAMEWORK = r"(?:(?:u|tw|is|js|uk|w3|ui|ng|aok|slds|pf-m|pf-u|govuk-!|usa|util)-)?"
_WIDE = r"(?:sm|md|lg|xl)"
_CLASS_SIGNS: dict[_Sign, str] = {
    "unseen": r"reference|mw-ref|mw-cite-backlink|(?:mw-)?editsection|noprint|sortkey|mw-empty-elt|need_ref_tag"
    r"|inline-template|foot-?note[-_]?(?:ref(?:erence)?|backref|mark(?:er)?)|fn-?ref|noteref|msofootnotereference"
    # MediaWiki's notes to editors about a faulty citation or template.
    r"|citation-comment|cs1-(?:\w+-error|maint)|(?:mw-ext-cite|harv|scribunto)-error"
    r"|(?!not-|.*label-)[\w-]*(?:sr[-_]?only|visually[-_]?hidden|screen[-_]?reader|assistive[-_]?text)[\w-]*"
    r"|[\w-]*a11y[-_]?(?:text|hidden)[\w-]*"
    r"|visualhide|show-for-sr|(?:a-)?off-?screen|element-invisible|(?:ui-helper-)?hidden-(?:accessible|visually)"
    r"|accesshide|material-(?:icons|symbols)[\w-]*|google-symbols|tooltiptext|mathjax_preview"
    # The small screen's copy of what a wide one shows in another element.
    rf"|d-{_WIDE}-none|{_WIDE}:hidden|visible-xs[\w-]*|hidden-(?:lg|desktop)|is-hidden-desktop|show-for-small-only",
    "hidden": rf"{_FRAMEWORK}(?:d-none|hidden|hide|invisible|display-?none)",
    "formula": r"mwe-math-element|mwe-math-fallback[\w-]*|katex|math|tex|latex|arithmatex|math-tex",
    "rendering": r"mathjax(?:_(?:chtml|svg|display|svg_display))?|mjxc-display",
    "icon": r"(?:[\w-]*[-_])?icons?(?:-font)?|icon-[\w-]+|fa[srlb]?|fa-solid|glyphicon|mdi|bi|ss-icon|symbols?",
    "struck": r"(?:[\w-]*[-_])?(?:line-through|strike(?:-?through|out|d)?|struck|crossed(?:-out)?)"
    r"|(?:[\w-]*[-_])?(?:(?:old|was|compare(?:-at)?)[-_]?price|price[-_]*(?:old|was|compare))",
    "raised": r"sup|superscript",
    "lowered": r"subscript",
}
_CLASS = re.compile("|".join(f"(?P<{sign}>{names})" for sign, names in _CLASS_SIGNS.items()))
_LONGEST_CLASS = 50
_SHOWN_WHEN_WIDE = re.compile(
    rf"(?<!\S)(?:d-(?:{_WIDE}|xxl)-|@?(?:{_WIDE}|\dxl):)(?:inline|block|flex|grid|table|li[sn]|visible)"
)
_STYLES: list[tuple[_Sign, re.Pattern[str]]] = [
    ("unseen", re.compile(r"mso-list:ignore|mso-hide:all|(?:left|text-indent):-\d{4}|clip:rect\([01]")),
    ("hidden", re.compile(r"display:none|visibility:hidden")),
    ("icon", re.compile(r"font-family:[^;]*(?:icons|material|awesome)")),
    ("struck", re.compile(r"line-through")),
    ("raised", re.compile(r"vertical-align:super")),
    ("lowered", re.compile(r"vertical-align:sub")),
]
TELLING = frozenset({"style", "hidden", "role", "aria-hidden"})
_LIGATURE = re.compile(r"[a-z][a-z0-9_-]+")
_JUMP_MARK = re.compile(r"[¶#§↑^*†‡🔗]|↩\ufe0e?|\[\w{1,3}\]|[¹²³⁰⁴-⁹]+")
_ROW_TAGS = frozenset({"li", "dt", "dd", "ul", "ol", "dl"})
_CARD_TAGS = frozenset({"div", "p", "article", "tr"})
_SHOW_MORE = re.compile(
    r"\W*(?:(?:show|see|view|load|display)\b.*\b(?:more|all|rest)\b|(?:\d+ )?more\W*$|expand"
    r"|(?:ver|veja|mostrar|carregar|cargar|voir|afficher|mostra|toon)\b.*\b(?:mais|más|tod[oa]s?|tudo|plus|tout|più|tutt|meer)"
    r"|(?:mehr|alle|weitere)\b.*(?:zeigen|laden)|показать|もっと|さらに|更多|查看更多|더 ?보기)",
    re.IGNORECASE,
)
_MORE = re.compile(
    r"\b(?:more|(?:show|see|view) all|remaining|full list|expand|mais|más|(?:ver|mostrar) tod[oa]s|la suite|plus de"
    r"|(?:voir|afficher) (?:plus|tou[st]\w*)|più|altr[oie]|mehr|weitere|weiterlesen|alle .*zeigen|meer|fler|flere"
    r"|the rest|(?:el|o) resto|older|earlier|więcej|ещ[её])\b|もっと|さらに|更多|더 ?보기",
    re.IGNORECASE,
)
_LONGEST_OFFER = 80
_MOST_SHOWN_ROWS = 12


def role_of(node: LexborNode, tag: str, attributes: Attributes) -> Role | None:
    """None for the common element, whose text is read as it stands."""
    sign = TAG_SIGNS.get(tag)
    if "class" in attributes and sign != "unseen":
        sign = class_sign(attributes["class"] or "") or sign
    if sign or not TELLING.isdisjoint(attributes):
        return _confirmed(_restyled(sign, attributes), node, tag, attributes)
    return "unseen" if "#" in (attributes.get("href") or "") and _is_jump_mark(node, attributes) else None


def _restyled(sign: _Sign | None, attributes: Attributes) -> _Sign | None:
    if sign == "unseen" or sign == "hidden":
        return sign
    if attributes.get("hidden", "until-found") != "until-found":
        return "hidden"
    return (_style_sign(style) if (style := attributes.get("style")) else None) or sign


def _confirmed(sign: _Sign | None, node: LexborNode, tag: str, attributes: Attributes) -> Role | None:
    if sign == "hidden":
        return None if _is_folded(node, tag) else "unseen"
    if sign == "raised":
        return "unseen" if is_footnote_mark(node) else sign
    if sign == "rendering":
        return "unseen" if any(near.tag == "script" for near in _elements_after(node, 1)) else "formula"
    if tag == "script" and (attributes.get("type") or "").startswith("math/tex"):
        return "formula"
    if attributes.get("role") == "img" and (tag == "svg" or not (sign == "unseen" or node.text().strip())):
        return "image"
    if sign != "icon" and sign is not None:
        return sign
    if _is_icon_name(node, tag, attributes, is_icon=sign == "icon") or attributes.get("role") == "doc-noteref":
        return "unseen"
    return "image" if tag == "img" else "unseen" if _is_jump_mark(node, attributes) else None


def _is_icon_name(node: LexborNode, tag: str, attributes: Attributes, *, is_icon: bool) -> bool:
    """An icon font draws a word such as `place` as a picture. `has-icon` and its like also mark real text."""
    is_mute = attributes.get("aria-hidden") == "true"
    if not (is_icon or is_mute) or not _LIGATURE.fullmatch(text := node.text().strip()):
        return False
    is_sure = tag == "i" or "_" in text
    return is_sure or (
        is_icon and (is_mute or "style" in attributes or "icon" in (attributes.get("class") or "").split())
    )


def _is_jump_mark(node: LexborNode, attributes: Attributes) -> bool:
    return (attributes.get("href") or " ")[0] == "#" and bool(_JUMP_MARK.fullmatch(node.text().strip()))


@lru_cache(maxsize=1 << 12)
def class_sign(classes: str) -> _Sign | None:
    """What a `class` attribute suggests of its element's role."""
    if not (signs := set(filter(None, map(_word_sign, classes.split())))):
        return None
    sign = next(filter(signs.__contains__, _CLASS_SIGNS), None)
    return None if sign == "hidden" and _SHOWN_WHEN_WIDE.search(classes) else sign


@lru_cache(maxsize=1 << 14)
def _word_sign(word: str) -> str | None:
    match = _CLASS.fullmatch(word.lower()) if len(word) < _LONGEST_CLASS and not word[-2:].isdigit() else None
    return match.lastgroup if match else None


@lru_cache(maxsize=1 << 10)
def _style_sign(style: str) -> _Sign | None:
    style = "".join(style.lower().split())
    return next((sign for sign, pattern in _STYLES if pattern.search(style)), None)


def offers_more(node: LexborNode) -> bool:
    """Whether the element is a control that speaks of more, or only wraps one that does not leave the page."""
    if node.tag not in ("summary", "a", "label", "button"):
        inner = list(islice(node.iter(), 2))
        if len(inner) != 1 or inner[0].tag not in ("a", "label", "button") or _leaves_page(inner[0]):
            return False
        return node.text().strip() == inner[0].text().strip() and offers_more(inner[0])
    return bool(_MORE.search(node.text()[:_LONGEST_OFFER]))


def _leaves_page(control: LexborNode) -> bool:
    return not (control.attributes.get("href") or "#").startswith(("#", "javascript:"))


def _is_folded(node: LexborNode, tag: str) -> bool:
    """Whether a hidden element is a row, or holds rows, that a "show more" control nearby would unfold."""
    parent = node.parent
    if parent is None or not (tag in _ROW_TAGS or (tag in _CARD_TAGS and parent.tag != "li")):
        return False
    near = [*_elements_after(node, 1), *_elements_after(parent, 2)]
    if (last := parent.last_child) is not None:
        near.append(last if last.tag != "-text" else last.prev or last)
    if any(_is_show_more(control) for control in near):
        return True
    if tag != "li" or node.css_first("a, button") or not node.text().strip():
        return False
    # A list's control may also follow its wrapper, or stand among its rows. So does a menu's, but its rows are links.
    near += [*_elements_after(parent.parent or parent, 1), *islice(parent.iter(), _MOST_SHOWN_ROWS)]
    return any(not _leaves_page(control) and offers_more(control) for control in near)


def _is_show_more(node: LexborNode) -> bool:
    parts = list(islice(node.traverse(), 6))
    return len(parts) < 6 and bool(_SHOW_MORE.match(node.text().strip()[:40]))


def _elements_after(node: LexborNode, count: int) -> list[LexborNode]:
    found: list[LexborNode] = []
    following = node.next
    while following is not None and len(found) < count:
        if following.tag not in ("-text", "-comment", "br"):
            found.append(following)
        following = following.next
    return found
