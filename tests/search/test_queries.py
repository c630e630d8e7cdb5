import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from listcrawl.core.text.words import words_of


def test_count_is_of_pages_that_hold_every_phrase(index_of):
    index = index_of(a="<p>The red fox. A red fox again.", b="<p>A fox that is red", c="<p>RED  <b>Fox</b>es, red fox!")
    assert index.count(["red fox"]) == 2
    assert index.count(["red", "fox"]) == 3
    assert index.count(["red fox", "again"]) == 1
    assert index.count(["red fo"]) == index.count(["wolf"]) == index.count([]) == index.count(["red", "?!"]) == 0


def test_a_phrase_crosses_inline_markup_but_not_blocks(index_of):
    index = index_of(a="<p>Rio <a href=x>Gran</a>de<p>do Sul<ul><li>one<li>two</ul>three<br>four")
    assert index.count(["Rio Grande"]) == 1
    for phrase in ("Grande do", "one two", "two three", "three four", "one ¶ two"):
        assert index.count([phrase]) == index.phrase_count(phrase.split()) == 0


def test_only_what_a_reader_sees_outside_menus_is_indexed(index_of):
    index = index_of(
        a="<title>Lighthouses</title><nav><p>Home</nav><script>code</script><style>rules</style><!-- remark -->"
        "<p hidden>secret</p><p>Seen<sup class=reference>[note]</sup> text<nav><main>Swallowed</main>"
    )
    assert [index.count([word]) for word in ("lighthouses", "seen text", "swallowed")] == [1, 1, 1]
    assert not any(index.count([word]) for word in ("home", "code", "rules", "remark", "secret", "note"))


@pytest.mark.parametrize(
    ("text", "phrase", "absent"),
    [
        ("Recife é uma cidade", "RECIFE É UMA", "Recife e uma"),
        ("Sa\u0303o Pau\u00adlo", "São Paulo", "Sao Paulo"),
        ("Город Москва большой", "москва", "моск"),
        ("Η ΟΔΟΣ ΜΑΣ", "οδος", "οδο"),
        ("İstanbul büyük", "istanbul", "stanbul"),
        ("东京是日本的首都。", "日本", "本日"),
        ("映画はiPhoneで撮影された", "iphone", "phone"),
        ("ＡＢＣ　１２３", "abc 123", "ab"),
        ("กรุงเทพเป็นเมืองหลวง", "เมือง", "เมอง"),
        ("दिल्ली भारत की राजधानी है", "राजधानी", "राज"),
        ("القاهرة عاصمة مصر", "عاصمة مصر", "مصر عاصمة"),
        ("서울은 한국의 수도", "수도", "도"),
    ],
)
def test_any_script(index_of, text, phrase, absent):
    index = index_of(a=f"<meta charset=utf-8><p>{text}")
    assert (index.count([phrase]), index.count([absent])) == (1, 0)
    assert words_of(index.snippets(phrase, 5)[0]) == words_of(text)


@pytest.mark.parametrize(
    "phrase",
    ['cats" OR "dogs', "cats OR dogs", "cats NOT birds", "NEAR(cats dogs)", "cat*", "words: cats", "'; DROP TABLE x--"],
)
def test_a_phrase_is_never_syntax(index_of, phrase):
    index = index_of(a="<p>cats and dogs", b=f"<p>Say {phrase} twice")
    assert index.count([phrase]) == 1
    assert index.snippets(phrase, 5) == [f"Say {phrase} twice"]


