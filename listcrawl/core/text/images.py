"""The values that a row shows as images: a medal, a flag, a rating."""

import re

from selectolax.lexbor import LexborNode

from listcrawl.core.model import Mark

_TALLEST = 64
_MOST_WORDS, _LONGEST, _MOST_IMAGES = 5, 40, 3
_DECORATION = re.compile(
    r"\.(?:png|gif|jpe?g|svg|webp)\b|_|^\W*[a-z]?\W*$|^[\[<(].*[\]>)]$|^\w+-\d+$"
    r"|(?:icon[eo]?|ícone?|logo|logotipo|bullet|ball|dot|arrow|chevron|spacer|button|avatar|thumbnail|symbol)s?\b"
    # Icon sets name a sign and then its frame or its direction.
    r"|\b(?:check[ -]?mark|caret)\b|^check$|\b(?:check|tick|plus|minus|close|info|x)[ -](?:circle|square)"
    r"|\b(?:circle|square)d?[ -](?:check|tick|plus|minus|info)"
    r"|\b(?:image[mn]?|img|photo|foto|picture|pic|graphic|marker|item|pin|tick|blank|pixel|wiki\w+"
    r"|new|novo|updated|hot|star|link|pdf|download|edit|like|quote|share|next|previous|back|home|up|down|loading"
    r"|e-?mail|phone|facebook|twitter|instagram|linkedin|youtube|pinterest|rss|(?:open|free\w*) access\w*)\W*$",
    re.IGNORECASE,
)
_NUMBER_OR_EMOJI = re.compile(r"\d|[✓-✘✅❌★☆⭐\U0001f1e6-\U0001faff][\ufe0f✓-✘★☆⭐\U0001f1e6-\U0001faff]*")
_RATING = re.compile(r"\d.*star", re.IGNORECASE)
_FRAME = re.compile(r"^(?:flag of(?: the)?|bandeira d[aeo]s?|drapeau d[eu](?: la)?|флаг) | flag$", re.IGNORECASE)
_PHOTO = re.compile(r"avatar|thumb(?!/)|upload(?!\.)|logo|bullet|^data:|^$", re.IGNORECASE)
_VALUE_HINT = re.compile(r"flag|medal|rating|stars|emoji", re.IGNORECASE)


def image_value(node: LexborNode) -> str | None:
    """The text of a small image that stands for a value. Photographs, bullets and controls have none."""
    attributes = node.attributes
    title = node.css_first("title") if node.tag == "svg" else None
    alt = " ".join((attributes.get("alt") or attributes.get("aria-label") or (title.text() if title else "")).split())
    if not alt or len(alt) > _LONGEST or alt.count(" ") >= _MOST_WORDS:
        return None
    if attributes.get("aria-hidden") == "true" or attributes.get("role") in ("presentation", "none"):
        return None
    if _DECORATION.search(alt) and not (_NUMBER_OR_EMOJI.fullmatch(alt) or _RATING.match(alt)):
        return None
    size = attributes.get("height") or attributes.get("width") or ""
    if pixels := re.fullmatch(r"(\d{1,5})(?:\.\d+)?(?:px)?", size):
        return alt if int(pixels[1]) <= _TALLEST else None
    source = attributes.get("src") or ""
    if node.tag != "img" or _VALUE_HINT.search(f"{source[:200]} {attributes.get('class')}"):
        return alt
    is_photo = _PHOTO.search(source[:200]) or (" " in alt and re.search(r"\.(?:jpe?g|webp|avif)\b", source[:200]))
    return None if is_photo or (node.parent or node).tag in ("a", "button", "picture") else alt


def with_images(text: str, marks: list[Mark], images: list[tuple[int, str]]) -> tuple[str, list[Mark]]:
    """Write each image's value at its offset, under an `image` mark, unless the text says the same."""
    if len(images) > 10 * _MOST_IMAGES:
        return text, marks
    lower = text.lower()
    images = [image for image in dict.fromkeys(images) if not _is_said(_FRAME.sub("", image[1]).lower(), lower)]
    if len(images) > _MOST_IMAGES:
        return text, marks
    for offset, value in reversed(images):
        spaced = text[offset : offset + 1] == " "
        lead = " " if offset and (spaced or text[offset - 1] not in " ([") else ""
        tail = " " if not spaced and text[offset : offset + 1] not in ("", *",.;:)]") else ""
        added = f"{lead}{value}{tail}"
        marks = [_moved(mark, offset, len(added)) for mark in marks if mark != Mark("image", offset, offset)]
        marks.append(Mark("image", offset + len(lead), offset + len(lead) + len(value)))
        text = f"{text[:offset]}{added}{text[offset:]}"
    return text, marks


def _is_said(value: str, text: str) -> bool:
    return value in text and bool(re.search(rf"(?<![a-z\d]){re.escape(value)}(?![a-z\d])", text))


def _moved(mark: Mark, offset: int, by: int) -> Mark:
    if mark.start > offset or (mark.start == offset and mark.end > offset):
        return mark._replace(start=mark.start + by, end=mark.end + by)
    return mark._replace(end=mark.end + by) if mark.end > offset else mark
