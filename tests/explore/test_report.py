import re
import shutil

import pytest

from listcrawl import report
from listcrawl.core.errors import ListcrawlError
from listcrawl.report import sample
from tests.explore.corpus import PAGES, SHOP, listing, page, store

OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MARKUP = (
    """</script></style>"'><img src=x onerror="document.title='run'"><script>document.title='run'</script>{{7*7}}"""
)


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium on PATH")
    with sync_api.sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        yield started
        started.close()


@pytest.fixture
def opened(browser, run, tmp_path):
    """Opens a dataset's report offline, and fails the test if the page asks for anything or logs an error."""
    trouble, contexts, path = [], [], tmp_path / "report.html"

    def open_report(dataset, width=1280, **options):
        run("report", dataset, "--output", path)
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, offline=True, **options))
        tab = contexts[-1].new_page()
        tab.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
        tab.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        tab.on("pageerror", trouble.append)
        tab.goto(path.as_uri())
        return tab

    yield open_report
    for context in contexts:
        context.close()
    assert not trouble


def headings(tab):
    return tab.locator("article:visible h3").all_inner_texts()


def test_charts_and_a_table_beside_its_list(dataset, opened):
    tab = opened(dataset)
    assert tab.locator(".totals dd").all_inner_texts() == ["12", "25", "9", "15"]
    assert tab.locator("figure").count() == 8
    assert tab.locator("figure", has_text="Languages").inner_text().split()[2:6] == ["en", "5", "pt", "3"]
    assert tab.locator("figure", has_text="Confidence").locator(".count").all_text_contents() == ["1", "1", "9"]
    card = tab.locator(f"[data-id='{PAGES[0].tables[0].table_id}']")
    assert card.locator("li").nth(1).inner_text() == "1994 – O Farol (Dona Inês)"
    marks = card.locator("li").nth(1).locator("mark")
    assert marks.all_inner_texts() == card.locator("tbody tr").nth(1).locator("td").all_inner_texts()
    assert len(set(marks.evaluate_all("marks => marks.map(mark => getComputedStyle(mark).backgroundColor)"))) == 3
    assert " ".join(card.locator("th").first.inner_text().split()) == "ano year · integer from model · 0.75"
    assert card.locator(".confidence").inner_text() == "confidence 0.90"
    assert card.locator("a.source").get_attribute("href") == PAGES[0].page.url
    original, table = card.locator(".original").bounding_box(), card.locator("table").bounding_box()
    assert original["x"] + original["width"] <= table["x"] + 1


def test_search_language_and_order(dataset, opened):
    tab = opened(dataset)
    tab.fill("#search", "FAROL ines")
    assert (headings(tab), tab.inner_text("#count")) == (["Ana Maré › Filmografia"], "1 of 12")
    tab.fill("#search", "walrus")
    assert (headings(tab), tab.is_visible("#nothing")) == ([], True)
    tab.fill("#search", "")
    tab.select_option("#language", "pt")
    tab.select_option("#order", "doubtful")
    assert headings(tab) == ["Ana Maré › Prêmios", "Ana Maré › Filmografia", "Ilhas › Maiores ilhas"]


def test_forms_context_and_units(tmp_path, opened):
    tab = opened(store(tmp_path / "data", SHOP, PAGES[2]))
    assert tab.locator("figure", has_text="Forms").inner_text().split()[2:] == ["cards", "1", "list", "1"]
    tab.select_option("#form", "cards")
    assert headings(tab) == ["Shop › Sale"]
    assert tab.locator("mark.context").all_inner_texts() == ["Tea", "Tea"]
    assert all(part in tab.inner_text("article:visible") for part in ("decimal · EUR", "context", "#sale > div"))


def test_a_long_sample_unfolds_and_is_searched_whole(tmp_path, opened):
    pages = [page(f"Page {n:02}", "en", listing("", "a:term, b:term", f"«x» «word{n}»")) for n in range(30)]
    tab = opened(store(tmp_path / "data", *pages))
    assert len(headings(tab)) == 20
    tab.fill("#search", "word29")
    assert headings(tab) == ["Page 29"]
    tab.fill("#search", "")
    tab.click("#more")
    assert (len(headings(tab)), tab.is_visible("#more")) == (30, False)


def test_it_reads_without_scripts(dataset, opened):
    tab = opened(dataset, java_script_enabled=False)
    assert (len(headings(tab)), tab.is_visible("#search")) == (12, False)


def test_a_pages_text_stays_text_and_only_web_links_are_live(tmp_path, opened):
    links = ["javascript:void(0)", " JaVaScript:void(0)", "data:text/html,x", "file:///x", "//example.org/", "http:x"]
    links.append("""https://example.org/"onclick="x""")
    lists = [listing(MARKUP, f"{MARKUP}:work", f"«{MARKUP}» {MARKUP}", link=link, lead_in=MARKUP) for link in links]
    tab = opened(store(tmp_path / "data", page(MARKUP, MARKUP, *lists, url="javascript:void(0)")))
    assert tab.title() == "data · listcrawl report"
    assert tab.locator("img, [onerror], [onclick], main script").count() == 0
    assert tab.locator("mark, td, th b").first.inner_text() == MARKUP
    assert [link.get_attribute("href") for link in tab.locator("a").all()] == ["#sample", links[-1]]


@pytest.mark.parametrize("width", [320, 390, 800])
def test_nothing_overflows_a_narrow_screen(tmp_path, opened, width):
    wide = listing("S" * 200, ", ".join(f"column{n}:term" for n in range(9)), " ".join([f"«{'w' * 40}»"] * 9))
    tab = opened(store(tmp_path / ("d" * 60), page("T" * 200, "en", wide), *PAGES), width)
    assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_the_sample_is_bounded_in_tables_rows_and_bytes(tmp_path, run, monkeypatch):
    long = listing("", "a:term, b:term", *[f"«{'<' * 5000}» «x»"] * 30)
    store(tmp_path / "data", *(page(f"P{n}", "en", long) for n in range(6)))
    arguments = ("report", tmp_path / "data", "--output", tmp_path / "report.html")
    monkeypatch.setattr(sample, "MAX_TABLES", 4)
    assert "shows 4 of 6 tables" in run(*arguments).stderr
    monkeypatch.setattr(report, "MAX_SAMPLE_BYTES", 250_000)
    assert "shows 2 of 6 tables" in run(*arguments).stderr
    html = (tmp_path / "report.html").read_text("utf-8")
    assert (len(html) < 280_000, len(re.findall("<li[ >]", html)), html.count("first 20 of 30 rows")) == (True, 40, 2)


def test_only_an_earlier_report_is_replaced_unasked(dataset, tmp_path, run):
    mine = tmp_path / "mine.html"
    mine.write_text("<p>mine")
    with pytest.raises(ListcrawlError, match="--overwrite"):
        run("report", dataset, "--output", mine)
    with pytest.raises(ListcrawlError, match="is a folder"):
        run("report", dataset, "--output", tmp_path)
    assert mine.read_text() == "<p>mine"
    run("report", dataset, "--output", mine, "--overwrite")
    run("report", dataset, "--output", mine)
    assert "O Farol" in mine.read_text("utf-8")
    assert list(tmp_path.iterdir()) == [mine]
