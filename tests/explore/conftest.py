import pytest
from click.testing import CliRunner

from listcrawl.cli.main import cli
from tests.explore.corpus import PAGES, store


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    """Nine small pages in six languages. No test may change it."""
    return store(tmp_path_factory.mktemp("explore") / "corpus", *PAGES)


@pytest.fixture
def run():
    """Runs a command in this process, which is quick. A failure is raised, not turned into an exit status."""
    return lambda *arguments: CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
