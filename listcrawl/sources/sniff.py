"""Tells a page from the other text that lies beside pages, and names the files that cannot be read."""

import re

from listcrawl.core.find.decode import UTF16_MARKS, is_binary

HEAD_BYTES = 1 << 16

PREAMBLE = rb"(?>(?:\xef\xbb\xbf|[\s\0]++|<!--.*?-->|<\?[^>]*>)*)"
_TAG_NAMES = (
    "!doctype\\s+html|html|head|body|title|meta|link|base|style|script|frameset|h[1-6]|p|div|span|a|b|i|em|strong|br|hr"
    "|img|font|center|pre|blockquote|address|form|table|tr|td|ul|ol|li|dl|dir|menu|main|section|article|nav|header"
)
_TAG = re.compile(rf"<(?:{_TAG_NAMES})[\s/>]".encode(), re.IGNORECASE)
HTML_OPENING = re.compile(PREAMBLE + _TAG.pattern, re.DOTALL | re.IGNORECASE)
_ONLY_PREAMBLE = re.compile(rb"(?!\0)" + PREAMBLE + rb"(?:<!--|\Z)", re.DOTALL)
_XML_ROOT = re.compile(PREAMBLE + rb"<(?:!doctype\s+)?(?:svg|rss|feed|rdf:|urlset|xsl:|mediawiki)", re.DOTALL | re.I)
_CODE_OR_MARKDOWN = re.compile(rb"""[`{]|\A\s*(?:#+ |#!|/[/*]|\[)|["']\s*\Z""")
_OTHER_FORMATS = {
    rb"7z\xbc\xaf": "a 7z file; unpack it first",
    rb"Rar!\x1a": "a RAR file; unpack it first",
    rb"bplist00": "a property list, such as Safari's web archive; save the page as HTML",
    rb"\x1f\x9d": "a compress (.Z) file; unpack it first",
    rb'(?:\xef\xbb\xbf)?[\s\[]*\{\s*"': "JSON, but not an Enterprise dump with one article a line",
    rb"<mediawiki ": "an XML dump, which holds wikitext; use an Enterprise HTML dump or a ZIM file",
}
_DOCUMENT = re.compile(rb"[\r\n]<(?:!doctype\s+html|html)[\s>]", re.IGNORECASE)
_LIST_ROW = re.compile(rb"<li[\s>]", re.IGNORECASE)


def other_kind(head: bytes) -> str | None:
    """What a file is that someone might take for pages, and what to do with it."""
    return next((kind for opening, kind in _OTHER_FORMATS.items() if re.match(opening, head)), None)


def looks_like_html(head: bytes) -> bool:
    """Whether this is a page, rather than a script, a README or a feed that quotes some markup."""
    head = _narrow(head[:HEAD_BYTES])
    if HTML_OPENING.match(head):
        return True
    if len(head) == HEAD_BYTES and _ONLY_PREAMBLE.match(head):
        return True
    tag = _TAG.search(head)
    if not tag or is_binary(head) or _XML_ROOT.match(head):
        return False
    if head.lstrip().startswith(b"<?xml"):
        return bool(_LIST_ROW.search(head))
    if document := _DOCUMENT.search(head):
        return b"`" not in head[: document.start()]
    return not _CODE_OR_MARKDOWN.search(head[: tag.start()])


def holds_markup(body: bytes) -> bool:
    """The milder test, for a body that someone says is a page: text with an HTML tag anywhere, or nothing at all."""
    body = _narrow(body)
    return not is_binary(body) and (bool(_TAG.search(body)) or not body.removeprefix(b"\xef\xbb\xbf").strip())


def _narrow(data: bytes) -> bytes:
    return data.decode("utf-16", "replace").encode() if data.startswith(UTF16_MARKS) else data
