"""Datasets written by the real writer from tables that are spelled out, so that no test leans on a learned model."""

import re
from dataclasses import replace

from listcrawl import query
from listcrawl.core.hashing import digest
from listcrawl.core.model import CandidateList, Column, Extraction, Mark, PageInfo, Rejection, Row, Table
from listcrawl.core.options import Options
from listcrawl.core.values.types import infer_type, unit_of
from listcrawl.dataset.run import Run

LICENCE = "CC BY-SA 4.0"


def listing(section, columns, *rows, confidence=0.9, link=None, context=0, **surroundings):
    """`columns` is `name:concept, ...`. Each cell of a row stands in «», and `«»` is a missing one."""
    return section, columns, rows, confidence, link, context, surroundings


def page(title, language, *listings, revision="1", url=None, rejected=(), status="ok", **more):
    url = url or f"https://{language}.example.org/wiki/{title.replace(' ', '_')}"
    info = PageInfo(digest(url), revision, "test", url, None, title, language, LICENCE)
    info = replace(info, **more)
    tables = tuple(_table(info, index, *parts) for index, parts in enumerate(listings))
    rejections = tuple(Rejection(100 + index, reason, (), "") for index, reason in enumerate(rejected))
    return Extraction(info, status, tables=tables, rejections=rejections)


def store(folder, *pages):
    with Run(folder, "collect", {}, Options(), max_lost=1) as run:
        for extraction in pages:
            run.add(extraction)
    return folder


def _table(info, index, section, columns, marked_rows, confidence, link, context, surroundings):
    texts, cells = zip(*map(_unmark, marked_rows), strict=True)
    rows = tuple(Row(text, (Mark("link", 0, len(text), link),) if link else ()) for text in texts)
    headers = []
    for position, column in enumerate(columns.split(", ")):
        name, _, concept = column.rpartition(":")
        values = [text[slice(*spans[position])] for text, spans in zip(texts, cells, strict=True) if spans[position]]
        kind = infer_type(values, info.language)
        headers.append(Column(name, concept or None, kind, "model", 0.75, unit_of(values, kind, info.language)))
    surroundings = {**surroundings, "context": tuple(spans[:context] for spans in cells) if context else ()}
    candidate = CandidateList(index, rows, tuple(filter(None, section.split(" > "))), **surroundings)
    return Table(info, candidate, cells, headers, "ccsp" if confidence is None else "auto", confidence)


def _unmark(marked):
    text, spans = "", []
    for position, piece in enumerate(re.split("[«»]", marked)):
        if position % 2:
            spans.append((len(text), len(text) + len(piece)) if piece else None)
        text += piece
    return text, tuple(spans)


PAGES = (
    page(
        "Ana Maré",
        "pt",
        listing(
            "Filmografia",
            "ano:year, título:work, papel:person",
            "«1988» – «Água Fria» («Rita»)",
            "«1994» – «O Farol» («Dona Inês»)",
            "«2001» – «Zebra»«»",
        ),
        listing("Prêmios", "ano:year, prêmio:event", "«1995»: «Concha de Ouro»", "«2002»: «Gaivota»", confidence=0.4),
        rejected=("menu", "menu", "citation"),
    ),
    page(
        "Bo Tide",
        "en",
        listing(
            "Career > Filmography",
            "film:work, year:year, director:person",
            "«O Farol» («1994»), by «Ida Sall»",
            "«Low Water» («1999»), by «José Brume»",
            confidence=0.7,
        ),
        listing("Discography", "album:work, year:year", "«Kelp» («1991»)", "«1984» («2010–12»)"),
    ),
    page("Cruz Ola", "es", listing("Películas", "año:year, película:work", "«1970» – «La Bruma»", "«1971» – «Sal»")),
    page("Dune Lac", "fr", listing("Filmographie", "année:year, titre:work", "«1960» : «Écume»", "«1961» : «Quai»")),
    page("Elke See", "de", listing("Filmografie", "Jahr:year, Titel:work", "«1950»: «Die Straße»", "«1951»: «Ebbe»")),
    page("Фаина Волна", "ru", listing("Фильмография", "год:year, фильм:work", "«1940» — «Маяк»", "«1941» — «Ёлки»")),
    page(
        "Ilhas",
        "pt",
        listing(
            "Maiores ilhas",
            "ilha:place, área:number, data:date",
            "«Grande» – «1.234,5» – «12 de março de 1994»",
            "«Rasa» – «999,25» – «1 de maio de 1889»",
            positions=(5, 4),
        ),
    ),
    page(
        "Islands",
        "en",
        listing(
            "",
            "island:place, area:number, date:date",
            "«Grande» – «1,234.5» – «March 12, 1994»",
            "«Skerry» – «20» – «July 4, 2001»",
        ),
    ),
    page(
        "Kelp",
        "en",
        listing(
            "Track listing", "title:work, length:time", "«Drift» – «3:55»", "«Holdfast» – «12:04»", positions=(1, 2)
        ),
        listing("Cast", "actor:person, role:person", "«Bo Tide» as «Keeper»", "«Ana Maré» as «Gull»", confidence=None),
    ),
)

SHOP = page(
    "Shop",
    "en",
    listing(
        "Sale",
        "aisle:term, product:product, price:number",
        "«Tea» «Sea Fog» «€4.20»",
        "«Tea» «Low Tide»«»",
        context=1,
        form="cards",
        selector="#sale > div",
    ),
    extra=(("shop", "Cais"), ("price", "low")),
)


def first(dataset, text=None, **options):
    return query(dataset, text, **options).column(0).to_pylist()


def rows(dataset, text=None, **options):
    return [tuple(row.values())[:-1] for row in query(dataset, text, **options).to_pylist()]
