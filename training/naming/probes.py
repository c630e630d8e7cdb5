"""A hash of the naming features of a few fixed tables. It is stored with the network, and a test compares the two."""

import re

from listcrawl.core.label.headings import read_surroundings
from listcrawl.core.label.learned.features import Features, table_features
from listcrawl.core.label.learned.network import feature_hashes, mean_vectors
from listcrawl.core.label.samples import sample_table
from listcrawl.core.model import CandidateList, Column, PageInfo, Table
from listcrawl.core.vocabulary.names import vocabulary
from training.fingerprint import PROBES, fingerprint

_PIECE = re.compile(r"[^\s–—(:](?:[^(:—]*?[^\s(:—])?(?= [–—(]|:|$)")


def probe_features() -> list[list[Features]]:
    tables = [_table(probe) for probe in PROBES]
    return [
        table_features(sample_table(table), setting, language, read_surroundings(table, language))
        for table, language in zip(tables, ("en", "pt"), strict=True)
        for setting in ("row", "card", "context", "file")
    ]


def names_fingerprint() -> str:
    columns = [column for table in probe_features() for column in table]
    cues = [cue for column in columns for cue in column.cues]
    return fingerprint(list(vocabulary()), feature_hashes(columns), mean_vectors(columns), cues)


def _table(probe: CandidateList) -> Table:
    pieces = ([match.span() for match in _PIECE.finditer(row.text)] for row in probe.rows)
    cells = tuple((*spans, None, None, None)[:3] for spans in pieces)
    return Table(PageInfo("", "", "", title="List of lighthouses"), probe, cells, [Column("")] * 3, "probe")
