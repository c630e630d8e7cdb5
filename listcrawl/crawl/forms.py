"""A site's search forms: their fields, what a visitor sees them called, and the request that submits one."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from form2request import form2request  # type: ignore[import-untyped]
from parsel import Selector
from scrapy.http import TextResponse

_FIELDS = "descendant::*[self::input or self::select or self::textarea][@name != '']"
_NOT_TYPED_IN = ("hidden", "submit", "image", "reset", "button", "file", "password", "checkbox", "radio")
_SHOWN_TEXT = (
    "text()[normalize-space()][not(ancestor::select or ancestor::textarea or ancestor::script or ancestor::style)]"
)
_LONGEST_LABEL = 60


class Field(NamedTuple):
    form: Selector
    control: Selector
    name: str
    label: str

    def is_called(self, wanted: str) -> bool:
        """A user may know a field by its name, its id or its label."""
        names = (self.name, self.control.attrib.get("id", ""), self.label)
        return _tidy(wanted).casefold() in (name.casefold() for name in names if name)

    def submit(self, term: str, encoding: str) -> dict[str, Any]:
        """The arguments of the Request that a browser would send with the term in this field, and the rest as it is."""
        method = "POST" if self.form.attrib.get("method", "").strip().lower() == "post" else "GET"
        sent = form2request(
            self.form, {self.name: self._value(term)}, method=method, enctype="application/x-www-form-urlencoded"
        )
        # A browser answers in the page's own encoding, and older sites understand no other.
        encoding = (
            "utf-8"
            if encoding.lower().startswith("utf") or "utf-8" in self.form.attrib.get("accept-charset", "").lower()
            else encoding
        )
        parts = urlsplit(sent.url)
        if sent.method == "GET":
            return {"url": parts._replace(query=_encoded(parts.query, encoding), fragment="").geturl()}
        return {
            "url": sent.url,
            "method": "POST",
            "headers": sent.headers,
            "body": _encoded(sent.body.decode(), encoding),
        }

    def _value(self, term: str) -> str:
        for option in self.control.xpath("descendant::option[@value]"):
            if _tidy(option.xpath("string()").get("")).casefold() == term.casefold():
                return option.attrib["value"]
        return term


def search_fields(response: TextResponse) -> Iterator[Field]:
    """The fields that take a term. A form that asks for a password is no search form."""
    for form in response.xpath("//form[not(.//input[translate(@type, 'PASWORD', 'pasword') = 'password'])]"):
        for control in form.xpath(_FIELDS):
            if control.attrib.get("type", "").lower() not in _NOT_TYPED_IN:
                yield Field(form, control, control.attrib["name"], _label(control))


def _label(control: Selector) -> str:
    """Its `label`, else the text just before it in the form, else what it shows while empty, else its name."""
    attributes = control.attrib
    before = control.xpath(
        f"preceding::{_SHOWN_TEXT}[1][ancestor::form[count(. | $form) = 1]]", form=control.root.xpath("ancestor::form")
    )
    candidates = (
        "".join(
            control.xpath(
                f"(//label[@for = $id])[1]/descendant::{_SHOWN_TEXT}", id=attributes.get("id") or " "
            ).getall()
        ),
        "".join(control.xpath(f"ancestor::label[1]/descendant::{_SHOWN_TEXT}").getall()),
        attributes.get("aria-label", ""),
        before.get(""),
        attributes.get("placeholder", ""),
        attributes.get("title", ""),
    )
    return next((label for label in map(_tidy, candidates) if 0 < len(label) <= _LONGEST_LABEL), attributes["name"])


def _tidy(text: str) -> str:
    return re.sub(r"[\s:：*…]+$|\.{3}$", "", " ".join(text.split()))


def _encoded(query: str, encoding: str) -> str:
    return urlencode(parse_qsl(query, keep_blank_values=True), encoding=encoding, errors="xmlcharrefreplace")
