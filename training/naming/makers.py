"""Made-up values for each kind of column, in the six languages."""

import random
from collections.abc import Callable
from datetime import date

from babel import Locale
from babel.dates import format_date
from faker import Faker

from listcrawl.core.vocabulary.names import LANGUAGES, vocabulary
from training.naming.gazetteer import LOCALES, lexicon

# The largest value of each measure, and the ways of writing it.
_MEASURES = {
    "fuel economy": (45, "{} mpg", "{} city / {} highway mpg", "{} km/l", "{}/{} MPG", "{} mpg city"),
    "size": (900, "{} MB", "{} KB", "{}K", "{} GB"),
    "dimensions": (90, "{} x {} x {} cm", "{} × {} mm", "{} x {} x {} inches"),
    "pages": (800, "{} pages", "{} pp.", "{} páginas"),
    "area": (900, "{} km²", "{} m²", "{} ha", "{} sq mi", "{} acres"),
    "length": (900, "{} km", "{} miles", "{} км"),
    "elevation": (8000, "{} m", "{} ft"),
    "duration": (25, "{} min read", "{} min", "{} minutes"),
    "age": (80, "{} years", "{} anos", "{} años", "{} ans", "{} Jahre"),
    "speed": (300, "{} km/h", "{} mph", "{} knots"),
    "power": (500, "{} hp", "{} kW", "{} cv", "{} W"),
    "temperature": (40, "{} °C", "{}°F"),
}
# How a firm that no lexicon knows says its trade, in each language.
_FIRMS = {
    "label": (
        "{} Records,{} Music,{} Recordings|Discos {},{} Discos,{} Records,Gravadora {}|Discos {},{} Records,{} Música"
        "|Disques {},{} Records,{} Musique|{} Records,{} Musik,{} Schallplatten|{} Records,{} Music,{} Рекордс"
    ),
    "publisher": (
        "{} Press,{} Books,{} Publishing|Editora {},Edições {},{} Editores|Editorial {},Ediciones {}"
        "|Éditions {},{} Éditeur|{} Verlag,Edition {}|Издательство {},{} Пресс"
    ),
}
_PORTUGUESE_WORDS = (
    "amor noite vida cidade mar sol tempo casa terra sonho caminho coração rio céu fogo vento homem mulher segredo "
    "último grande novo perdido azul silêncio viagem história sombra luz destino"
)
_LINKING_WORDS = ("the of", "o do", "el de", "le de", "der und", "и в")


