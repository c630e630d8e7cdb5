"""What narrows a dataset down to some of its tables. Queries and exports share it."""

from dataclasses import dataclass

from listcrawl.core.errors import UsageError
from listcrawl.dataset.connection import literal
from listcrawl.query.patterns import keyword_test

AROUND = "concat_ws(' > ', page_title, array_to_string(section, ' > '), lead_in, parent)"
"""The SQL for the text that all of a table's rows share."""


@dataclass(frozen=True, slots=True)
class Filters:
    keywords: tuple[str, ...] = ()
    min_confidence: float = 0.0
    language: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.min_confidence, int | float) or not 0 <= self.min_confidence <= 1:
            raise UsageError(f"min_confidence must be between 0 and 1, not {self.min_confidence!r}")
        if not all(isinstance(keyword, str) and keyword.strip() for keyword in self.keywords):
            raise UsageError("a keyword must be a word or a phrase")

    def tests(self) -> dict[str, str]:
        """The SQL of each filter on `tables`, under words that complete "no table ..."."""
        tests = {}
        if self.language:
            tag = literal(self.language.strip().lower().replace("_", "-") + "-")
            tests[f"is in the language {self.language}"] = (
                f"starts_with(replace(lower(language), '_', '-') || '-', {tag})"
            )
        if self.min_confidence:
            wanted = f"has a confidence of {self.min_confidence:g} or more"
            tests[wanted] = f"confidence >= {float(self.min_confidence)}::FLOAT"
        for keyword in self.keywords:
            in_lines = f"list_bool_or(list_transform(lines, lambda line: {keyword_test('line', keyword)}))"
            tests[f"holds the keyword {keyword!r}"] = f"({keyword_test(AROUND, keyword)} OR {in_lines})"
        return tests

    @property
    def sql(self) -> str:
        return " AND ".join(self.tests().values()) or "true"
