"""Tells a file's format from its first bytes."""

import re
from typing import Literal

from listcrawl.core.find.decode import UTF16_MARKS, is_binary
from listcrawl.sources.gunzip import GZIP_MAGIC

Format = Literal["gzip", "tar", "zim", "warc", "arc", "trec", "dump", "html"]
HEAD_BYTES = 1 << 16
NO_PAGES = "this is not HTML, nor an archive of pages"

_PREAMBLE = rb"(?>(?:\xef\xbb\xbf|[\s\0]++|<!--.*?-->|<\?[^>]*>)*)"
_TAG_NAMES = (
    "!doctype\\s+html|html|head|body|title|meta|link|base|style|script|frameset|h[1-6]|p|div|span|a|b|i|em|strong|br|hr"
    "|img|font|center|pre|blockquote|address|form|table|tr|td|ul|ol|li|dl|dir|menu|main|section|article|nav|header"
)
_TAG = re.compile(rf"<(?:{_TAG_NAMES})[\s/>]".encode(), re.IGNORECASE)
_OPENINGS: dict[Format, re.Pattern[bytes]] = {
    "gzip": re.compile(re.escape(GZIP_MAGIC)),
    "zim": re.compile(rb"ZIM\x04"),
    "tar": re.compile(rb".{257}ustar(?:\x0000|  \0)", re.DOTALL),
    "warc": re.compile(rb"(?:\xef\xbb\xbf)?\s*WARC/\d"),
    "arc": re.compile(rb"(?:\xef\xbb\xbf)?\s*filedesc://"),
    "trec": re.compile(_PREAMBLE + rb"(?:<DOC>|(?i:(?:<doc>\s*)?<doc(?:no|oldno|hdr)>))", re.DOTALL),
    "html": re.compile(_PREAMBLE + _TAG.pattern, re.DOTALL | re.IGNORECASE),
}
# These also find an archive whose first record is damaged.
_RECORDS: dict[Format, re.Pattern[bytes]] = {
    "warc": re.compile(rb"\nWARC/\d\.\d+\r\n[\w-]+: "),
    "trec": re.compile(rb"</DOC>\s*<DOC>\s*<DOCNO>"),
    "arc": re.compile(rb"(?m)^https?://\S+ [\d.]+ \d{14} \S+ \d+\nHTTP/"),
    "dump": re.compile(
        rb'(?m)^(?:\xef\xbb\xbf)?\{"[^\n]*"(?:article_body|in_language|is_part_of|version)": ?\{"(?:id|ht|na|wi)'
    ),
}
_ONLY_PREAMBLE = re.compile(rb"(?!\0)" + _PREAMBLE + rb"(?:<!--|\Z)", re.DOTALL)
_XML_ROOT = re.compile(_PREAMBLE + rb"<(?:!doctype\s+)?(?:svg|rss|feed|rdf:|urlset|xsl:|mediawiki)", re.DOTALL | re.I)
_CODE_OR_MARKDOWN = re.compile(rb"""[`{]|\A\s*(?:#+ |#!|/[/*]|\[)|["']\s*\Z""")
_OTHER_FORMATS = {
    rb"PK\x03\x04": "a zip file; unpack it first",
    rb"BZh[1-9]1AY": "a bzip2 file; unpack it first",
    rb"\xfd7zXZ": "an xz file; unpack it first",
    rb"\(\xb5/\xfd": "a zstd file; unpack it first",
    rb"\x1f\x9d": "a compress (.Z) file; unpack it first",
    rb'(?:\xef\xbb\xbf)?[\s\[]*\{\s*"': "JSON, but not an Enterprise dump with one article a line",
    rb"<mediawiki ": "an XML dump, which holds wikitext; use an Enterprise HTML dump or a ZIM file",
}
_DOCUMENT = re.compile(rb"[\r\n]<(?:!doctype\s+html|html)[\s>]", re.IGNORECASE)
_LIST_ROW = re.compile(rb"<li[\s>]", re.IGNORECASE)


def format_of(head: bytes) -> Format | None:
    """The format of a file that starts with these bytes, or None if it holds no pages."""
    for name, opening in _OPENINGS.items():
        if opening.match(head):
            return name
    for name, record in _RECORDS.items():
        if record.search(head):
            return name
    return "html" if looks_like_html(head) else None


def other_format(head: bytes) -> str | None:
    """What to tell someone who names a file that is in none of our formats; None if it may yet be a page."""
    for opening, description in _OTHER_FORMATS.items():
        if re.match(opening, head):
            return f"this is {description}"
    return NO_PAGES if is_binary(_narrow(head)) else None


def looks_like_html(head: bytes) -> bool:
    """Whether this is a page, rather than a script, a README or a feed that quotes some markup."""
    head = _narrow(head[:HEAD_BYTES])
    if _OPENINGS["html"].match(head):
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
