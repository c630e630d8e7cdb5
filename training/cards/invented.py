"""Plain pages with one group each. Captured pages are mostly articles, and hold few short or small sets of records."""

from collections.abc import Iterator
from random import Random

_WORDS = ("amber", "birch", "copper", "delta", "ember", "fjord", "granite", "harbour", "iris", "juniper", "kelp")
_CARD_CLASSES = ("card", "item", "col-md-4", "flex gap-2", "css-x7k2q", "product", "row", "entry", "tile", "person", "")
_ASIDES = ("Related posts", "You may also like", "Popular now", "Read next")


def invented_pages(count: int) -> Iterator[tuple[str, str]]:
    """Each page, and the label of its group."""
    for seed in range(count):
        writer = _Writer(seed)
        yield (writer.page(writer.furniture()), "junk") if seed % 4 == 0 else (writer.page(writer.cards()), "wanted")


class _Writer(Random):
    def page(self, group: str) -> str:
        main = self.choice(("main", "div"))
        title = self.choice(("", f"<h1>{self.words(1, 4)}</h1>", f"<h1>{self.words(1, 4)}</h1>"))
        lengths = self.choice(((0,), (0, 0, 1, 2, 4)))
        before, after = (self.prose(self.choice(lengths)) for _ in range(2))
        heading = self.choice(("", f"<h2>{self.words(1, 2)}</h2>"))
        return f"<{main}>{title}{before}{heading}{group}{after}</{main}>"

    def cards(self, count: int | None = None) -> str:
        """Cards of one random template. With no tag, a card is a heading and the paragraphs after it."""
        tag, name = self.choice(("div", "div", "div", "li", "article", "a", "")), self.choice(_CARD_CLASSES)
        title = self.choice(("h2", "h3", "h4", "div") if tag else ("h3",))
        link, picture = (
            self.choice(('<a href="/a">{}</a>', "{}")[tag == "a" :]),
            self.choice(('<img src="a.jpg">', "")) * bool(tag),
        )
        fields = [
            (self.choice(("p", "div", "span")) if tag else "p", self.choice((f"field{'s' * kind}", "")), kind)
            for kind in self.sample(range(8), self.choice((1, 2, 2, 2, 3, 4)))
        ]
        longest = self.choice((2, 5))
        missing = self.choice((0, 0.3))

        def card() -> str:
            shown = [field for k, field in enumerate(fields) if k == 0 or self.random() >= missing]
            parts = "".join(f'<{part} class="{classes}">{self.value(kind)}</{part}>' for part, classes, kind in shown)
            inner = f'{picture}<{title} class="title">{link.format(self.words(2, longest))}</{title}>{parts}'
            return f'<{tag} class="{name}">{inner}</{tag}>' if tag else inner

        holder = "ul" if tag == "li" else "div"
        count = count or self.choice((3, 3, 3, 3, 3, 4, 4, 4, 5, 6, 12, 24))
        return f"<{holder}>{''.join(card() for _ in range(count))}</{holder}>"

    def furniture(self) -> str:
        def some(template: str) -> str:
            parts = range(self.randint(3, 6))
            return "".join(template.format(self.words(1, 2), self.words(1, 3), self.randint(1, 99)) for _ in parts)

        sections = "".join(f"<h2>{self.words(1, 3)}</h2>{self.prose(self.randint(1, 3))}" for _ in range(4))
        return self.choice(
            (
                f"<form>{some('<div><label>{}</label><input><p>{}</p></div>')}</form>",
                some('<div><h4>{0}</h4><ul><li><a href="/">{1}</a></li><li><a href="/">{0}</a></li></ul></div>'),
                some('<a class="x" href="/"><span>{0}</span> <span>({2})</span></a>'),
                f"{self.prose(3)}<h2>{self.choice(_ASIDES)}</h2>{self.cards(self.randint(3, 4))}",
                sections,
            )
        )

    def value(self, kind: int) -> str:
        number = self.randint(1, 28)
        texts = (
            self.words(1, 3),
            self.words(1, 2),
            self.words(1, 2),
            f"{self.words(1, 1)}@a.example",
            self.words(5, 30) + ".",
        )
        return (f"${number * 7}.00", f"{number} May 2024", f"Code: {number}", *texts)[kind]

    def prose(self, paragraphs: int) -> str:
        return "".join(
            f"<p>{self.words(10, 30)}. {self.words(10, 30)}. {self.words(5, 20)}.</p>" for _ in range(paragraphs)
        )

    def words(self, least: int, most: int) -> str:
        return " ".join(self.choices(_WORDS, k=self.randint(least, most))).capitalize()
