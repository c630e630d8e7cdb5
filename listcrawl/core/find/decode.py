"""A page's bytes as UTF-8, whatever its charset, and whether that is declared rightly, wrongly or not at all."""

import codecs
import re
from contextlib import suppress

from listcrawl.core.errors import PageRefusedError
from listcrawl.core.find.charsets import charset_named, choose_charset
from listcrawl.core.find.limits import check_size

_HEAD_BYTES = 2048
_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_UNMARKED_UTF32 = re.compile(rb"((?:[^\0]\0\0\0){4})|(?:\0\0\0[^\0]){4}")
_BINARY_MAGIC = re.compile(
    rb"\s*(?:%PDF-|%!PS|\x89PNG|GIF8[79]a|\xff\xd8\xff|PK\x03\x04|\x1f\x8b|\x7fELF|\xd0\xcf\x11\xe0|PAR1\x15)"
)
_CONTROLS = bytes([*range(7), *range(16, 26), *range(28, 32)])
_MARKUP = re.compile(rb"<(?:!doctype|html|head|body|title|div|table|ul|ol|li)[\s>]", re.IGNORECASE)
_SHIFTED = {b"\x1b$B": "iso2022_jp_ext", b"\x1b$@": "iso2022_jp_ext", b"\x1b$)C": "iso2022_kr"}

_CHARSET = re.compile(r"""charset\s*=\s*["']?\s*([\w:.-]{1,40})""", re.IGNORECASE | re.ASCII)
_OWN_CHARSET = re.compile(
    rb"""<(?:meta\b[^<>]{0,300}?charset|\?xml[^<>]{0,100}?encoding)\s*=\s*["']?\s*([\w:.-]{1,40})""", re.I
)
_DECLARATION_BYTES = 1 << 15
_WINDOW_BYTES = 1 << 15
_NON_ASCII_RUN = re.compile("[^\0-\x7f]+")
_STRAYS = re.compile("[\udc80-\udcff]+")


def decode(body: bytes, content_type: str | None = None) -> bytes:
    """The page as UTF-8 with no BOM. Raises PageRefusedError for a body that is too large or is not text."""
    check_size(len(body))
    return _as_utf8(body, content_type)


def decode_text(body: bytes) -> str:
    """The text of any file, of any size. Raises PageRefusedError if it is not text."""
    return _as_utf8(body, None).decode()


def wide_encoding(body: bytes) -> str | None:
    """Which UTF-16 or UTF-32 the body is in, if any. Without a BOM, the zero bytes of its ASCII characters tell."""
    head = body[:_HEAD_BYTES]
    if marked := next((name for mark, name in _WIDE_MARKS.items() if head.startswith(mark)), None):
        return marked
    if b"\0" not in head:
        return None
    if utf32 := _UNMARKED_UTF32.match(head):
        return "utf-32-le" if utf32[1] else "utf-32-be"
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > 2 * min(even, odd) + len(head) // 100 and not _MARKUP.search(head):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def is_binary(body: bytes) -> bool:
    """Whether a body in an ASCII-based charset is no text at all. Stray control characters do not make a page so."""
    head = body[:_HEAD_BYTES]
    if _BINARY_MAGIC.match(head):
        return True
    controls = len(head) - len(head.translate(None, _CONTROLS))
    return controls * 50 > len(head) and not _MARKUP.search(head)


def _as_utf8(body: bytes, content_type: str | None) -> bytes:
    if wide := wide_encoding(body):
        body = body.decode(wide, "replace").encode()
    if is_binary(body):
        raise PageRefusedError("not_html", "this is binary data, not HTML")
    body = body.removeprefix(codecs.BOM_UTF8)
    if body.isascii():
        return _unshifted(body) if b"\x1b" in body else body
    # Text in another charset is almost never valid UTF-8, so that counts for more than any declaration.
    try:
        body.decode()
    except UnicodeDecodeError as error:
        first_fault = error.start
    else:
        return body
    if _is_mostly_utf8(body[max(first_fault - _WINDOW_BYTES, 0) : first_fault + _WINDOW_BYTES]):
        return _STRAYS.sub(_as_western, body.decode("utf-8", "surrogateescape")).encode()
    return body.decode(choose_charset(body, _declared(body, content_type)), "replace").encode()


def _unshifted(body: bytes) -> bytes:
    """ISO-2022 looks like ASCII but for its escapes."""
    for escape, name in _SHIFTED.items():
        if escape in body:
            with suppress(UnicodeError, RuntimeError):
                return body.decode(name, "replace").encode()
    return body


def _is_mostly_utf8(window: bytes) -> bool:
    """Whether this is UTF-8 with a character cut in two, or with some Latin-1 pasted in."""
    runs = _NON_ASCII_RUN.findall(window.decode("utf-8", "surrogateescape"))
    strays = sum(len(stray) for run in runs for stray in _STRAYS.findall(run))
    broken = [run for run in runs if _STRAYS.search(run)]
    sound, long_broken = len(runs) - len(broken), sum(len(run) > 2 for run in broken)
    return sum(map(len, runs)) >= 4 * strays or (sound >= 2 + 4 * long_broken and 2 * sound >= len(broken))


def _as_western(strays: re.Match[str]) -> str:
    return strays[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")


def _declared(body: bytes, content_type: str | None) -> list[str]:
    labels = _CHARSET.findall(content_type or "")[:1]
    labels += [label.decode() for label in _OWN_CHARSET.findall(body, 0, _DECLARATION_BYTES)[:2]]
    return [name for label in labels if (name := charset_named(label))]
