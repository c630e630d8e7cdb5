import pytest

from listcrawl.core.label.decision.assignment import pick_names
from listcrawl.core.label.decision.choices import Decision
from listcrawl.core.label.evidence.table import Choice, TableEvidence
from listcrawl.core.label.learned.network import shipped_model
from listcrawl.core.vocabulary.names import CONCEPTS, GENERIC_NAMES, vocabulary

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


@pytest.mark.parametrize("language", ["it", "uk", "ja"])
def test_other_languages_get_english_names(label, language):
    lines = ["{Porto} ({Portugal})", "{Osaka} ({Japan})", "{Lyon} ({France})"]
    assert names(label(lines, language=language)) == ["city", "country"]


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


def test_years_out_of_order_are_no_range(label):
    assert "end" not in names(label(["{João Silva} ({1990}–{1994})", "{Maria Reis} ({1998}–{1994})"]))


def test_a_vague_name_is_not_repeated():
    def decision(concept, worth):
        return Decision(concept, [Choice(worth, "nome", "model", 0.5, vocabulary()["name"])])

    table = TableEvidence([], None, [], None, "pt", "pt")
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
    assert len(shipped_model().output_bias) == len(CONCEPTS) + 2 * len(vocabulary())
