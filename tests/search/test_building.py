import errno
import os
import pickle
import signal
import socket
import sqlite3
import subprocess
import sys
import tracemalloc
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from filelock import FileLock

from listcrawl.core.errors import ListcrawlError
from listcrawl.core.lookups import NO_LOOKUPS
from listcrawl.core.model import Article, Page
from listcrawl.core.options import Options
from listcrawl.search import draft, open_lookups
from listcrawl.search.reader import open_index
from listcrawl.search.writer import Tally, add_pages

TABLE = "<table><tr><th>{}<tr><td>{}<tr><td>Lisbon</table>"


def names(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def numbered(count):
    return [Page(f"<p>common word{n}".encode(), f"p{n}") for n in range(count)]


def test_pages_are_added_once(folder):
    assert add_pages(folder, numbered(2) * 2) == Tally(added=2, known=2)
    assert add_pages(folder, numbered(3)) == Tally(added=1, known=2)
    index = open_index(folder)
    assert (index.page_count(), index.count(["common"]), index.phrase_count(["common"])) == (3, 3, 3)


def test_a_run_with_nothing_new_writes_nothing(folder):
    add_pages(folder, numbered(2))
    assert add_pages(folder, numbered(2)) == Tally(known=2)
    assert names(folder) == ["index-1.sqlite"]


def test_a_folder_that_fails_to_sync_is_an_error_unless_it_never_could(folder, monkeypatch):
    def fail(descriptor):
        raise OSError(cause, os.strerror(cause))

    monkeypatch.setattr(os, "fsync", fail)
    cause = errno.EINVAL
    assert add_pages(folder, numbered(1)) == Tally(added=1)
    cause = errno.EIO
    with pytest.raises(ListcrawlError, match=f"cannot write the index .*: {os.strerror(cause)}"):
        add_pages(folder, numbered(2))
    assert names(folder) == ["index-1.sqlite", "index-2.sqlite"]


def test_a_changed_page_replaces_all_of_its_earlier_state(index_of):
    index_of(b="<p>old friends", a="<p>old news" + TABLE.format("Town", "Porto"))
    index = index_of(a="<p>fresh news" + TABLE.format("City", "Braga"))
    assert [index.count([phrase]) for phrase in ("old", "old news", "news", "fresh")] == [1, 0, 1, 1]
    assert [index.phrase_count(words) for words in (["old"], ["old", "news"], ["news"], [])] == [1, 0, 1, 7]
    assert [index.cell_count(cell) for cell in ("Porto", "Braga", "Lisbon")] == [0, 1, 1]
    assert (index.headers("Lisbon"), index.snippets("old", 5)) == ({"city": 1}, ["old friends"])


@pytest.mark.parametrize(
    "state",
    [
        lambda n: {"article": Article("wiki", "7", str(n))},
        lambda n: {"fetched_at": datetime(2000 + n, 1, 1, tzinfo=UTC)},
    ],
)
def test_an_older_state_of_a_page_does_not_replace_a_newer_one(folder, state):
    add_pages(folder, [Page(f"<p class=mw-body>edit{n}".encode(), "a", **state(n)) for n in (9, 10, 8)])
    assert [open_index(folder).count([f"edit{n}"]) for n in (8, 9, 10)] == [0, 0, 1]


def test_a_page_that_turns_unreadable_keeps_its_text(folder):
    add_pages(folder, [Page(b"<p>kept", "a")])
    assert add_pages(folder, [Page(b"", "a", status="damaged")]) == Tally(refused=1)
    assert open_index(folder).count(["kept"]) == 1


def test_a_reader_and_its_copies_see_the_index_as_it_was_when_opened(folder, tmp_path, listcrawl):
    add_pages(folder, numbered(1))
    lookups = open_lookups(Options(index=str(folder)))
    (tmp_path / "new.html").write_text("<p>common")
    assert listcrawl("index", tmp_path / "new.html", "--output", folder).returncode == 0
    copy = pickle.loads(pickle.dumps(lookups))
    assert [each.search.count(["common"]) for each in (lookups, copy)] == [1, 1]
    assert copy.corpus.phrase_count(["common"]) == 1
    assert open_index(folder).count(["common"]) == 2
    assert names(folder) == ["index-1.sqlite", "index-2.sqlite"]
    del lookups, copy
    add_pages(folder, [])
    assert names(folder) == ["index-2.sqlite"]


KILLED_WRITER = """
import os, signal, sys
from pathlib import Path
from listcrawl.core.model import Page
from listcrawl.search import draft, writer

def pages():
    yield from (Page(f"<p>common word{n}".encode(), f"p{n}") for n in range(25))
    os.kill(os.getpid(), signal.SIGKILL)

# With so little memory, the unfinished batch has reached the file by the time of the kill.
draft.PAGES_PER_COMMIT, draft.COUNTS_IN_MEMORY, draft._CACHE_KIB = 10, 1, 1
writer.add_pages(Path(sys.argv[1]), pages())
"""


def kill_a_writer(folder):
    assert subprocess.run([sys.executable, "-c", KILLED_WRITER, folder], check=False).returncode == -signal.SIGKILL


def test_a_kill_leaves_the_index_as_it_was_and_the_next_run_goes_on(folder):
    add_pages(folder, numbered(2))
    kill_a_writer(folder)
    assert open_index(folder).count(["common"]) == 2
    assert add_pages(folder, numbered(30)) == Tally(added=8, known=22)
    index = open_index(folder)
    assert (index.count(["common"]), index.phrase_count(["common"]), index.phrase_count([])) == (30, 30, 60)
    assert names(folder) == ["index-2.sqlite"]


def test_an_index_whose_first_run_was_killed_says_so(folder):
    kill_a_writer(folder)
    with pytest.raises(ListcrawlError, match="is not finished"):
        open_index(folder)
    assert add_pages(folder, numbered(20)) == Tally(known=20)
    assert open_index(folder).page_count() == 20


def test_a_full_disk_is_named_and_loses_nothing(folder, tmp_path, listcrawl):
    resource = pytest.importorskip("resource")
    add_pages(folder, numbered(2))
    (tmp_path / "big.html").write_text("<p>" + " ".join(f"w{n}" for n in range(20_000)))

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    failed = listcrawl("index", tmp_path / "big.html", "--output", folder, preexec_fn=limit_files)
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert "cannot write the index" in failed.stderr
    assert open_index(folder).page_count() == 2
    assert add_pages(folder, numbered(3)) == Tally(added=1, known=2)


def test_a_second_writer_stops_at_once(folder):
    folder.mkdir()
    with FileLock(folder / ".lock"), pytest.raises(ListcrawlError, match="another run"):
        add_pages(folder, numbered(1))


def test_memory_does_not_grow_with_the_input(tmp_path, monkeypatch):
    monkeypatch.setattr(draft, "COUNTS_IN_MEMORY", 2000)

    def peak(count):
        tracemalloc.start()
        pages = (Page(b"<p>" + b" ".join(b"w%dx%d" % (n, k) for k in range(200)), f"p{n}") for n in range(count))
        add_pages(tmp_path / str(count), pages)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    peak(1)
    assert peak(120) < 1.5 * peak(12)


def test_a_huge_block_is_counted_in_batches_without_losing_a_pair(index_of, monkeypatch):
    monkeypatch.setattr(draft, "_WORDS_AT_ONCE", 3)
    index = index_of(a="<p>" + "tick tock " * 10)
    assert [index.phrase_count(words) for words in ([], ["tick", "tock"], ["tock", "tick"])] == [20, 10, 9]
    assert index.count(["tick tock " * 10]) == 1


def test_a_newer_format_is_refused_untouched(folder):
    add_pages(folder, numbered(1))
    with closing(sqlite3.connect(folder / "index-1.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 2")
    before = (folder / "index-1.sqlite").read_bytes()
    for use in (open_index, lambda folder: add_pages(folder, numbered(2))):
        with pytest.raises(ListcrawlError, match=r"format 2.*upgrade"):
            use(folder)
    assert (names(folder), (folder / "index-1.sqlite").read_bytes()) == (["index-1.sqlite"], before)


def test_an_index_of_format_1_still_opens():
    """The file was written by the first release. If this fails, mend the code and leave the file."""
    index = open_index(Path(__file__).with_name("format-1"))
    assert (index.count(["São Tomé", "東京"]), index.phrase_count(["such", "as"]), index.phrase_count([])) == (1, 1, 11)
    assert index.snippets("such as", 1) == ["Cities such as São Tomé and 東京 Town Porto Lisbon"]
    assert (index.headers("PORTO"), index.cell_count("Lisbon")) == ({"town": 1}, 1)
    assert index.share_column("Porto", "Lisbon")


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: b"junk" * 999, lambda data: data[:5000]])
def test_a_damaged_index_is_named(folder, damage):
    add_pages(folder, numbered(1))
    file = folder / "index-1.sqlite"
    file.write_bytes(damage(file.read_bytes()))
    for use in (lambda: open_index(folder).count(["common"]), lambda: add_pages(folder, numbered(2))):
        with pytest.raises(ListcrawlError, match=str(folder)):
            use()


