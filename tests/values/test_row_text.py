import pytest
from selectolax.lexbor import LexborHTMLParser

from listcrawl.core.text.rows import read_row
from listcrawl.core.text.tokens import tokenize


def row(html, after=""):
    return read_row(LexborHTMLParser(f"<ul><li>{html}</li></ul>{after}").css("li")[0])


def marked(read, kind):
    return [read.text[mark.start : mark.end] for mark in read.marks if mark.kind == kind]


TEXTS = {
    "10<sup>3</sup>, 5 km<sup>2</sup>, H<sub>2</sub>O, 10<sup>&minus;9</sup>": "10³, 5 km², H₂O, 10⁻⁹",
    "Ca<sup>2+</sup> <sup>14</sup>C 2<sup><i>n</i></sup> 10<sup>1.5</sup>": "Ca²⁺ ¹⁴C 2ⁿ 10^(1.5)",
    '10<span style="vertical-align: super">6</span>': "10⁶",
    "1<sup>st</sup>, XIX<sup>e</sup>, 2<sup>a</sup>, $19.<sup>99</sup>": "1st, XIXe, 2a, $19.99",
    "38<sup>2</sup>, <i>Alien<sup>3</sup></i>": "38², Alien³",
    'Ashford<sup>4</sup> 42<sup>[a]</sup> 7<sup>*</sup> 9<a href="#n"><sup>2</sup></a>': "Ashford 42 7 9",
    'Lyon<sup class="need_ref_tag"><a href="/x">réf. nécessaire</a></sup>': "Lyon",
    "Rio<sup>[</sup><sup>carece de fontes?</sup><sup>]</sup>": "Rio",
    'Usage<a class="headerlink" href="#usage">¶</a>': "Usage",
    "1<sup>3</sup>/<sub>4</sub> cups": "1 3/4 cups",
    '6<span class="sr-only">+</span><span class="num">1</span>⁄<span class="den">2</span>': "6 1⁄2",
    '6<span class="tion"><b class="num">1</b><b class="sr-only">/</b><b class="den">2</b></span>': "6 1/2",
    "<span>31</span><span>12</span> <b>4</b><i>5</i> 6<img src=x>7": "31 12 4 5 6 7",
    '<span>Ada</span><span>Chair</span> Inbox<span class="badge">42</span>': "Ada Chair Inbox 42",
    '<a href="a">red</a><a href="b">large</a> <del>30 €</del><ins>20 €</ins>': "red large 30 € 20 €",
    "<span>$</span><span>19</span><span>.99</span> <b>Int</b><b>ro</b> 1<!-- -->2": "$19.99 Intro 12",
    '<span lang="en">Whit</span><span lang="en">lock</span> <a href="x">199</a>4': "Whitlock 1994",
    '<a href="a">1998年</a><a href="b">3月1日</a>': "1998年3月1日",
    "<ruby>青木<rp>(</rp><rt>あおき</rt><rp>)</rp></ruby><ruby>春香<rt>はるか</rt></ruby>": "青木春香",
    '<span class="material-symbols-outlined">place</span><i class="icon">home</i>\uf0b7 Hall': "Hall",
    '<span class="icon">Follow</span> <i>via</i>': "Follow via",
    'a<b class="d-none">x</b><b class="hidden">x</b><b class="govuk-visually-hidden">x</b>': "a",
    '<b class="d-none d-md-inline">Monday</b><b class="d-md-none">Mon</b> <b class="overflow-hidden">9</b>': "Monday 9",
    "<span style='mso-list:Ignore'>·<span>&nbsp; </span></span>Nora": "Nora",
    '<math alttext="{\\displaystyle a^{2}}"><mi>a</mi></math>': "a^{2}",
    "<math><mi>m</mi><msup><mi>c</mi><mn>2</mn></msup><mfrac><mn>1</mn><mi>x</mi></mfrac></math>": "mc^2\\frac{1}{x}",
    '<span class="MathJax_Preview">x</span><span class="MathJax">x2</span><script type="math/tex">x^2</script>': "x^2",
    '<span class="math inline">\\(F=ma\\)</span> <img class="latex" alt="a+b">': "F=ma a+b",
    '<img src="g.png" alt="Gold"> 2016 (<img alt="Peru" width="23">)': "Gold 2016 (Peru)",
    'Inn<span role="img" aria-label="4 stars"></span>, Bath': "Inn 4 stars, Bath",
    '<img alt="Flag of Peru" width="23"> Peru <img alt="Red ball" src=b.gif><img alt="Inca trail" src="a.jpg">': "Peru",
    '<img alt="Med 1.png" width="16"><img alt="A harbour" width="300"><img alt="*" width="9">Ada': "Ada",
}


@pytest.mark.parametrize(("html", "text"), TEXTS.items())
def test_a_row_is_what_a_reader_sees(html, text):
    assert row(html).text == text


@pytest.mark.parametrize(
    "note",
    [
        "<p><sup>2</sup> Closed in May.</p>",
        "<p>² Closed in May.</p>",
        "<small>1) Open.<br>2) Closed in May.</small>",
        '<div class="footnotes"><ol><li>Open.<li>Closed in May.</ol></div>',
    ],
)
def test_a_raised_number_is_a_mark_where_the_page_has_its_note(note):
    assert row("38<sup>2</sup>, 5 m<sup>2</sup>, 10<sup>2</sup>, 10<sup>4</sup>", note).text == "38, 5 m², 10², 10⁴"


def test_struck_text_images_and_formulas_are_marked():
    read = row('<img alt="Gold" width="9"><a href="//x.example">Cup</a> <s>$3</s> <b class="line-through">$2</b>')
    assert (marked(read, "image"), marked(read, "link"), marked(read, "struck")) == (["Gold"], ["Cup"], ["$3", "$2"])
    assert [read.text[start:end] for start, end in tokenize(read)] == ["Cup", "3", "2"]
    assert marked(row("is <math><mi>x</mi></math>"), "code") == ["x"]


@pytest.mark.parametrize("hiding", ['class="d-none"', "hidden", 'style="display:none"'])
@pytest.mark.parametrize(("control", "text"), [("<button>Show 3 more</button>", "b"), ("<p>Thanks</p>", "")])
def test_a_hidden_row_is_content_if_a_control_unfolds_it(hiding, control, text):
    page = LexborHTMLParser(f"<ul><li>a<li {hiding}>b</ul>{control}")
    assert read_row(page.css("li")[1]).text == text
