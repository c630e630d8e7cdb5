"""What a page says about itself: its address, title, language and licence."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from listcrawl.core.licenses import spdx
from listcrawl.core.model import Page
from listcrawl.core.text.rows import absolute_url, read_row

_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{1,8})*", re.IGNORECASE)
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
# Internet Explorer and Chrome write the first form, and the SingleFile extension the second.
_SAVED_FROM = re.compile(
    rb"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(https?://\S+?)(?:\s|-->)"
)
_NOTE_BYTES = 4096
_WIKIPEDIA = re.compile(r"https?://([a-z]{2,3})(?:\.m)?\.wikipedia\.org/")
_Head = list[tuple[str | None, LexborNode]]
"""The elements in a page's `head`, with their tags."""


class Metadata(NamedTuple):
    url: str | None
    base_url: str | None
    title: str | None
    language: str | None
    license: str | None


def read_metadata(tree: LexborHTMLParser, page: Page) -> Metadata:
    """The source's word counts before the page's own."""
    address = page.url or _saved_from(page.body)
    head = [] if tree.head is None else [(node.tag, node) for node in tree.head.traverse()]
    links = _head_links(head, address)
    url = address or links.get("canonical") or links.get("dc:isversionof")
    license = page.license or links.get("license") or links.get("copyright")
    return Metadata(
        url=url,
        base_url=links.get("base") or page.base_url or url,
        title=page.title or _title(tree, head),
        language=_language_tag(page.language) or _language(tree, head, url),
        license=spdx(license) if license else None,
    )


def _saved_from(body: bytes) -> str | None:
    """The address that a browser has noted in a page that it saved."""
    note = _SAVED_FROM.search(body, 0, _NOTE_BYTES)
    return note[1].decode("utf-8", "replace") if note else None


def _head_links(head: _Head, url: str | None) -> dict[str, str]:
    links: dict[str, str] = {}
    for tag, attributes in [(tag, node.attributes) for tag, node in head if tag in ("link", "base")]:
        relation = "base" if tag == "base" else (attributes.get("rel") or "").lower()
        if relation in ("base", "canonical", "dc:isversionof", "license", "copyright") and attributes.get("href"):
            # A saved page has no address, and its protocol-relative links still need a scheme.
            href = attributes["href"] or ""
            target = absolute_url(href, url or ("https:" + href if href.startswith("//") else None))
            if target and _WEB_ADDRESS.match(target):
                links.setdefault(relation, target)
    return links


def _title(tree: LexborHTMLParser, head: _Head) -> str | None:
    heading = tree.css_first("h1")
    if heading is not None and heading.id == "firstHeading":
        return read_row(heading).text or None
    title = next((node for tag, node in head if tag == "title"), None) or tree.css_first("title")
    text = read_row(title.first_child).text if title is not None and title.first_child is not None else ""
    return text or (read_row(heading).text if heading is not None else "") or None


def _language(tree: LexborHTMLParser, head: _Head, url: str | None) -> str | None:
    for node in (tree.root, tree.body):
        attributes = node.attributes if node is not None else {}
        if language := _language_tag(attributes.get("lang") or attributes.get("xml:lang")):
            return language
    for tag, meta in head:
        if tag == "meta" and (meta.attributes.get("http-equiv") or "").lower() == "content-language":
            return _language_tag(meta.attributes.get("content"))
    wikipedia = _WIKIPEDIA.match(url or "")
    return wikipedia[1] if wikipedia and wikipedia[1] != "www" else None


def _language_tag(declared: str | None) -> str | None:
    """The tag in its usual letter case, such as `pt-BR`."""
    if not declared or not _LANGUAGE_TAG.fullmatch(tag := declared.strip().replace("_", "-")):
        return None
    language, *rest = tag.lower().split("-")
    return "-".join([language, *(part.upper() if len(part) == 2 else part.title() for part in rest)])
