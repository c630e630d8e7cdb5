"""From a query's text to what it asks for. sqlglot reads the SQL; the names in it are words, not identifiers."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

import sqlglot
from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

from listcrawl.core.errors import UsageError

_EXAMPLE = "select year, title from filmography where year > 1990 order by year limit 10"
_PLAIN_SQL = "--sql takes any DuckDB SQL"
_CLAUSES = {"expressions", "from", "from_", "where", "order", "limit", "offset", "distinct"}
_CLAUSE_STARTS = {
    *(TokenType.SELECT, TokenType.FROM, TokenType.WHERE, TokenType.ORDER_BY, TokenType.LIMIT, TokenType.OFFSET),
    *(TokenType.GROUP_BY, TokenType.HAVING, TokenType.JOIN, TokenType.SEMICOLON),
}
_BETWEEN_NAMES = {TokenType.COMMA, TokenType.ALIAS, TokenType.DISTINCT, TokenType.ASC, TokenType.DESC}
_PART = re.compile(r"(link|unit)\s*\(\s*(.+?)\s*\)", re.IGNORECASE)
_MAX_LIMIT = 2**62


@dataclass(frozen=True, slots=True)
class Selected:
    """A column asked for, and its heading in the result."""

    word: str
    label: str


@dataclass(frozen=True, slots=True)
class Statement:
    """A query. No `selected` stands for `*`, and no `topics` for every table."""

    selected: tuple[Selected, ...] = ()
    topics: tuple[str, ...] = ()
    condition: exp.Expr | None = None
    order: tuple[tuple[str, bool], ...] = ()
    """Each column to sort by, and whether it descends."""
    limit: int | None = None
    offset: int = 0

    @property
    def compared(self) -> list[str]:
        """The columns that the condition names."""
        return [word_of(column) for column in self.condition.find_all(exp.Column)] if self.condition else []


def parse(text: str | None) -> Statement:
    """The query, or a UsageError that says what is wrong with it. No text asks for every row's text and place."""
    select = _parse_select("select page_title, section, row_text" if text is None else text)
    if extra := [name for name, value in select.args.items() if value and name not in _CLAUSES]:
        raise malformed(f"{extra[0].strip('_')} is not part of this query language; {_PLAIN_SQL}")
    selected = _selected(select)
    where, order = select.args.get("where"), select.args.get("order")
    return Statement(
        selected=selected,
        topics=_topics(select),
        condition=where.this if where else None,
        order=tuple(_sort_key(key, selected) for key in order.expressions) if order else (),
        limit=_count(select, "limit"),
        offset=_count(select, "offset") or 0,
    )


def malformed(problem: str) -> UsageError:
    return UsageError(f'cannot read the query: {problem}. A query looks like "{_EXAMPLE}"')


def part_of(word: str) -> tuple[str, str | None]:
    """The column that a word names, and which part of it: `link(title)` is the link of `title`."""
    part = _PART.fullmatch(word)
    return (part[2], part[1].lower()) if part else (word, None)


def is_word(node: exp.Expr) -> bool:
    return isinstance(node, exp.Column | exp.Anonymous)


def word_of(node: exp.Expr) -> str:
    """The name of the column that the node is, or `link(NAME)` or `unit(NAME)`."""
    if isinstance(node, exp.Anonymous) and node.name.lower() in ("link", "unit") and len(node.expressions) == 1:
        return f"{node.name.lower()}({word_of(node.expressions[0])})"
    if not isinstance(node, exp.Column) or node.table or not isinstance(node.this, exp.Identifier) or not node.name:
        raise malformed(f"{node.sql('duckdb')} is not a column's name; {_PLAIN_SQL}")
    return node.name


def _parse_select(text: str) -> exp.Select:
    try:
        tokens = sqlglot.tokenize(text, "duckdb")
        if not tokens or tokens[0].token_type != TokenType.SELECT:
            raise malformed("it does not start with select (--keyword searches for words)")
        statements = [found for found in sqlglot.parse(_with_names_quoted(text, tokens), "duckdb") if found]
    except ParseError as error:
        raise malformed(f"it goes wrong at {error.errors[0]['highlight']!r}" if error.errors else str(error)) from None
    except SqlglotError:
        raise malformed("a quote or a comment is not closed") from None
    except RecursionError:
        raise malformed("it is nested too deeply") from None
    if len(statements) != 1 or not isinstance(statements[0], exp.Select):
        raise malformed(f"it must be one select; {_PLAIN_SQL}")
    return statements[0]


