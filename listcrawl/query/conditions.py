"""A query's `where` as SQL over the rows found. The value that a column is compared with says how it is read."""

import re
from collections.abc import Callable
from typing import NamedTuple

from sqlglot import exp

from listcrawl.dataset.connection import literal
from listcrawl.query.parsing import is_word, malformed, word_of
from listcrawl.query.readings import BEFORE_UNIT, read_whole

_OPERATORS: dict[type, str] = {exp.EQ: "=", exp.NEQ: "<>", exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
_MIRRORED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")


class Readings(NamedTuple):
    """The SQL for one column's text, its number (a date's year, a duration's seconds), its date and its unit."""

    text: str
    number: str
    day: str
    unit: str


class Condition:
    """Translates one condition. Afterwards `measured` has the words whose values, and not just texts, it needs."""

    def __init__(self, node: exp.Expr | None, readings_of: Callable[[str], Readings]) -> None:
        self._readings_of = readings_of
        self.measured: set[str] = set()
        self.with_bare_numbers: dict[str, str] = {}
        """The words that are compared with a number that has no unit, and that number."""
        self.sql = self._translate(node) if node else "true"

    def _translate(self, node: exp.Expr) -> str:
        node = node.unnest()
        if isinstance(node, exp.And | exp.Or):
            return "(" + f" {node.key} ".join(map(self._translate, node.flatten())) + ")"
        if isinstance(node, exp.Not):
            return f"NOT ({self._translate(node.this)})"
        return f"NOT ({self._test(node)})" if node.args.get("negate") else self._test(node)

    def _test(self, node: exp.Expr) -> str:
        if operator := _OPERATORS.get(type(node)):
            return self._compare(node.this, operator, node.expression)
        if isinstance(node, exp.Between):
            low, high = node.args["low"], node.args["high"]
            return f"({self._compare(node.this, '>=', low)} AND {self._compare(node.this, '<=', high)})"
        if isinstance(node, exp.In) and node.expressions:
            return "(" + " OR ".join(self._compare(node.this, "=", value) for value in node.expressions) + ")"
        if isinstance(node, exp.Like | exp.ILike):
            return f"{folded(self._text(node.this))} LIKE {folded(literal(_constant(node.expression)))}"
        if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
            return f"{self._text(node.this)} IS NULL"
        raise malformed(f"{node.sql('duckdb')} is not a comparison, between, in, like or is null")

    def _compare(self, left: exp.Expr, operator: str, right: exp.Expr) -> str:
        if is_word(left) and is_word(right):
            return self._compare_columns(self._measure(left), operator, self._measure(right))
        if is_word(right):
            return self._compare(right, _MIRRORED.get(operator, operator), left)
        constant = _constant(right)
        by_text = f"{folded(self._text(left))} {operator} {folded(literal(constant))}"
        value = f"n{constant}" if _NUMBER.fullmatch(constant) else read_whole(constant, None) or _with_unit(constant)
        if not value or (right.is_string and re.match("0[0-9]+$", constant)):
            return by_text
        value, _, unit = value.partition(BEFORE_UNIT)
        cell = self._measure(left)
        by_value = _compare_value(cell, operator, value[0], value[1:])
        if unit:
            by_value = f"if({cell.unit} = {literal(unit)}, {by_value}, NULL)"
        elif value[0] == "n":
            self.with_bare_numbers[word_of(left)] = constant
        return f"coalesce({by_value}, {by_text})" if operator in ("=", "<>") else by_value

    def _compare_columns(self, left: Readings, operator: str, right: Readings) -> str:
        by_text = f"{folded(left.text)} {operator} {folded(right.text)}"
        by_value = f"coalesce({left.day} {operator} {right.day}, {left.number} {operator} {right.number}, {by_text})"
        return f"if({left.unit} <> {right.unit}, NULL, {by_value})"

    def _text(self, column: exp.Expr) -> str:
        return self._readings_of(word_of(column)).text

    def _measure(self, column: exp.Expr) -> Readings:
        self.measured.add(word_of(column))
        return self._readings_of(word_of(column))


def folded(text: str) -> str:
    """The SQL for a text in lower case and without accents."""
    return f"strip_accents(lower({text}))"


def _compare_value(cell: Readings, operator: str, tag: str, value: str) -> str:
    if tag != "d":
        return f"{cell.number} {operator} {literal(value)}::DOUBLE"
    # `March 1994` is no whole date, but it is certainly after 1990-06-01.
    year = int(value[:4])
    return f"coalesce({cell.day} {operator} DATE {literal(value)}, nullif({cell.number}, {year}) {operator} {year})"


def _with_unit(constant: str) -> str | None:
    """In a query, `1.234 km` has a decimal point."""
    value = read_whole(constant, "en")
    return value if value and BEFORE_UNIT in value else None


def _constant(node: exp.Expr) -> str:
    node = node.this if isinstance(node, exp.Cast) else node.unnest()
    if isinstance(node, exp.Literal):
        if node.is_string and re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", node.name) and not read_whole(node.name, None):
            raise malformed(f"{node.name} is not a date")
        return node.name
    if isinstance(node, exp.Neg) and node.this.is_number:
        return f"-{node.this.name}"
    raise malformed(f"{node.sql('duckdb')} is not a value; texts, dates and durations go in single quotes")
