"""Makes listcrawl/core/models/words.npz from the input embeddings of multilingual BERT (Google, Apache 2.0).

This is the only step that downloads anything, and retraining does not need it.
"""

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from listcrawl.core.models.vectors import DIMENSIONS, SCALE, word_hash
from training.paths import DATA

MODEL = "google-bert/bert-base-multilingual-cased"


def main() -> None:
    with open(hf_hub_download(MODEL, "vocab.txt"), encoding="utf-8") as file:  # noqa: PTH123
        pieces = file.read().split("\n")
    with safe_open(hf_hub_download(MODEL, "model.safetensors"), "np") as weights:
        embeddings = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    rows = {word_hash(piece): row for row, piece in enumerate(pieces) if piece.isalpha()}
    hashes = sorted(rows)
    chosen = embeddings[[rows[key] for key in hashes]]
    chosen /= np.linalg.norm(chosen, axis=1, keepdims=True)
    chosen -= chosen.mean(axis=0)
    # The axes come from Latin and Cyrillic words, or half of them would only tell one script from another.
    alphabetic = chosen[[max(pieces[rows[key]]) < "\u0500" for key in hashes]]
    _, axes = np.linalg.eigh(np.cov(alphabetic.T))
    reduced = chosen @ axes[:, ::-1][:, :DIMENSIONS]
    quantised = np.clip(np.round(reduced / reduced.std(axis=0) * SCALE), -127, 127).astype(np.int8)
    table = np.vstack([np.zeros((1, DIMENSIONS), np.int8), quantised])
    np.savez(DATA / "words.npz", hashes=np.array(hashes, np.uint32), vectors=table)


if __name__ == "__main__":
    main()
