"""The README's offline examples run as they are written, and the manual's links lead somewhere."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
README = (ROOT / "README.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", README, re.DOTALL | re.MULTILINE)


def test_the_python_example_prints_what_is_shown():
    (code,), (shown,) = blocks("python"), blocks("text")
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True)
    assert done.stdout == shown


def test_the_commands_on_the_demo_work(listcrawl, tmp_path):
    (block,) = [block for block in blocks("sh") if block.startswith("listcrawl demo")]
    printed = {}
    for _, command, *arguments in map(shlex.split, block.splitlines()):
        done = listcrawl(command, *arguments, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        printed[command] = done.stdout
    assert "Sardinhas ao Luar" in printed["query"]
    assert "The Reluctant Teapot" in printed["query"]
    assert "O Farol Apagado" not in printed["query"]
    assert len(list((tmp_path / "demo-tables").glob("*.csv"))) > 5
    assert "Filmografia" in (tmp_path / "demo-report.html").read_text("utf-8")


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links_between_pages_are_whole(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
