"""The extraction options, defined once: `min_rows=` in Python, `--min-rows` and `LISTCRAWL_MIN_ROWS` elsewhere."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from listcrawl.core.errors import UsageError
from listcrawl.core.model import FORMS

if TYPE_CHECKING:
    from listcrawl.core.recipe import Recipe

RULES = ("csp", "mc", "uc", "cmv", "ccsp", "cmcl", "cmct")
SEGMENTERS = {
    "auto": "listcrawl.core.segment.auto:segment",
    "listextract": "listcrawl.baselines.listextract:segment",
    **dict.fromkeys(RULES, "listcrawl.baselines.rules:segment"),
}
"""Where each segmenter's function is. It is imported when it is first used."""
LABELLERS = {
    "auto": "listcrawl.core.label.decision:name_columns",
    "c1": "listcrawl.baselines.costa:c1",
    "c2": "listcrawl.baselines.costa:c2",
    "none": "listcrawl.core.label.labellers:no_names",
}
_LONGEST_ROW = 500
_BOOLEANS = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


def _option(default: Any, kind: type, description: str, choices: tuple[str, ...] = ()) -> Any:
    return field(default=default, metadata={"kind": kind, "help": description, "choices": choices})


@dataclass(frozen=True, slots=True)
class Options:
    """How lists become tables. Each field's metadata has its `kind`, `help` and `choices`."""

    segmenter: str = _option("auto", str, "How rows are split into cells.", tuple(SEGMENTERS))
    labeller: str = _option("auto", str, "How columns are named.", tuple(LABELLERS))
    index: str | None = _option(None, str, "An index folder, made by `listcrawl index`, to consult.")
    search_wiki: str | None = _option(None, str, "The URL of a MediaWiki to search for column names.")
    min_rows: int = _option(2, int, "Reject lists with fewer rows.")
    max_row_length: int | None = _option(
        None,
        int,
        f"Reject lists with a row of more characters, unless 0.  [default: {_LONGEST_ROW}, or 0 with select]",
    )
    require_separators: bool = _option(True, bool, "Reject lists in which most rows have no separator or markup.")
    keep_citations: bool = _option(False, bool, "Keep footnotes and bibliographies.")
    keep_all: bool = _option(False, bool, "Skip every filter, and keep lists of one column too.")
    min_confidence: float = _option(0.0, float, "Reject tables that are less likely than this to be right.")
    forms: str = _option(",".join(FORMS), str, "Which forms of rows are read, with commas between.")
    group: bool = _option(True, bool, "Join the blocks that are one table, with what sets them apart as columns.")
    select: str | None = _option(None, str, "Read only what is, or is inside, such an element, and filter none of it.")
    match: str | None = _option(None, str, "Keep only tables in which a row or a heading holds this pattern.")
    recipe: Recipe | None = _option(None, str, "Read only the table of this recipe, made by `listcrawl learn`.")  # noqa: RUF009

    def __post_init__(self) -> None:
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata["choices"]
            if choices and value not in choices:
                raise UsageError(f"{option.name} must be one of {', '.join(choices)}, not {value!r}")
        for name in ("min_rows", "max_row_length"):
            if (getattr(self, name) or 0) < 0:
                raise UsageError(f"{name} must be 0 or more, not {getattr(self, name)}")
        if not 0 <= self.min_confidence <= 1:
            raise UsageError(f"min_confidence must be between 0 and 1, not {self.min_confidence}")
        object.__setattr__(self, "forms", _checked_forms(self.forms))
        if self.select is not None:
            _check_selector(self.select)
        if self.match is not None:
            _check_pattern(self.match)
        if self.recipe is not None:
            object.__setattr__(self, "recipe", _checked_recipe(self.recipe))

    @property
    def row_limit(self) -> int:
        """The `max_row_length` in force. What the user has selected has none but their own."""
        if self.max_row_length is None:
            return 0 if self.select else _LONGEST_ROW
        return self.max_row_length

    def reads(self, form: str) -> bool:
        return form in self.forms.split(",")

    def rejects(self, furniture: str) -> bool:
        """Whether lists of this kind, `menu` or `citation`, are left out."""
        return not (self.keep_all or self.select) and not (furniture == "citation" and self.keep_citations)

    @classmethod
    def of(cls, **given: Any) -> Options:
        """Options from what a user passed, as values or as text. None leaves the default."""
        kinds = {option.name: option.metadata["kind"] for option in fields(cls)}
        if unknown := sorted(given.keys() - kinds.keys()):
            raise UsageError(f"unknown option {unknown[0]!r}; the options are {', '.join(kinds)}")
        return cls(**{name: convert(name, value, kinds[name]) for name, value in given.items() if value is not None})

    @classmethod
    def from_settings(cls, get: Callable[[str], Any]) -> Options:
        """Options from settings or environment variables. An empty one counts as not set."""
        values = {option.name: get(setting_name(option.name)) for option in fields(cls)}
        return cls.of(**{name: value for name, value in values.items() if value != ""})


def setting_name(option: str) -> str:
    return f"LISTCRAWL_{option.upper()}"


def convert(name: str, value: Any, kind: type) -> Any:
    """The value as `kind`, or a UsageError that names the option."""
    try:
        if name == "recipe":
            return value
        if kind is bool:
            return _BOOLEANS[str(value).strip().lower()]
        if name == "forms" and isinstance(value, list | tuple | set | frozenset):
            return ",".join(value)
        if name == "match" and isinstance(value, re.Pattern):
            flags = "".join(letter for letter in "aimsx" if value.flags & re.RegexFlag[letter.upper()])
            return f"(?{flags}){value.pattern}" if flags else value.pattern
        return os.fspath(value) if kind is str else kind(str(value))
    except (KeyError, TypeError, ValueError):
        raise UsageError(f"{name} must be {_KINDS[kind]}, not {value!r}") from None


def _checked_forms(given: str) -> str:
    """The forms in one spelling, so that equal choices compare equal."""
    names = given.lower().replace(",", " ").split()
    if not names or not set(names) <= set(FORMS):
        raise UsageError(f"forms must be one or more of {', '.join(FORMS)}, not {given!r}")
    return ",".join(form for form in FORMS if form in names)


def _checked_recipe(given: Any) -> Recipe:
    """A file is read at once, so that workers on other machines need not see it."""
    from listcrawl.core.recipe import Recipe

    if not isinstance(given, Recipe | str | os.PathLike):
        raise UsageError(f"recipe must be a Recipe or the path of its file, not {type(given).__name__}")
    recipe = given if isinstance(given, Recipe) else Recipe.load(given)
    try:
        Options(select=recipe.rows.select, match=recipe.rows.match)
        _check_selector(recipe.rows.css or "*", "css")
    except UsageError as error:
        raise UsageError(f"{given} is not a usable recipe: {error}") from None
    return recipe


def _check_selector(selector: str, name: str = "select") -> None:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(selector)
    except (SelectolaxError, UnicodeError):
        raise UsageError(f"{name} must be a CSS selector, such as '#films ul', not {selector!r}") from None


def _check_pattern(pattern: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise UsageError(f"match must be a regular expression, not {pattern!r}: {error}") from None
