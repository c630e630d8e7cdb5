"""Small plain pages of cards. Captured pages are all large, and would teach that a few short cards are never wanted."""

from collections.abc import Iterator
from random import Random

_WORDS = ("amber", "birch", "copper", "delta", "ember", "fjord", "granite", "harbour", "iris", "juniper", "kelp")
_NAMES = ("card", "item", "col-md-4", "flex gap-2", "css-x7k2q", "product", "row", "entry", "tile", "person", "")


def invented_pages(count: int) -> Iterator[str]:
    """Pages that each hold one group of cards, which is wanted."""
    return (_page(Random(seed)) for seed in range(count))


def _page(random: Random) -> str:
    def words(least: int, most: int) -> str:
        return " ".join(random.choices(_WORDS, k=random.randint(least, most))).capitalize()

    values = (
        lambda: f"${random.randint(3, 400)}.00",
        lambda: f"{random.randint(1, 28)} May 2024",
        lambda: words(1, 3),
        lambda: words(1, 2),
        lambda: words(8, 30) + ".",
        lambda: f"Code: {random.randint(100, 999)}",
    )
    fields = [
        (random.choice(("p", "div", "span")), random.choice((name, name, "")), value)
        for name, value in zip(
            ("meta", "note", "text", "info"), random.sample(values, random.randint(2, 4)), strict=False
        )
    ]
    tag, name = random.choice(("div", "div", "div", "li", "article", "")), random.choice(_NAMES)
    title = random.choice(("h2", "h3", "h4", "div") if tag else ("h3",))
    link, picture = random.choice(('<a href="/a">{}</a>', "{}")), random.choice(('<img src="a.jpg">', "")) * bool(tag)

    def card() -> str:
        parts = [
            f'<{part if tag else "p"} class="{classes}">{value()}</{part if tag else "p"}>'
            for part, classes, value in fields
        ]
        inner = f'{picture}<{title} class="title">{link.format(words(2, 5))}</{title}>{"".join(parts)}'
        return f'<{tag} class="{name}">{inner}</{tag}>' if tag else inner

    cards = "".join(card() for _ in range(random.choice((3, 3, 3, 4, 4, 5, 6, 8, 12))))
    holder, main = "ul" if tag == "li" else "div", random.choice(("main", "div"))
    heading = random.choice(("", f"<h1>{words(1, 4)}</h1>", f"<h1>{words(1, 4)}</h1><h2>{words(1, 2)}</h2>"))
    before, after = ("".join(f"<p>{words(6, 30)}.</p>" for _ in range(random.choice((0, 0, 1, 3)))) for _ in range(2))
    return f"<{main}>{heading}{before}<{holder}>{cards}</{holder}>{after}</{main}>"
