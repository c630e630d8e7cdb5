"""Debian's MediaWiki on loopback. Import `mediawiki` into a conftest.py, or call `serve` with articles of your own."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pytest

INSTALLED = Path("/usr/share/mediawiki")


def filmography(number):
    return (
        f"'''Atriz {number}''' é uma atriz inventada.<ref>Uma nota.</ref> Atuou em filmes como Maré Alta.\n"
        "== Filmografia ==\n"
        f"* {1950 + number} – ''Maré Alta'' (Rui Prado)\n"
        f"* {1960 + number} – ''O Farol Apagado'' (Ana Serra)\n"
        f"* {1970 + number} – ''Sete Chaves'' (Ivo Matos)\n"
        "== Referências ==\n<references />\n"
    )


ARTICLES = {
    **{f"Atriz {number}": filmography(number) for number in range(1, 7)},
    "São Tomé & Cia?": filmography(7),
    "Sem listas": "Este artigo só tem prosa.",
    "Reservado": filmography(8),
    "Atalho": "#REDIRECT [[Atriz 1]]",
}


@dataclass
class Wiki:
    url: str
    state: Path

    def requests(self):
        """Every path asked for so far, with its query, unquoted."""
        log = self.state / "requests.log"
        return [unquote(line) for line in log.read_text().splitlines()] if log.exists() else []

    def edit(self, title, wikitext):
        environment = {**os.environ, "MW_CONFIG_FILE": str(self.state / "LocalSettings.php")}
        command = ["php", INSTALLED / "maintenance/edit.php", "-q", title]
        subprocess.run(command, input=wikitext.encode(), env=environment, check=True, capture_output=True)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for_port(port, process, log):
    deadline = time.monotonic() + 200
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    pytest.fail(f"the server did not start:\n{log.read_text()}")


@contextmanager
def serve(articles, folder):
    """A Portuguese wiki with these articles (title to wikitext) and a main page. Skips the test where there is none."""
    if not (INSTALLED.is_dir() and shutil.which("php")):
        pytest.skip("needs MediaWiki: apt-get install --no-install-recommends mediawiki php-cli php-sqlite3")
    pages, state, log, port = folder / "pages", folder / "state", folder / "server.log", free_port()
    pages.mkdir()
    state.mkdir()
    for title, wikitext in articles.items():
        (pages / f"{title}.txt").write_text(wikitext, encoding="utf-8")
    with log.open("w") as output:
        command = ["bash", Path(__file__).with_name("serve.sh"), pages, str(port), state]
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        wait_for_port(port, process, log)
        yield Wiki(f"http://127.0.0.1:{port}", state)
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="session")
def mediawiki(tmp_path_factory):
    with serve(ARTICLES, tmp_path_factory.mktemp("mediawiki")) as wiki:
        yield wiki
