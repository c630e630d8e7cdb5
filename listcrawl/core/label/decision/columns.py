"""A column's fields, once its name is chosen."""

from listcrawl.core.label.decision.choices import Choice
from listcrawl.core.label.evidence.table import TableEvidence
from listcrawl.core.model import Column
from listcrawl.core.text.headers import unique_names
from listcrawl.core.values.types import ColumnType, infer_type, unit_of
from listcrawl.core.vocabulary.formats import are_durations
from listcrawl.core.vocabulary.names import LANGUAGES

_IDENTIFIERS = frozenset({"isbn", "phone", "fax", "postal code", "version", "course code", "section"})
_NOT_LENGTHS = frozenset({"time", "hours", "date", "day", "period", "score"})


def typed_columns(table: TableEvidence, choices: list[Choice], concepts: list[str]) -> list[Column]:
    names = unique_names([choice.name for choice in choices])
    return [
        _column(table, name, concept, sample.values, choice)
        for name, concept, sample, choice in zip(names, concepts, table.samples, choices, strict=True)
    ]


def _column(table: TableEvidence, name: str, concept: str, values: list[str], choice: Choice) -> Column:
    kind = _type(table, values, choice)
    unit = unit_of(values, kind, table.declared)
    return Column(name, concept, kind, choice.evidence, round(choice.confidence, 3), unit)


def _type(table: TableEvidence, values: list[str], choice: Choice) -> ColumnType:
    """The type of the values, unless the name says that they only look like it: a telephone, or a time of day."""
    key = choice.known.key if choice.known else None
    found = infer_type(values, table.declared, table.language if table.language in LANGUAGES else None)
    # The model's word is enough only where a mistake would cost something: `1.10` is not the version `1.1`.
    is_at_risk = found == "decimal" and any(value.endswith("0") and "," not in value for value in values)
    if key in _IDENTIFIERS and found in ("integer", "decimal") and (choice.evidence != "model" or is_at_risk):
        return "string"
    if found == "duration" and key in _NOT_LENGTHS and not _may_be_lengths(values, key):
        return "string"
    return found


def _may_be_lengths(values: list[str], key: str | None) -> bool:
    """Whether a column named `time` holds lengths of it: `2 h 30 min` and `1:23.45` can be nothing else."""
    return key == "time" and (are_durations(values) or any(mark in value for value in values for mark in "., "))
