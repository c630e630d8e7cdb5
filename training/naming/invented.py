"""Made-up tables. They teach the kinds of list and of column that the labelled lists lack in some language."""

import random
from collections.abc import Iterator
from pathlib import Path

from listcrawl.core.label.headings import Surroundings, read_surroundings
from listcrawl.core.label.learned.features import table_features
from listcrawl.core.label.samples import Cell, ColumnSample, sample_table
from listcrawl.core.model import CandidateList, Column, Mark, PageInfo, Row, Table
from listcrawl.core.vocabulary.names import LANGUAGES, vocabulary
from training.naming.lessons import Answer, Lesson, bare_lesson, context_lesson
from training.naming.makers import Maker

_FILMS = "Filmography|Filmografia|Filmografía|Filmographie|Filmografie|Фильмография"
_RECORDS = "Discography|Discografia|Discografía|Discographie|Diskografie|Дискография"
# Headings in the order of LANGUAGES, and the columns of lists under them.
_LISTS = {
    _FILMS: ("year title part", "year title part", "title year part", "year title", "title year"),
    _RECORDS: ("year album", "album year", "album year label", "year album label", "album label year"),
    "Films|Filmes|Películas|Films|Filme|Фильмы": (
        "title year director",
        "year title director",
        "title director year",
        "title year director genre",
    ),
    "Items|Itens|Datos|Données|Daten|Данные": ("name number", "name price", "name date"),
    "Cast|Elenco|Reparto|Distribution|Besetzung|В ролях": ("actor character",),
    "Track listing|Faixas|Lista de canciones|Liste des titres|Titelliste|Список композиций": (
        "title duration",
        "rank title duration",
        "title composer duration",
    ),
    "Members|Integrantes|Miembros|Membres|Mitglieder|Состав": ("name instrument", "name instrument years"),
    "Awards|Prêmios|Premios|Récompenses|Auszeichnungen|Награды": ("year award", "award year", "year award title"),
    "Twin towns|Cidades-irmãs|Ciudades hermanadas|Jumelages|Partnerstädte|Города-побратимы": (
        "city country",
        "city country year",
    ),
    "Books|Livros|Libros|Livres|Bücher|Книги": (
        "title year",
        "title author year",
        "title publisher year",
        "title author price",
    ),
    "People|Personalidades|Personas|Personnalités|Personen|Персоналии": ("name lifespan occupation", "name occupation"),
    "Cities|Cidades|Ciudades|Villes|Städte|Города": (
        "city population",
        "rank city population",
        "city country population",
    ),
    "Countries|Países|Países|Pays|Länder|Страны": ("country city", "country percentage", "country population"),
    "Concerts|Shows|Conciertos|Concerts|Konzerte|Концерты": ("date city", "date city country"),
    "Contacts|Contatos|Contactos|Contacts|Kontakte|Контакты": ("name phone", "name email", "company address phone"),
}
# Records as a scraper of shops, directories and job boards delivers them.
_FILES = (
    "name address phone cuisine", "title author publisher isbn date price", "position company location date",
    "title director genre year duration", "name team height weight born", "university website phone type city",
    "product manufacturer price color", "name email phone city country", "company address website state",
    "album artist label genre", "city country population percentage", "name occupation nationality",
    "model price engine fuel_economy", "product size dimensions weight availability", "title rating pages price",
    "name area length elevation", "name age salary date", "model speed power temperature", "title author isbn price",
    "name number number",
)  # fmt: skip
_CARDS = (
    "headline description date", "category headline author date", "headline date description", "product price",
    "product rating reviews price", "manufacturer product price availability", "date headline location",
    "position company location salary date", "name position email phone", "name position description",
    "headline author date comments", "category headline description duration", "company address phone rating",
)  # fmt: skip
_CONTEXTS = ("year", "year", "date", "years", "country", "country", "state", "city", "team", "name", "genre")
_ALSO = {
    "album": "title",
    "rank": "number",
    "number": "value",
    "part": "character",
    "character": "part",
    "actor": "name",
    "instrument": "role",
    "lifespan": "years",
    "award": "name",
    "university": "name",
    "product": "name",
    "position": "title",
    "manufacturer": "brand",
    "location": "city",
    "website": "url",
    "occupation": "description",
    "years": "period",
    "born": "date",
    "director": "name",
    "author": "name",
    "artist": "name",
    "model": "name",
}
_CONCEPTS = {"years": "period", "born": "date", "team": "organization"}


