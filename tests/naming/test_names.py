from types import SimpleNamespace

import numpy as np
import pytest

from listcrawl.core.label import label_tables
from listcrawl.core.label.decision.assignment import pick_names
from listcrawl.core.label.decision.choices import Choice, Decision
from listcrawl.core.label.evidence.table import TableEvidence
from listcrawl.core.label.headerless.columns import label_data
from listcrawl.core.label.labellers import labeller_named
from listcrawl.core.label.learned.network import Prediction
from listcrawl.core.model import FieldHint, Page
from listcrawl.core.models import load_arrays
from listcrawl.core.options import Options
from listcrawl.core.pipeline import extract
from listcrawl.core.vocabulary.names import CONCEPTS, GENERIC_NAMES, name_positions, translations, vocabulary
from training.naming.probes import names_fingerprint, probe_features

FILMOGRAPHIES = {
    "en": ("Filmography", "The Quiet Harbour", "A Winter in Leeds", "Helen Marsh", "Nurse Carter", "year title role"),
    "pt": ("Filmografia", "O Porto Calado", "Um Inverno em Braga", "Helena Matos", "Dona Rosa", "ano título papel"),
    "es": ("Filmografía", "El puerto callado", "Un invierno en León", "Elena Ruiz", "Doña Rosa", "año título papel"),
    "fr": ("Filmographie", "Le Port muet", "Un hiver à Lille", "Hélène Marais", "Madame Rose", "année titre rôle"),
    "de": ("Filmografie", "Der stille Hafen", "Ein Winter in Kiel", "Helene Marx", "Frau Rose", "Jahr Titel Rolle"),
    "ru": ("Фильмография", "Тихая гавань", "Зима в Туле", "Елена Маркова", "тётя Роза", "год название роль"),
}


def names(table):
    return [column.name for column in table.columns]


def filmography(language):
    heading, first, second, part, other_part, expected = FILMOGRAPHIES[language]
    return (
        [f"{{1994}} – {{{first}}} ({{{part}}})", f"{{2001}} – {{{second}}} ({{{other_part}}})"],
        heading,
        expected.split(),
    )


@pytest.mark.parametrize("language", FILMOGRAPHIES)
@pytest.mark.parametrize("is_declared", [True, False])
def test_a_filmography_is_named_in_the_language_of_its_page(label, language, is_declared):
    lines, heading, expected = filmography(language)
    table = label(lines, heading, language if is_declared else None)
    assert names(table) == expected
    assert [column.concept for column in table.columns] == ["year", "work", "person"]
    assert [column.type for column in table.columns] == ["integer", "string", "string"]


@pytest.mark.parametrize(
    ("language", "expected"), [("it", "città paese"), ("uk", "місто країна"), ("ja", "都市 国"), ("fi", "city country")]
)
def test_english_names_are_a_last_resort(label, language, expected):
    lines = ["{Porto} ({Portugal})", "{Osaka} ({Japan})", "{Lyon} ({France})"]
    assert names(label(lines, language=language)) == expected.split()


def test_an_undeclared_neighbour_is_not_taken_for_portuguese(label):
    lines = ["{1994} – {Il porto della notte}", "{2001} – {Gli anni di Milano}"]
    table = label(lines, "Filmografia", None, lead_in="Questi sono i film che ha girato nella sua città:")
    assert names(table) == ["year", "title"]


@pytest.mark.parametrize(
    ("language", "heading", "expected"),
    [
        ("en", "Discography", "album"),
        ("pt", "Álbuns de estúdio", "álbum"),
        ("de", "Alben", "Album"),
        ("ru", "Дискография", "альбом"),
    ],
)
def test_the_heading_makes_a_name_specific(label, language, heading, expected):
    column = label(["{Salt and Silver} ({1994})", "{Low Tide} ({1997})"], heading, language).columns[0]
    assert (column.name, column.concept, column.evidence) == (expected, "work", "heading")


def test_the_lead_in_makes_a_name_specific(label):
    lines = ["{Salt and Silver} ({1994})", "{Low Tide} ({1997})"]
    column = label(lines, "Career", lead_in="The band has released the following albums:").columns[0]
    assert (column.name, column.evidence) == ("album", "heading")


