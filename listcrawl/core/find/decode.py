"""A page's bytes as the text that a browser would show."""

import codecs
import re

from w3lib.encoding import html_to_unicode

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.limits import check_size

UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_HEAD_BYTES = 2048
_BINARY_MAGIC = re.compile(
    rb"\s*(?:%PDF-|%!PS|\x89PNG|GIF8[79]a|\xff\xd8\xff|PK\x03\x04|\x1f\x8b|\x7fELF|\xd0\xcf\x11\xe0|PAR1\x15)"
    rb"|\xff\xfe\0\0"
)
_CONTROLS = bytes([*range(7), *range(16, 26), *range(28, 32)])
_MARKUP = re.compile(rb"<(?:!doctype|html|head|body|title|div|table|ul|ol|li)[\s>]", re.IGNORECASE)


def decode(body: bytes, content_type: str | None = None) -> bytes:
    """The page as UTF-8 with no BOM. Raises PageRefusedError for a body that is too large or is not text."""
    check_size(len(body))
    encoding, text = _decoded(body, content_type)
    is_unchanged = encoding == "utf-8" and not body.startswith(codecs.BOM_UTF8) and "\ufffd" not in text
    return body if is_unchanged else text.encode()


def decode_text(body: bytes, content_type: str | None = None) -> str:
    """The text of any file, of any size. Raises PageRefusedError if it is not text."""
    return _decoded(body, content_type)[1]


def _decoded(body: bytes, content_type: str | None) -> tuple[str, str]:
    if is_binary(body):
        raise PageRefusedError("not_html", "this is binary data, not HTML")
    return html_to_unicode(content_type, body + b" " if trips_w3lib(body) else body)


def trips_w3lib(body: bytes) -> bool:
    """w3lib 2.6 panics, past any `except Exception`, on a page that is cut just after a meta tag's name."""
    return body[-5:].lower() == b"<meta"


def is_binary(body: bytes) -> bool:
    """Whether a body is no text at all. Stray control characters do not make a page so."""
    head = body[:_HEAD_BYTES]
    if _BINARY_MAGIC.match(head):
        return True
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return controls * 50 > len(head) and not head.startswith(UTF16_MARKS) and not _MARKUP.search(head)