def invented_lessons() -> Iterator[Lesson]:
    for position, language in enumerate(LANGUAGES):
        maker = Maker(language)
        for headings, layouts in _LISTS.items():
            for number, layout in enumerate(layouts * 4):
                yield _list_lesson(maker, headings.split("|")[position], layout.split(), f"{language}{number}")
        for number, layout in enumerate(_FILES * (10 if language == "en" else 3)):
            keys = [key.replace("_", " ") for key in layout.split()]
            keys = maker.chance.sample(keys, len(keys) - maker.chance.randint(0, 1))
            columns = [maker.column(key, 6) for key in keys]
            yield bare_lesson(columns, list(map(_answer, keys)), language, f"{language}{number % 3}", 0.5)
        for number, layout in enumerate(_CARDS * (6 if language == "en" else 1)):
            yield _card_lesson(maker, layout.split(), f"{language}{number % 3}")
        for number, key in enumerate(_CONTEXTS * 3):
            yield context_lesson(maker.column(key, 4), _answer(key), language, Surroundings(), f"{language}{number}")
    yield from _written_contexts()


def _written_contexts() -> Iterator[Lesson]:
    chance = random.Random(0)
    for line in Path(__file__).with_name("contexts.txt").read_text("utf-8").splitlines()[2:]:
        concept, names, language, values = line.split(" | ")
        answer = Answer((concept,), {key: 0.7 if k else 1.0 for k, key in enumerate(names.split(", "))})
        for number in range(10):
            chosen = chance.sample(values.split(", "), min(chance.randint(2, 4), values.count(", ")))
            around = Surroundings(chance.choice(chance.choice(list(_LISTS)).split("|")[:2]))
            yield context_lesson(chosen, answer, language, around, f"context{number}")


def _card_lesson(maker: Maker, keys: list[str], origin: str) -> Lesson:
    count = maker.chance.randint(3, 8)
    linked = [key in ("headline", "product", "category", "author") and maker.chance.random() < 0.8 for key in keys]
    samples = []
    for key, is_link in zip(keys, linked, strict=True):
        values = maker.column(key, count)
        cells = [Cell(value, marks=[Mark("link", 0, len(value), "https://a/b/")] * is_link) for value in values[:3]]
        samples.append(ColumnSample(values, cells, 1.0))
    answers = [_answer("title" if key == "headline" else key) for key in keys]
    return Lesson(table_features(samples, "card", maker.language), answers, origin, 0.5)


def _answer(key: str) -> Answer:
    also = {_ALSO[key]: 0.7} if key in _ALSO else {}
    return Answer((_CONCEPTS.get(key, vocabulary()[key].concepts[0]),), {key: 1.0, **also})


def _list_lesson(maker: Maker, heading: str, keys: list[str], origin: str) -> Lesson:
    chance, count = maker.chance, maker.chance.randint(2, 6)
    gaps = ["", *(chance.choice((" – ", " - ", ", ", ": ", " (")) for _ in keys[1:])]
    marked = chance.random() < 0.5
    columns = [maker.column(key, count) for key in keys]
    rows, cells = zip(*(_row(values, keys, gaps, marked) for values in zip(*columns, strict=True)), strict=True)
    page = PageInfo("", "", "", title=maker.person(), language=maker.language)
    table = Table(page, CandidateList(0, rows, (heading,)), cells, list(map(Column, keys)), "invented")
    features = table_features(sample_table(table), "row", maker.language, read_surroundings(table, maker.language))
    return Lesson(features, list(map(_answer, keys)), origin, 0.8)


def _row(values: tuple[str, ...], keys: list[str], gaps: list[str], marked: bool) -> tuple[Row, tuple]:
    text, spans, marks = "", [], []
    for value, key, gap in zip(values, keys, gaps, strict=True):
        spans.append((len(text + gap), len(text + gap + value)))
        text += gap + value + (")" if gap == " (" else "")
        if marked and key in ("title", "album"):
            marks.append(Mark("italic", *spans[-1]))
    return Row(text, tuple(marks)), tuple(spans)
