"""What `training.fingerprint` does for the segmenter, for the scorer of examples. It needs no PyTorch."""

import numpy as np

from listcrawl.core.examples.template import Template
from listcrawl.core.examples.tokens import Grain, Tokens, tokens_of
from listcrawl.core.examples.traits import describe
from listcrawl.core.model import CandidateList
from listcrawl.core.models.vectors import Floats
from listcrawl.core.segment.auto import released
from listcrawl.core.segment.auto.reading import read_list
from training.fingerprint import PROBES

# The second cuts inside a token, and leaves a column empty.
_EXAMPLES = (((0, 4), (7, 20), (27, 35)), ((0, 4), (11, 28), None))


def examples_fingerprint() -> Floats:
    """A weighted mean of each feature. They rest on products of matrices, and can be compared only roughly."""
    rows = [tokens for probe in PROBES for tokens in _tokens(probe)]
    grain = Grain(list(zip(rows, _EXAMPLES, strict=False)))
    rows = list(map(grain.refined, rows))
    inputs = Template(list(zip(rows, _EXAMPLES, strict=False))).inputs(describe(rows))
    lines = [array.reshape(-1, array.shape[-1]) for array in inputs]
    return np.concatenate([np.sin(np.arange(len(each))) @ each / len(each) ** 0.5 for each in lines], dtype=np.float32)


def _tokens(probe: CandidateList) -> list[Tokens]:
    """Fixed numbers stand in for the network's, whose weights are no feature of the scorer."""
    reading = read_list(released().network, probe)
    waves = np.sin(np.arange(len(reading.tags) * 11, dtype=np.float32) * 2).reshape(-1, 11)
    return tokens_of(probe.rows, reading._replace(tags=waves[:, :3] - 1, signatures=waves[:, 3:]))
