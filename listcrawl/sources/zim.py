"""Kiwix ZIM files, through the optional libzim."""

import glob
import html
import mmap
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, quote, unquote, urlsplit

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.find.limits import TOO_LARGE
from listcrawl.core.identity import article_of, article_page_id, title_of, titled_article, wiki_of
from listcrawl.core.model import MAX_PAGE_BYTES, Article, Page
from listcrawl.sources.files import local_file
from listcrawl.sources.origin import Origin
from listcrawl.sources.responses import parse_time
from listcrawl.sources.source import Format
from listcrawl.sources.stream import Stream

# What libzim's C++ exceptions become.
_ZIM_ERRORS = (RuntimeError, ValueError, LookupError, OverflowError, MemoryError, OSError, struct.error)
_CANONICAL = re.compile(rb'<link rel="canonical" href="(https?://[^"]+)"')
_PERMANENT_LINK = re.compile(rb'href="(https?://[^"]+[?&;]oldid=(\d+))"')
_LICENSE = re.compile(rb'href="(https?://creativecommons\.org/[^"]+)"')
_OWN_LANGUAGE = re.compile(rb"<html[^>]*\slang=")
_REFRESH = re.compile(rb'<meta http-equiv="refresh"', re.IGNORECASE)
_LOCAL_SUFFIX = re.compile(rb'(href="[^":#]+)\.html(?=["#])')
_TITLE_CHARACTERS = ";@$!*(),/~:"
_WIKI_LANGUAGE = re.compile(r"([a-z]{2,3})\.wik[a-z]+\.org")
_ISO_639 = (
    "ara:ar bel:be ben:bn bul:bg cat:ca ces:cs dan:da deu:de ell:el eng:en fas:fa fin:fi fra:fr heb:he hin:hi hun:hu "
    "ind:id ita:it jpn:ja kor:ko nld:nl nor:no pol:pl por:pt ron:ro rus:ru spa:es srp:sr swe:sv tha:th tur:tr ukr:uk "
    "vie:vi zho:zh"
)
_TWO_LETTERS = dict(pair.split(":") for pair in _ISO_639.split())