def test_a_filmography_keeps_its_titles_whatever_its_lead_in_says(label):
    lines, heading, expected = filmography("pt")
    assert names(label(lines, heading, "pt", lead_in="Ela atuou, entre outros, nos seguintes filmes:")) == expected


def test_the_heading_lends_its_own_word(label):
    assert names(label(["{Harbour Medal} ({1994})", "{Northern Book Prize} ({1997})"], "Prizes")) == ["prize", "year"]


@pytest.mark.parametrize(
    ("language", "joiner", "expected"),
    [
        ("en", "directed by", "director"),
        ("en", "produced by", "producer"),
        ("pt", "dirigido por", "diretor"),
        ("pt", "como", "papel"),
        ("es", "traducido por", "traductor"),
        ("fr", "réalisé par", "réalisateur"),
        ("de", "Regie:", "Regie"),
        ("ru", "реж.", "режиссёр"),
    ],
)
def test_joining_words_name_what_follows(label, language, joiner, expected):
    lines = [
        f"{{Low Tide}} ({{1994}}), {joiner} {{Ana Lima}}",
        f"{{The Long Road}} ({{1997}}), {joiner} {{Peter Holm}}",
    ]
    column = label(lines, language=language).columns[2]
    assert (column.name, column.concept, column.evidence) == (expected, "person", "prefix")


def test_names_are_unique(label):
    lines = [", ".join(f"{{{1990 + row + k}}}" for k in range(8)) for row in range(3)]
    table = label(lines)
    assert len({name.casefold() for name in names(table)}) == 8
    assert all(0 < column.confidence <= 1 for column in table.columns)


@pytest.mark.parametrize(
    ("first", "second", "language", "expected"),
    [
        ("{1990}–{1994}", "{1994}–{1998}", "pt", ["nome", "início", "fim"]),
        ("{1990} to {1994}", "{1994} to {1998}", "en", ["name", "start", "end"]),
        ("{12 March 1990}, {3 May 1990}", "{1 June 1991}, {4 June 1991}", "en", ["name", "start", "end"]),
        ("{1890}–{1964}", "{1914}–{1998}", "en", ["name", "born", "died"]),
    ],
)
def test_the_ends_of_a_range_are_told_apart(label, first, second, language, expected):
    assert names(label([f"{{João Silva}} ({first})", f"{{Maria Reis}} ({second})"], language=language)) == expected


@pytest.mark.parametrize(
    ("language", "heading", "firm", "expected"),
    [
        ("en", "Discography", "Tinwhistle Records", "label"),
        ("pt", "Discografia", "Discos Andorinha", "gravadora"),
        ("pt", "Obras", "Edições Andorinha", "editora"),
    ],
)
def test_an_unknown_firm_is_named_by_the_word_for_its_trade(label, language, heading, firm, expected):
    lines = [f"{{Solano}} ({{1991}}) – {{{firm}}}", f"{{Aurora Boreal}} ({{1994}}) – {{{firm}}}"]
    assert names(label(lines, heading, language))[2] == expected


@pytest.mark.parametrize("step", [1, -1])
def test_the_original_price_is_the_higher_one(label, step):
    offers = [("Oak desk", "$240.00", "$199.00"), ("Floor lamp", "$105.00", "$89.50"), ("Wool rug", "$75.00", "$60.00")]
    table = label([" ".join(f"{{{cell}}}" for cell in (item, *prices[::step])) for item, *prices in offers], "Sale")
    assert names(table)[1:] == ["original price", "price"][::step]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [(["Puzzle 1", "Puzzle 2", "Puzzle 3"], "puzzle"), (["Sales tax", "Property tax", "Income tax"], "tax")],
)
def test_the_cells_lend_the_word_that_they_share(label, cells, expected):
    assert names(label([f"{{{cell}}}: {{{k + 3}%}}" for k, cell in enumerate(cells)]))[0] == expected


def test_years_out_of_order_are_no_range(label):
    assert "end" not in names(label(["{João Silva} ({1990}–{1994})", "{Maria Reis} ({1998}–{1994})"]))


def test_a_vague_name_is_not_repeated():
    def decision(concept, worth):
        return Decision(concept, [Choice(worth, "nome", "model", 0.5, vocabulary()["name"])])

    table = TableEvidence([], None, [], "pt", "pt")
    picked = pick_names([decision("organization", 0.9), decision("person", 0.8), decision("term", 0.7)], table)
    assert [choice.name for choice in picked] == ["nome", "pessoa", "item"]


