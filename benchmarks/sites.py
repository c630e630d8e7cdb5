"""Made-up sites whose like pages differ as real ones do: in their rows, their optional fields and their neighbours."""

from collections.abc import Callable
from html import escape
from random import Random
from typing import NamedTuple

Cells = list[str | None]

_WORDS = "Quiet Harbour Salt Road Paper Moons Low Tide Winter Glass North Amber Field Last Orchard Blue Hour Iron Fog"
_FIRST = "Ana Rui Eva Tomas Ingrid Joao Mei Omar Lucia Anne-Marie Kofi Priya"
_LAST = "Reis Costa Lind O'Neill Okafor Tanaka Silva Berg Novak Haddad McAllister"
_CITIES = ("Leeds", "Porto", "New York", "São Paulo", "Oslo", "St. Louis", "Cape Town")
_MONTHS = ("January", "March", "May", "June", "October", "December")
_MENU = '<nav><ul><li><a href="/">Home</a><li><a href="/a">About – us</a><li><a href="/c">Contact (form)</a></ul></nav>'


class Values(Random):
    def title(self) -> str:
        words = " ".join(self.sample(_WORDS.split(), self.randint(1, 3)))
        odd = ["The {}", "{} of the North", "{}: Part II", "{} 2", "Goodbye, {}", "{}!", "{} & Sons"]
        return self.choice(odd).format(words) if self.random() < 0.3 else words

    def person(self) -> str:
        return f"{self.choice(_FIRST.split())} {self.choice(_LAST.split())}"

    def year(self) -> str:
        return str(self.randint(1950, 2024))

    def date(self) -> str:
        return f"{self.choice(_MONTHS)} {self.randint(1, 28)}, {self.year()}"

    def price(self) -> str:
        return f"${self.randint(1, 1500):,}.{self.randint(0, 99):02}"

    def city(self) -> str:
        return self.choice(_CITIES)

    def sentence(self) -> str:
        return " ".join(self.choices(_WORDS.lower().split(), k=self.randint(5, 25))).capitalize() + "."

    def maybe(self, value: str, share: float = 0.75) -> str | None:
        return value if self.random() < share else None


class Site(NamedTuple):
    """`row` gives a row's markup and the cells that are wanted of it. `holder` has `{}` for the rows."""

    form: str
    heading: str
    holder: str
    row: Callable[[Values], tuple[str, Cells]]
    between: str = ""


def _tag(markup: str, value: str | None) -> str:
    return markup.format(escape(value)) if value else ""


def _film(v: Values) -> tuple[str, Cells]:
    year, title, who = cells = [v.year(), v.title(), v.maybe(v.person())]
    return f"<li>{year} – {_tag('<i>{}</i>', title)}{_tag(' ({})', who)}</li>", cells


def _staff(v: Values) -> tuple[str, Cells]:
    who, city, room = v.person(), v.city(), f"Room {v.randint(1, 420)}"
    return f"<li>{who}, {room}, {city} | ext. {v.randint(100, 999)}</li>", [*who.split(), city]


def _result(v: Values) -> tuple[str, Cells]:
    cells = [str(v.randint(1, 60)), v.person(), v.city(), f"{v.randint(14, 59)}:{v.randint(0, 59):02}"]
    return f"<li>{' '.join(cells)}</li>", list(cells)


def _term(v: Values) -> tuple[str, Cells]:
    start = v.randint(1900, 2010)
    who, first, last, city = cells = [v.person(), str(start), str(start + v.randint(1, 9)), v.maybe(v.city())]
    return f'<li><a href="/p">{who}</a> ({first}–{last}){_tag(", born in {}", city)}</li>', cells


def _concert(v: Values) -> tuple[str, Cells]:
    date, title, price = cells = [v.date(), v.title(), v.maybe(v.price())]
    return f"<b>{date}</b>: {_tag('{}', title)}{_tag(' - {}', price)}", cells


def _book(v: Values) -> tuple[str, Cells]:
    title, who, year = cells = [v.title(), v.person(), v.year()]
    return f"<p>{_tag('“{}”', title)} by {who} ({year})</p>", list(cells)


def _entry(v: Values) -> tuple[str, Cells]:
    title, who, year = cells = [v.title(), v.person(), v.maybe(v.year())]
    return f"{_tag('<dt>{}</dt>', title)}<dd>{who}{_tag(', {}', year)}</dd>", cells


def _product(v: Values) -> tuple[str, Cells]:
    title, price, count = v.title(), v.price(), v.maybe(str(v.randint(2, 900)))
    old, badge = v.maybe(v.price(), 0.3), v.maybe(v.choice(["New", "Sale"]), 0.3)
    amount = f"<del>{old}</del> <ins>{price}</ins>" if old else price
    return (
        f'<div class="item p{v.randint(1, 999)}">{_tag("<span class=badge>{}</span>", badge)}<a href="/x"><img src=x>'
        f"</a>{_tag('<h3 class=name>{}</h3>', title)}{_tag('<span class=reviews>{} reviews</span>', count)}"
        f'<p class="price">{amount}</p><button>Add to cart</button></div>'
    ), [title, count, price]