def test_any_text_can_be_asked(index_of):
    index = index_of(a="<p>zqx<table><tr><th>zqx<tr><td>zqx</table>")

    @settings(derandomize=True, max_examples=150, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(st.text(st.characters() | st.sampled_from('"*^:()\x00\ud800')))
    def ask(text):
        answers = [index.count([text]), index.snippets(text, 3), index.headers(text), index.cell_count(text)]
        assert not any([*answers, index.phrase_count([text]), index.share_column(text, "zqx")])

    ask()


def test_a_snippet_is_the_words_around_the_whole_phrase(index_of):
    filler = " ".join(f"w{n}" for n in range(30))
    index = index_of(a=f"<p>Oslofjord, Norway. {filler} Cities such as <i>Oslo</i>, Norway &amp; more. {filler}")
    assert index.snippets("oslo norway", 5) == [
        "w21 w22 w23 w24 w25 w26 w27 w28 w29 Cities such as Oslo, Norway & more. w0 w1 w2 w3 w4 w5 w6 w7 w8 w9 w10"
    ]


def test_snippets_do_not_depend_on_the_order_of_indexing(index_of, folder):
    pages = {f"p{n}": f"<p>Oslo number {n}" for n in range(9)}
    first = index_of(**pages).snippets("Oslo", 3)
    folder.rename(folder.with_name("first"))
    assert index_of(**dict(reversed(pages.items()))).snippets("Oslo", 3) == first
    assert len(first) == 3


def test_phrase_counts_are_of_occurrences(index_of):
    index = index_of(a="<p>New York, new york, new deal", b="<p>New York City")
    assert index.phrase_count([]) == 9
    assert [index.phrase_count(words) for words in (["NEW"], ["new", "York,"], ["york", "deal"], ["–"])] == [4, 3, 0, 0]
    assert [index.phrase_count(words.split()) for words in ("new york city", "york new york city")] == [1, 0]


FILMS = """<table>
<tr><th colspan=3>Films
<tr><th>Year<th>Title<th>Studio
<tr><td rowspan=2>1953<th scope=row><i>High</i> Tide<sup class=reference>[1]</sup><td>Gull Bros
<tr><td>The Lamp<td>Gull Bros
<tr><td colspan=2>Unknown<td>Heron
</table>"""


def test_cells_and_their_headers(index_of):
    index = index_of(a=FILMS, b="<table><tr><td>Heron<td>bird<tr><td>Otter<td>mammal</table>")
    assert [index.cell_count(text) for text in ("gull  BROS", "Heron", "High Tide", "Gull", "Year")] == [2, 2, 1, 0, 0]
    assert [index.headers(value) for value in ("1953", "The Lamp", "High Tide", "Heron", "Otter")] == [
        {"year": 1},
        {"title": 1},
        {"title": 1},
        {"studio": 1},
        {},
    ]
    assert index.share_column("Heron", "Gull Bros")
    assert index.share_column("Heron", "Otter")
    assert not index.share_column("Otter", "Gull Bros")
    assert not index.share_column("1953", "The Lamp")


def test_infobox_rows_and_nested_tables(index_of):
    index = index_of(
        a=f"<table><tr><th colspan=2>Ana<tr><th>Photo<td><img><tr><th>Born:<td>Recife<tr><td scope=row>Job<td>Actor"
        f"<tr><td colspan=2>{FILMS}<tr><th>Died<td>Olinda</table>"
    )
    assert [index.headers(value) for value in ("Recife", "Actor", "Olinda", "Heron")] == [
        {"born": 1},
        {"job": 1},
        {"died": 1},
        {"studio": 1},
    ]
    assert not index.share_column("Recife", "Actor")


def test_absurd_spans_and_deep_nesting_are_read(index_of):
    spans = f"<table><tr><td colspan={'9' * 5000}>a<td rowspan=999999 colspan=²>b<td colspan=0>c</table>"
    index = index_of(a=spans, b="<div>" * 3000 + "deep")
    assert [index.cell_count("a"), index.cell_count("b"), index.cell_count("c"), index.count(["deep"])] == [1, 1, 1, 1]


def test_threads_and_copies_get_the_same_answers(index_of):
    index = index_of(**{f"p{n}": f"<p>word{n} common" for n in range(40)})
    copy = pickle.loads(pickle.dumps(index))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: copy.snippets(f"word{n}", 2), range(40))) == [
            [f"word{n} common"] for n in range(40)
        ]
