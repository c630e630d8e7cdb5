"""The links of a site's page, and which of them turn the page of a search's results."""

import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from scrapy.http import TextResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.utils.response import get_meta_refresh

from listcrawl.net.addresses import escape_final_semicolon

_LONGEST_URL = 2000
_PAGER_TEXT = re.compile(
    r"\d{1,3}|[>›»→]+|(?:next|pr[oó]xim[ao]|seguinte|siguiente|suivante?|weiter|далее)\b.{0,12}", re.IGNORECASE
)
# Following an order would fill a basket, and fetch a listing again for each of its products. An order names a product,
# which a page about orders, such as `/help/add-to-cart/` or `?q=add-to-cart`, does not.
_VERB = r"(?:add|remove)[-_]?(?:to|from)[-_]?(?:cart|basket|bag|wish-?list|compare)"
_BASKET = r"(?:cart|basket|wishlist)/(?:add|remove|change|clear)"
_PRODUCT = r"(?:/\d+(?:$|[/?])|/?\?(?:.*&)?(?:\w*id|item\w*|prod\w*|sku|code|line|variant)=)"
_ORDERS = re.compile(
    rf"""[?&]{_VERB}=                                   # ?add-to-cart=7
    | [?&](?:act|action|cmd|do|op|task)={_VERB}(?:$|&)  # ?id=7&action=add_to_wishlist
    | /(?:{_VERB}|{_BASKET})(?:\.\w+)?{_PRODUCT}        # /AddToBasket.aspx?id=7, /en/cart/add/7
    | ^\w+://[^/]+/{_BASKET}(?:$|[/?])                  # /cart/add/oak-board
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LINKS = LinkExtractor(tags=("a", "area", "frame"), attrs=("href", "src"), deny=_ORDERS)
_NEXT = LinkExtractor(tags=("a", "link"), restrict_css="a[rel~=next], link[rel~=next]")


class Link(NamedTuple):
    url: str
    looks_like_pager: bool


class Search(NamedTuple):
    """One term submitted to one field, which the form calls `name` and a visitor sees as `label`."""

    name: str
    label: str
    term: str

    def continues(self, results: str, link: Link) -> bool:
        """Whether a link on the page `results` leads to more results of this search, and not to another's."""
        target = urlsplit(link.url)
        # A term in another charset than UTF-8 keeps only its ASCII letters, so only those are compared.
        asked = [_ascii(value) for name, value in parse_qsl(target.query) if name == self.name]
        if asked:
            return _ascii(self.term) in asked
        return link.looks_like_pager or (bool(target.query) and target.path == urlsplit(results).path)


def links_of(response: TextResponse) -> list[Link]:
    """Links and frames that may lead to pages, without their fragments, and the address of a `meta` refresh."""
    for anchor in response.xpath("//a[contains(@href, ';')]"):
        anchor.root.set("href", escape_final_semicolon(anchor.attrib["href"].strip()))
    links = [Link(link.url, True) for link in _NEXT.extract_links(response)]
    links += [Link(link.url, bool(_PAGER_TEXT.fullmatch(link.text.strip()))) for link in _LINKS.extract_links(response)]
    with suppress(ValueError):
        if refresh := get_meta_refresh(response)[1]:
            links.append(Link(refresh, False))
    return [link._replace(url=link.url.partition("#")[0]) for link in links if len(link.url) <= _LONGEST_URL]


def _ascii(text: str) -> bytes:
    return text.encode("ascii", "ignore").lower()