def test_lookups_need_an_index_where_one_is_named(tmp_path):
    assert open_lookups(Options()) == NO_LOOKUPS
    for wrong in (tmp_path, tmp_path / "missing"):
        with pytest.raises(ListcrawlError, match="no index in"):
            open_lookups(Options(index=str(wrong)))


def test_the_command_reports_what_it_did(tmp_path, listcrawl):
    pages, folder = tmp_path / "pages", tmp_path / "odd #1?%20 é"
    pages.mkdir()
    (pages / "a.html").write_bytes("<html><p>Cidades tais como São Tomé".encode("utf-16"))
    (pages / "deep.html").write_text("<html>" + "<div>" * 6000)
    first, second = (listcrawl("index", pages, "--output", folder) for _ in range(2))
    assert (first.returncode, first.stdout, second.returncode) == (0, "", 0)
    assert "Added 1 page, 1 not readable" in first.stderr
    assert "deep.html" in first.stderr
    assert "Added 0 pages, 1 indexed already" in second.stderr
    assert open_index(folder).count(["tais como são tomé"]) == 1


@pytest.mark.parametrize(
    ("source", "output", "status", "cause"),
    [
        ("missing", "new", 1, "missing"),
        ("image.png", "new", 1, "no page could be indexed"),
        ("a.html", "a.html", 1, "is a file"),
        ("a.html", ".", 1, "holds other files"),
        ("a.html", "s3://bucket/index", 2, "local folder"),
    ],
)
def test_the_command_names_what_is_wrong(tmp_path, listcrawl, source, output, status, cause):
    (tmp_path / "a.html").write_text("<p>text")
    (tmp_path / "image.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(600))
    result = listcrawl("index", source, "--output", output, cwd=tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (status, 1)
    assert cause in result.stderr


@pytest.mark.parametrize(("labeller", "warnings"), [("auto", 1), ("c2", 0)])
def test_a_wiki_that_will_not_be_searched_is_mentioned_once(tmp_path, listcrawl, monkeypatch, labeller, warnings):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "a.html").write_text("<html><p>No list, so nothing is searched for.")
    with socket.create_server(("127.0.0.1", 0)) as server:
        wiki = f"http://127.0.0.1:{server.getsockname()[1]}"
        done = listcrawl("extract", tmp_path / "a.html", "--labeller", labeller, "--search-wiki", wiki)
    assert done.stderr.count("search_wiki has no effect") == warnings