@pytest.mark.parametrize(
    ("language", "heading", "expected"),
    [
        ("pt", "Área (km²)", "área"),
        ("fr", "Superficie", "superficie"),
        ("de", "Fläche", "Fläche"),
        ("ru", "Площадь", "площадь"),
        ("es", "Altitud", "altitud"),
    ],
)
def test_a_heading_that_is_a_measure_names_the_numbers(label, language, heading, expected):
    assert names(label(["{Braga}: {1.234,5}", "{Porto}: {41,42}"], heading, language))[1] == expected


def test_a_plural_measure_stays_plural(label):
    assert names(label(["{Ana Lima}: {12,345}", "{Peter Holm}: {9,410}"], "Votes"))[1] == "votes"


def test_the_values_can_rule_a_name_out(label):
    assert "população" not in names(label(["{Braga}: {1.234,5}", "{Porto}: {41,42}"], language="pt"))
    assert "lifespan" not in names(label(["{João Silva} ({1990–1994})", "{Maria Reis} ({1994–1998})"], "Mayors"))
    assert "lifespan" in names(label(["{João Silva} ({1890–1964})", "{Maria Reis} ({1914–1998})"], "People"))


def test_a_column_with_no_cells_does_no_harm(label):
    assert len(label(["{Ana Lima}{} ({1994})", "{Peter Holm}{} ({1997})"]).columns) == 3


def test_no_labeller_leaves_the_numbers(label):
    table = label(filmography("en")[0], labeller="none")
    assert [(column.name, column.concept, column.evidence) for column in table.columns[:1]] == [
        ("column_1", None, "none")
    ]


def test_the_vocabulary_is_whole_and_the_model_was_trained_on_it():
    assert all(len(name.spellings) == 6 and all(name.spellings) for name in vocabulary().values())
    assert {concept for name in vocabulary().values() for concept in name.concepts} == set(CONCEPTS)
    assert set(GENERIC_NAMES.values()) <= vocabulary().keys()
    assert all(set(spellings) <= vocabulary().keys() for spellings in translations().values())
    assert load_arrays("names.npz")["fingerprint"] == names_fingerprint(), "run python -m training.naming.train"


def test_the_network_gives_in_numpy_what_it_gave_in_training():
    torch = pytest.importorskip("torch", reason="training needs the extra `train`")
    from training.naming.fitting import Network, attested_features, make_batch
    from training.naming.lessons import Answer, Lesson

    tables = probe_features()
    lessons = [Lesson(table, [Answer(("term",), {})] * len(table), str(k)) for k, table in enumerate(tables)]
    torch.manual_seed(0)
    network = Network(attested_features(lessons)).eval()
    with torch.no_grad():
        # Whole numbers survive the rounding to bytes.
        network.vectors[1:] = torch.randint(-127, 128, network.vectors[1:].shape) / 500
        network.vectors[1:, 0] = 127 / 500
        expected = network(make_batch(lessons, network.hashes)).numpy()
    assert any(column.cues for table in tables for column in table)
    assert network.as_model().logits(tables) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("language", "rows", "expected"),
    [
        ("en", ["(d. {1920})", "(d. {1931})"], "died"),
        ("en", ["({d. 1920})", "({d. 1931})"], "died"),
        ("en", ["({born 1540})", "(b. {1551})"], "born"),
        ("en", ["({† 1920})", "({† 1931})"], "died"),
        ("en", ["({1901–1980})", "({1899–1970})"], "lifespan"),
        ("en", ["({1901–1980})", "(born {1950})"], "lifespan"),
        ("en", ["(m. {1920})", "(m. {1931})"], "married"),
        ("pt", ["(m. {1920})", "(m. {1931})"], "morte"),
        ("pt", ["(n. {1920})", "(n. {1931})"], "nascimento"),
        ("de", ["(* {1920})", "(* {1931})"], "Geburt"),
        ("ru", ["(ум. {1920})", "(ум. {1931})"], "смерть"),
    ],
)
def test_the_years_after_a_person_are_named_for_what_they_are(label, language, rows, expected):
    lines = [f"{{{name}}} {years}" for name, years in zip(("Ana Lima", "Peter Holm"), rows, strict=True)]
    assert names(label(lines, language=language))[1] == expected