def read_zim(stream: Stream, origin: Origin) -> Iterator[Page]:
    """A page for each HTML entry that is no redirect."""
    try:
        from libzim.reader import Archive
    except ImportError:
        raise ListcrawlError(f"{origin.name} is a ZIM file, which needs the extra `zim`: pip install libzim") from None
    with local_file(stream, origin) as path:
        try:
            archive = Archive(path)
            with closing(_Parts(path)) as parts:
                entries = _html_entries(parts)
            metadata = {name: _metadata(archive, name) for name in ("Name", "Date", "Language", "License", "Flavour")}
        except _ZIM_ERRORS as error:
            cause = str(error).replace(str(path.parent), "")
            yield origin.damage_at(0, f"the ZIM file is cut short or corrupt, or lacks a part ({cause})")
            return
        for done, number in enumerate(entries, 1):
            if origin.is_local:
                origin.meter.reach(origin.meter.size * done // len(entries))
            if page := _read_entry(archive, number, metadata, origin):
                yield page


class _Parts:
    """The bytes of a ZIM file, which may be split into `.zimaa`, `.zimab` and so on."""

    def __init__(self, first: Path) -> None:
        is_split = first.suffix == ".zimaa"
        self._maps = []
        for path in sorted(first.parent.glob(f"{glob.escape(first.stem)}.zim[a-z][a-z]")) if is_split else [first]:
            with path.open("rb") as file:
                self._maps.append(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        self._starts = [0, *accumulate(map(len, self._maps))]

    def read(self, start: int, size: int) -> bytes:
        part = bisect_right(self._starts, start) - 1
        if part == len(self._maps):
            return b""
        offset = start - self._starts[part]
        data = self._maps[part][offset : offset + size]
        return data if len(data) == size else data + self.read(start + len(data), size - len(data))

    def unpack(self, layout: str, start: int) -> tuple[Any, ...]:
        return struct.unpack(layout, self.read(start, struct.calcsize(layout)))

    def close(self) -> None:
        for each in self._maps:
            each.close()


def _html_entries(parts: _Parts) -> list[int]:
    """The HTML entries' numbers, in the order of their clusters.

    libzim's binding gives only the order of names, in which a large file has a cluster unpacked for every page.
    """
    count, _, pointers, _, _, type_list = parts.unpack("<IIQQQQ", 24)
    types = parts.read(type_list, 65536).partition(b"\0\0")[0].split(b"\0")
    wanted = {number for number, name in enumerate(types) if name.startswith((b"text/html", b"application/xhtml"))}
    places = []
    for number in range(count):
        kind, namespace, cluster = parts.unpack("<Hxc4xI", *parts.unpack("<Q", pointers + 8 * number))
        if kind in wanted and namespace not in b"MWXZ-":
            places.append(cluster << 32 | number)
    return [place & 0xFFFFFFFF for place in sorted(places)]


def _metadata(archive: Any, name: str) -> str:
    return str(archive.get_metadata(name), "utf-8", "replace") if name in archive.metadata_keys else ""


def _read_entry(archive: Any, number: int, metadata: dict[str, str], origin: Origin) -> Page | None:
    page = origin.page_at(number)
    try:
        item = archive._get_entry_by_id(number).get_item()
        key = f"{metadata['Name'] or origin.key}/{item.path}"
        page = replace(page, doc_id=item.path, key=key, fetched_at=parse_time(metadata["Date"]))
        if item.size > MAX_PAGE_BYTES:
            return origin.refuse(page, "too_large", TOO_LARGE)
        page = replace(page, body=bytes(item.content), title=item.title or None, content_type=item.mimetype)
    except _ZIM_ERRORS as error:
        return origin.refuse(page, "damaged", f"the entry is corrupt ({error})", f"entry {number}")
    is_redirect = len(page.body) < 2048 and _REFRESH.search(page.body) and b"<li" not in page.body
    return None if is_redirect else _described(page, metadata)


def _described(page: Page, metadata: dict[str, str]) -> Page:
    """Adds what Kiwix's footer says of the article that the page was made from."""
    footer = page.body[max(page.body.rfind(b"<!--htdig_noindex-->"), 0) :] if b"htdig_noindex" in page.body else b""
    canonical, permanent, terms = _CANONICAL.search(page.body), _PERMANENT_LINK.search(footer), _LICENSE.search(footer)
    url = _link(canonical) if canonical else _current_url(_link(permanent)) if permanent else None
    page = replace(
        page,
        url=url,
        key=None if url else page.key,
        language=None if _OWN_LANGUAGE.search(page.body, 0, 4096) else _language(url, metadata["Language"]),
        license=_link(terms) if terms else metadata["License"] or None,
    )
    if url and title_of(url):
        page = _with_wiki_links(page, url)
    # The `mini` flavour has only a revision's introduction, and must not pass for all of it.
    if url and permanent and metadata["Flavour"] != "mini" and not article_of(page):
        wiki, path = wiki_of(url), unquote(url.split("/", 3)[-1])
        former_id = article_page_id(Article(wiki, path))
        article = titled_article(wiki, title_of(url) or path, permanent[2].decode())
        page = replace(page, article=article, former_id=None if article.id == path else former_id)
    return page


def _with_wiki_links(page: Page, url: str) -> Page:
    """Links are relative to the entry, in which each `/` of a title is a folder, whatever the article's address."""
    entry, body = page.doc_id or "", page.body
    root = "/".join(url.split("/", 4)[:4]) + "/"
    if entry.startswith("A/A/" if (title_of(url) or "").startswith("A/") else "A/"):
        # Older files keep articles in this namespace, and their links may lead out of it and back.
        up = b'href="' + b"../" * (entry.count("/") - 1)
        entry, body = entry[2:], body.replace(up + b"../A/", up + b"./")
    if entry.endswith(".html") and not url.endswith(".html"):
        # They may also add this suffix to every article and link, and the wiki knows no such pages.
        body = _LOCAL_SUFFIX.sub(rb"\1", body)
    return replace(page, body=body, base_url=root + quote(entry, safe=_TITLE_CHARACTERS))


def _link(match: re.Match[bytes]) -> str:
    return html.unescape(match[1].decode("utf-8", "replace"))


def _current_url(permanent: str) -> str | None:
    try:
        parts = urlsplit(permanent)
    except ValueError:
        return None
    title = parse_qs(parts.query).get("title")
    path = f"/wiki/{quote(title[0], safe=_TITLE_CHARACTERS)}" if title else parts.path.replace("%2F", "/")
    return f"{parts.scheme}://{parts.netloc}{path}"


def _language(url: str | None, declared: str) -> str | None:
    wiki = _WIKI_LANGUAGE.fullmatch(wiki_of(url or ""))
    if wiki and wiki[1] != "www":
        return wiki[1]
    return _TWO_LETTERS.get(declared, declared) if len(declared) in (2, 3) and declared != "mul" else None


ZIM = Format(read_zim, opens=re.compile(rb"ZIM\x04").match)
