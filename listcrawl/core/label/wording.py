"""A page's own words as a column's name."""

import re

_LONGEST_LABEL, _MOST_WORDS = 40, 5
_ASIDE = re.compile(r"\s?\([^()]*\)|\[.*")
_EDGES = " \t\n:：*•·|-–—=>»,;"


def bare_label(text: str) -> str:
    """A header or a prefix without its colon, and without asides as in `Spouse(s)` and `Population (2020)`."""
    return _ASIDE.sub("", text).strip(_EDGES)


def as_label(text: str, language: str) -> str | None:
    """The page's words as a column's name, or None if they cannot be one. Only acronyms and German keep capitals."""
    words = bare_label(text).split()
    label = " ".join(words)
    if len(words) > _MOST_WORDS or len(label) > _LONGEST_LABEL or not any(map(str.isalpha, label)):
        return None
    if "(" in label or ")" in label:
        return None
    if language == "de":
        return label
    shouted = label.isupper() and len(label) > 4 and label.replace(" ", "").isalpha()
    return " ".join(word if word.isupper() and len(word) > 1 and not shouted else word.lower() for word in words)