def _with_names_quoted(text: str, tokens: list[Token]) -> str:
    """Lets `select release date from cast` be written without quotes. All of `from` becomes one name."""
    starts = [position for position, token in enumerate(tokens) if token.token_type in _CLAUSE_STARTS]
    clauses = [(tokens[start], tokens[start + 1 : end]) for start, end in pairwise([*starts, len(tokens)])]
    return " ".join(_clause(text, keyword, body) for keyword, body in clauses)


def _clause(text: str, keyword: Token, body: list[Token]) -> str:
    if not body and keyword.token_type != TokenType.SEMICOLON:
        raise malformed(f"nothing follows {keyword.text.lower()}")
    if keyword.token_type == TokenType.FROM:
        return f"FROM {_topic_list(text, body)}"
    if keyword.token_type not in (TokenType.SELECT, TokenType.ORDER_BY):
        return _source(text, [keyword, *body])
    commas = [True, *(token.token_type == TokenType.COMMA for token in body), True]
    if (True, True) in pairwise(commas):
        raise malformed(f"a column is missing beside a comma after {keyword.text.lower()}")
    runs = [list(run) for _, run in groupby(body, lambda token: token.token_type in _BETWEEN_NAMES)]
    return " ".join([keyword.text, *(_name_or_source(text, run) for run in runs)])


def _name_or_source(text: str, run: list[Token]) -> str:
    source = _source(text, run)
    if (part := _PART.fullmatch(source)) and not part[2].startswith('"'):
        return f"{part[1]}({_quoted(part[2])})"
    words = source.replace("_", " ").replace("-", " ").split()
    is_name = words and all(word.isalnum() for word in words) and not source.isdigit() and " -" not in source
    is_syntax = run[0].token_type in _BETWEEN_NAMES or run[0].text.lower() == "nulls"
    return _quoted(" ".join(source.split())) if is_name and not is_syntax else source


def _topic_list(text: str, body: list[Token]) -> str:
    if any(token.token_type in (TokenType.L_PAREN, TokenType.UNION) for token in body):
        raise malformed(f"from takes words of a page's title or headings; {_PLAIN_SQL}")
    words = [token.text.replace(",", " ") if _is_quoted(token) else _source(text, [token]) for token in body]
    return _quoted(" ".join(words))


def _is_quoted(token: Token) -> bool:
    return token.token_type in (TokenType.STRING, TokenType.IDENTIFIER)


def _source(text: str, tokens: list[Token]) -> str:
    return text[tokens[0].start : tokens[-1].end + 1]


def _quoted(name: str) -> str:
    return exp.to_identifier(name, quoted=True).sql("duckdb")


def _selected(select: exp.Select) -> tuple[Selected, ...]:
    if len(select.expressions) == 1 and select.expressions[0].sql() == "*":
        return ()
    selected = tuple(map(_selection, select.expressions))
    labels = [column.label for column in selected]
    if not selected:
        raise malformed("it selects no column")
    if repeated := [label for label in labels if labels.count(label) > 1]:
        raise malformed(f"{repeated[0]} is selected twice")
    return selected


def _selection(node: exp.Expr) -> Selected:
    word = word_of(node.unalias())
    column, part = part_of(word)
    return Selected(word, node.alias or (f"{column}_{part}" if part else word))


def _topics(select: exp.Select) -> tuple[str, ...]:
    table = select.find(exp.Table)
    if not table or table.name == "*":
        return ()
    topics = tuple(" ".join(topic.split()) for topic in table.name.split(","))
    if not all(any(character.isalnum() for character in topic) for topic in topics):
        raise malformed("from needs a word of a page's title or headings")
    return topics


def _sort_key(key: exp.Ordered, selected: tuple[Selected, ...]) -> tuple[str, bool]:
    descends = bool(key.args.get("desc"))
    if key.args.get("nulls_first"):
        raise malformed("empty cells always sort last")
    if not key.this.is_int:
        word = word_of(key.this)
        return next((column.word for column in selected if column.label == word), word), descends
    if not 1 <= (position := int(key.this.to_py())) <= len(selected):
        raise malformed(f"order by {position} names no selected column")
    return selected[position - 1].word, descends


def _count(select: exp.Select, clause: str) -> int | None:
    if not (node := select.args.get(clause)):
        return None
    if not isinstance(node.expression, exp.Literal) or not node.expression.is_int or node.args.get("limit_options"):
        raise malformed(f"{clause} takes a whole number")
    return min(int(node.expression.name), _MAX_LIMIT)