@pytest.mark.parametrize(
    ("language", "values", "expected"),
    [
        ("en", ["1994", "1995"], ("year", "year", "integer")),
        ("en", ["1970s", "1980s"], ("decade", "period", "string")),
        ("en", ["Norway", "Peru"], ("country", "place", "string")),
        ("en", ["Diplomacy", "Sport"], ("category", "category", "string")),
        ("en", ["A", "B"], ("letter", "code", "string")),
        ("pt", ["Março", "Abril"], ("mês", "date", "string")),
    ],
)
def test_context_is_named_and_typed_and_leaves_the_other_names_alone(label, language, values, expected):
    rows = ["{Ana Lima} – {guitar}", "{Peter Holm} – {drums}"]
    context = tuple(((0, len(value)),) for value in values)
    lines = [f"{{{value}}} {row}" for value, row in zip(values, rows, strict=True)]
    first, *own = label(lines, "Members", language, context=context).columns
    assert (first.name, first.concept, first.type) == expected
    assert own == label(rows, "Members", language).columns


def test_definitions_are_terms_and_what_they_mean(label):
    lines = ["{Abaft} {Towards the stern of a ship}", "{Bilge} {The lowest part of the hull, where water gathers}"]
    term, meaning = names(label(lines, "Glossary", form="definitions"))
    assert term == "term"
    assert meaning in ("definition", "description", "meaning")


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["title", "original price", "price", "brand", "shelf life"]),
        ("pt", ["título", "preço original", "preço", "marca", "shelf life"]),
    ],
)
def test_a_cards_markup_names_its_fields_in_the_language_of_the_page(label, language, expected):
    hints = (
        FieldHint(itemprop="headline", words=("<h3>", "card", "link")),
        FieldHint(words=("<del>", "price")),
        FieldHint(words=("price", "item", "color")),
        FieldHint(itemprop="brand"),
        FieldHint(label="Shelf life"),
    )
    lines = ["{Smoked Salt} {$9.00} {$7.50} {Marlow} {2 years}", "{Kelp Flakes} {$6.00} {$4.20} {Okra} {1 year}"]
    assert names(label(lines, language=language, form="cards", hints=hints)) == expected


def test_a_list_in_doubt_is_named_as_the_like_lists_of_its_page_are():
    def predict(tables):
        accepted = np.zeros((len(tables), 2, len(vocabulary())), np.float32)
        accepted[:-1, 1, name_positions()["region"]] = 0.9
        accepted[-1, 1, [name_positions()["region"], name_positions()["district"]]] = 0.3, 0.4
        return [Prediction(np.eye(len(CONCEPTS), dtype=np.float32)[[2, 2]], each) for each in accepted]

    def last_name(*rows):
        html = "".join(f"<p>Text.</p><ul><li>{row}<li>{row}</ul>" for row in rows)
        options = Options(segmenter="csp", group=False, keep_all=True)
        split = extract(Page(f"<html lang=en>{html}".encode(), "test", key="a"), options, stages=("segment",))
        return label_tables(split, options, model=SimpleNamespace(predict=predict)).tables[-1].columns[1].name

    assert last_name("Zorbit;Quill", "Vessen;Marn", "Tarn;Elbe") == "region"
    assert last_name("Zorbit|Quill", "Vessen|Marn", "Tarn;Elbe") == "district"


@pytest.mark.parametrize("stray", ["Иван Петров", "Straße der Einheit und des Friedens", "東京 大阪", "Canção do Mar"])
@pytest.mark.parametrize("height", [2, 3, 8])
def test_one_foreign_cell_does_not_change_the_language_of_a_files_names(stray, height):
    people = [stray, *["Mary Smith", "John Carter", "Alice Brown"] * 3][:height]
    years = [str(1990 + k) for k in range(height)]
    assert label_data([people, years], (), (), labeller_named("auto", None)).columns[1].name == "year"


def test_a_file_of_russian_cells_gets_russian_names():
    columns = [["Иван Петров", "Анна Смирнова", "Mary Smith"], ["1990", "1991", "1992"]]
    assert label_data(columns, (), (), labeller_named("auto", None)).columns[1].name == "год"
