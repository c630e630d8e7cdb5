"""Licences by their SPDX ids, however a page or an archive spells them."""

import re
from typing import NamedTuple

_CREATIVE_COMMONS = re.compile(
    r"(?:(?:https?:)?//(?:www\.)?creativecommons\.org/licenses/|cc[ _-]?)"
    r"(?P<terms>by(?:[ _-](?:nc|nd|sa)){0,2})[ _/-](?P<version>[1-4]\.0|2\.[15])"
    r"(?:[ /-](?P<port>[a-z]{2}|igo)(?![a-z]))?(?:[/?#].*| international| unported| generic)?"
)
# SPDX lists only these of the versions that were ported to a country's law.
_PORTS = {
    "CC-BY-2.5": "AU",
    "CC-BY-3.0": "AT AU DE IGO NL US",
    "CC-BY-NC-3.0": "DE",
    "CC-BY-NC-ND-3.0": "DE IGO",
    "CC-BY-NC-SA-2.0": "DE FR UK",
    "CC-BY-NC-SA-3.0": "DE IGO",
    "CC-BY-ND-3.0": "DE",
    "CC-BY-SA-2.0": "UK",
    "CC-BY-SA-2.1": "JP",
    "CC-BY-SA-3.0": "AT DE IGO",
}
_OTHERS = {
    "CC0-1.0": r"creativecommons\.org/publicdomain/zero/1\.0.*|cc0(?: 1\.0)?",
    "CC-PDM-1.0": r"creativecommons\.org/publicdomain/mark/1\.0.*",
    # The unnumbered addresses show the newest version.
    "GFDL-1.3-or-later": r"gnu\.org/(?:copyleft|licenses)/fdl(?:-1\.3)?(?:\.[\w.-]+)?",
    "GFDL-1.2-or-later": r"gnu\.org/licenses/(?:old-licenses/)?fdl-1\.2(?:\.[\w.-]+)?",
    "ODbL-1.0": r"opendatacommons\.org/licenses/odbl(?:/.*)?",
    "ODC-By-1.0": r"opendatacommons\.org/licenses/by(?:/.*)?",
    "OGL-UK-3.0": r"nationalarchives\.gov\.uk/doc/open-government-licence/version/3/?",
    "Apache-2.0": r"apache\.org/licenses/license-2\.0(?:\.\w+)?",
    "MIT": r"opensource\.org/licenses?/mit(?:/|-license\.php)?",
}
_SHARE_ALIKE = re.compile(r"-SA-|^GFDL|^ODbL")


class Terms(NamedTuple):
    """Where a licence's text is, and what it asks of someone who publishes the tables."""

    url: str
    attribution: bool
    share_alike: bool
    commercial_use: bool
    derivatives: bool


def spdx(stated: str) -> str:
    """The SPDX id of a licence given by its address or its short name. One that has no id is returned as stated."""
    return _known_id(stated) or stated


def terms_of(license: str | None) -> Terms | None:
    """None for a licence that has no SPDX id."""
    if not (name := _known_id(license or "")):
        return None
    return Terms(
        url=f"https://spdx.org/licenses/{name}.html",
        attribution=name not in ("CC0-1.0", "CC-PDM-1.0"),
        share_alike=bool(_SHARE_ALIKE.search(name)),
        commercial_use="-NC-" not in name,
        derivatives="-ND-" not in name,
    )


def _known_id(stated: str) -> str | None:
    text = stated.strip().lower()
    if match := _CREATIVE_COMMONS.fullmatch(text):
        return _creative_commons_id(match)
    address = re.sub(r"^(?:https?:)?//(?:www\.)?", "", text)
    return next((name for name, form in _OTHERS.items() if text == name.lower() or re.fullmatch(form, address)), None)


def _creative_commons_id(match: re.Match[str]) -> str | None:
    terms = sorted(re.findall("nc|nd|sa", match["terms"]))
    name = "-".join(["cc", "by", *terms, match["version"]]).upper()
    if port := (match["port"] or "").upper():
        return f"{name}-{port}" if port in _PORTS.get(name, "").split() else None
    return None if match["version"] == "2.1" else name