class Maker:
    """Makes values in one language. A method or an entry of `_simple` is named after the column that it fills."""

    def __init__(self, language: str) -> None:
        self.position = LANGUAGES.index(language)
        self.language, self.chance = language, random.Random(language)
        self.fake = fake = Faker(LOCALES[self.position])
        fake.seed_instance(0)
        self.lexicon = lexicon()
        whole, names = self.chance.randint, Locale.parse(language).territories
        countries = [name for code, name in sorted(names.items()) if code.isalpha()]
        cities = [
            name.get("city") or zone.split("/")[-1] for zone, name in sorted(Locale.parse(language).time_zones.items())
        ]
        self._simple: dict[str, Callable[[], object]] = {
            **dict.fromkeys(("name", "actor", "author", "director", "composer", "artist", "character"), self.person),
            **dict.fromkeys(("title", "album"), self.title),
            **dict.fromkeys(("company", "manufacturer"), fake.company),
            **dict.fromkeys(("date", "born"), self.day),
            "part": lambda: self.person() if whole(0, 1) else fake.first_name(),
            "number": lambda: whole(1, 10 ** whole(2, 6)),
            "year": lambda: whole(1930, 2024),
            "years": lambda: f"{(start := whole(1960, 2010))}–{start + whole(1, 14)}",
            "lifespan": lambda: f"{(start := whole(1700, 1940))}–{start + whole(40, 85)}",
            "duration": lambda: f"{whole(2, 7)}:{whole(0, 59):02}",
            "population": lambda: f"{whole(2_000, 3_000_000):,}".replace(",", ",.. . "[self.position]),
            "percentage": lambda: f"{whole(1, 60)}{'.,'[self.position > 0]}{whole(0, 9)}%",
            "price": lambda: ("${}.99", "R$ {},90", "{},50 €", "{},00 €", "{},99 €", "{} ₽")[self.position].format(
                whole(5, 900)
            ),
            "city": lambda: self.chance.choice(cities) if whole(0, 3) else fake.city(),
            "country": lambda: self.chance.choice(countries),
            "location": lambda: f"{fake.city()}, {fake.state_abbr() if language in ('en', 'pt') else fake.country()}",
            "state": fake.administrative_unit,
            "address": fake.street_address,
            "phone": fake.phone_number,
            "email": fake.email,
            "website": lambda: f"www.{fake.domain_name()}",
            "isbn": fake.isbn13,
            "position": fake.job,
            "color": fake.color_name,
            "award": lambda: f"{self.word('award').title()} {fake.last_name()}",
            "university": lambda: f"{fake.last_name()} {vocabulary()['university'].spelled(language).title()}",
            "team": lambda: f"{self.chance.choice(cities)} {self.chance.choice(('FC', 'United', 'Bears', 'Kings'))}",
            "product": lambda: f"{self.word('brand').title()} {fake.bothify('??-###').upper()} {self.title()}",
            "height": lambda: self.chance.choice(
                (f"1.{whole(60, 99)} m", f"6 ft {whole(0, 9)} in", f"6'{whole(0, 9)}\"")
            ),
            "weight": lambda: self.chance.choice((f"{whole(55, 120)} kg", f"{whole(130, 280)} lbs")),
            "model": lambda: f"{whole(1995, 2024)} {self.word('car').title()} {fake.last_name()}",
            "engine": lambda: (
                f"{whole(1, 5)}.{whole(0, 9)}L {self.chance.choice(('V6', 'I4', 'V8'))} {self.word('engine')}"
            ),
            "availability": lambda: self.chance.choice(("In stock", "Out of stock", "Available", "Em estoque")),
            "rating": lambda: self.chance.choice(("{}.5/5", "{} stars", "{}.0 out of 5", "PG-13", "PG", "R")).format(
                whole(1, 4)
            ),
            "salary": lambda: f"${whole(30, 140)},000{self.chance.choice(('/year', ' a year', ' per year'))}",
            "description": lambda: fake.text(whole(70, 250)).replace("\n", " "),
            "reviews": lambda: self.chance.choice(("({})", "{} reviews", "({} ratings)")).format(whole(1, 900)),
            "comments": lambda: f"{whole(0, 90)} {self.chance.choice(('comments', 'Comments', 'replies'))}",
            "category": lambda: self.word("subject").title(),
            "headline": lambda: fake.sentence(whole(5, 10)).rstrip(".").title(),
            "type": lambda: self.word("status").title(),
        }

    def column(self, key: str, count: int) -> list[str]:
        if key == "rank":
            return [str(number) for number in range(1, count + 1)]
        if key in _MEASURES and (key not in self._simple or self.chance.random() < 0.3):
            form, most = self.chance.choice(_MEASURES[key][1:]), _MEASURES[key][0]
            return [form.format(*(self.chance.randint(most // 8, most) for _ in range(3))) for _ in range(count)]
        if key in self._simple:
            return [str(self._simple[key]()) for _ in range(count)]
        if key in _FIRMS:
            return self.chance.choices([self.firm(key) for _ in range(3)], k=count)
        case = str.title if self.chance.random() < 0.5 else str
        return [case(self.word(key)) for _ in range(count)]

    def firm(self, trade: str) -> str:
        if self.chance.random() < 0.4:
            return self.word(trade).title()
        forms = _FIRMS[trade].split("|")[self.position].split(",")
        return self.chance.choice(forms).format(self.chance.choice((self.fake.last_name, self.fake.word))().title())

    def word(self, kind: str) -> str:
        words = [word for word in self.lexicon[kind] if (word[0] >= "\u0400") == (self.language == "ru")]
        return self.chance.choice(words or self.lexicon[kind])

    def person(self) -> str:
        return f"{self.fake.first_name()} {self.fake.last_name()}"

    def title(self) -> str:
        count = self.chance.randint(1, 3)
        words = (
            self.chance.sample(_PORTUGUESE_WORDS.split(), count) if self.language == "pt" else self.fake.words(count)
        )
        words = [word.title() if self.language in ("en", "pt", "de") else word for word in words]
        if self.chance.random() < 0.5:
            words.insert(count - 1, _LINKING_WORDS[self.position].split()[count > 1])
        title = " ".join(words)
        return title[0].upper() + title[1:]

    def day(self) -> str:
        day = date.fromordinal(self.chance.randint(710_000, 739_000))
        return format_date(day, self.chance.choice(("long", "long", "medium", "yyyy-MM-dd")), self.language).replace(
            "\u202f", " "
        )
