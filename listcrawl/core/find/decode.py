"""A page's bytes as the text that a browser would show."""

import codecs
import re

from w3lib.encoding import html_encoding, html_to_unicode, to_unicode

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
    """The page as UTF-8 with no BOM. Raises PageRefusedError for a body that is too large or is not text.

    Stray bytes in a page that says it is UTF-8 stay: the parser replaces them in whatever is read from it.
    """
    check_size(len(body))
    if body.startswith((codecs.BOM_UTF8, *UTF16_MARKS)) or trips_w3lib(body):
        return decode_text(body, content_type).encode()
    _check_is_text(body)
    encoding = html_encoding(content_type, body)
    return body if encoding == "utf-8" else to_unicode(body, encoding).encode()


def decode_text(body: bytes, content_type: str | None = None) -> str:
    """The text of any file, of any size. Raises PageRefusedError if it is not text."""
    _check_is_text(body)
    return html_to_unicode(content_type, body + b" " if trips_w3lib(body) else body)[1]


def _check_is_text(body: bytes) -> None:
    if is_binary(body):
        raise PageRefusedError("not_html", "this is binary data, not HTML")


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