def _job(v: Values) -> tuple[str, Cells]:
    title, city, pay, date = cells = [v.title(), v.maybe(v.city()), v.maybe(v.price(), 0.6), v.date()]
    facts = _tag("<dt>Place</dt><dd>{}</dd>", city) + _tag("<dt>Pay</dt><dd>{}</dd>", pay)
    facts += _tag("<dt>Contact</dt><dd>{}</dd>", v.maybe(v.person(), 0.3))
    return f"<li>{_tag('<h4><a href=/j>{}</a></h4>', title)}<dl>{facts}</dl><small>Posted {date}</small></li>", cells


def _post(v: Values) -> tuple[str, Cells]:
    tags = v.sample(_WORDS.lower().split(), v.randint(0, 3))
    title, who, date, text, _ = cells = [v.title(), v.person(), v.date(), v.sentence(), ", ".join(tags) or None]
    links = "".join(f'<a class="tag" href="/t">{tag}</a>' for tag in tags)
    return (
        f'<article>{_tag("<h3>{}</h3>", title)}<div class="text-sm gray">{who} · {date}</div><p>{text}</p>'
        f'<div class="flex gap">{links}</div><a href="/r">Read more</a></article>'
    ), cells


def _talk(v: Values) -> tuple[str, Cells]:
    title, who, text = cells = [v.title(), v.person(), v.maybe(v.sentence())]
    return f'{_tag("<h3>{}</h3>", title)}<p class="speaker">Speaker: {who}</p>{_tag("<p>{}</p>", text)}', cells


def _house(v: Values) -> tuple[str, Cells]:
    title, city, price = cells = [v.title(), v.city(), v.maybe(v.price())]
    return f"<div>{_tag('<div><b>{}</b></div>', title)}<div>{city}</div>{_tag('<div>{}</div>', price)}</div>", cells


SITES = {
    "films": Site("text", "Films", "<ul>{}</ul>", _film),
    "staff": Site("text", "", '<ul class="people">{}</ul>', _staff),
    "results": Site("text", "Results of {year}", "<ol>{}</ol>", _result),
    "mayors": Site("text", "Mayors of {name}", "<ul>{}</ul>", _term),
    "concerts": Site("text", "Concerts", '<p>Book early.</p><div class="dates">{}</div>', _concert, "<br>"),
    "books": Site("text", "Books", "<div>{}</div>", _book),
    "plays": Site("text", "Plays", "<dl>{}</dl>", _entry),
    "shop": Site("cards", "", '<div class="grid">{}</div>', _product),
    "jobs": Site("cards", "Open positions", '<ul class="jobs">{}</ul>', _job),
    "blog": Site("cards", "Posts", "<div>{}</div>", _post),
    "talks": Site("cards", "Programme", '<div class="talks">{}</div>', _talk),
    "houses": Site("cards", "For sale", "<div>{}</div>", _house),
}


def page(site: Site, seed: int, count: int) -> tuple[str, list[Cells]]:
    """A page with so many rows, among other sections in any order. Some of those have rows of the very same build."""
    v = Values(seed)
    name = v.person()

    def section(heading: str, holder: str, rows: list[str], between: str = "") -> str:
        return f"<section>{_tag('<h2>{}</h2>', heading)}{holder.format(between.join(rows))}</section>"

    def twin(heading: str) -> str:
        return section(heading, site.holder, [site.row(v)[0] for _ in range(v.randint(2, 6))], site.between)

    rows = [site.row(v) for _ in range(count)]
    awards = [f"<li>{v.title()} Prize, {v.year()} – {v.choice(['won', 'nominated'])}</li>" for _ in range(4)]
    others = [section("Awards", "<ul>{}</ul>", awards), section("About", "<p>{}</p>", [v.sentence()])]
    others += [section("Links", "<ul>{}</ul>", [f'<li><a href="/l">{v.title()}</a></li>' for _ in range(3)])]
    others += [twin("You may also like" if site.form == "cards" else "Members" if site.heading else "Related")]
    parts = v.sample(others, v.randint(1, len(others)))
    if rows:
        own = section(site.heading.format(year=v.year(), name=name), site.holder, [m for m, _ in rows], site.between)
        parts.insert(v.randint(0, len(parts)) if site.heading else 0, v.choice(["{}", "<div>{}</div>"]).format(own))
    html = f'<html lang="en"><title>{name}</title>{_MENU}<main><h1>{name}</h1>{"".join(parts)}</main><footer>©</footer>'
    return html, [cells for _, cells in rows]
