"""Trains the segmenter and the filter: python -m training.segment.train

The release's arrays go to the package, and those of each fold of the gold set to build/, for cross-validation.
"""

import shutil

import numpy as np

from listcrawl.core.segment.auto.network import Network
from training.fingerprint import judge_fingerprint, kinds_fingerprint
from training.paths import DATA, FOLDS, fold_file
from training.segment.judge import fit_judges, run_trials
from training.segment.kinds import fit_kinds
from training.segment.networks import network_arrays


def main() -> None:
    arrays = {fold: network_arrays(fold) for fold in (*FOLDS, None)}
    networks, kinds = {fold: Network(weights) for fold, weights in arrays.items()}, fit_kinds()
    judges = fit_judges([trial for fold in FOLDS for trial in run_trials(fold, networks[fold], kinds[fold])])
    for fold, judge in judges.items():
        files = {
            "network": arrays[fold],
            "kinds": {"weights": kinds[fold].astype(np.float16), "fingerprint": kinds_fingerprint()},
            "judge": {**judge._asdict(), "fingerprint": judge_fingerprint(networks[fold], kinds[fold])},
        }
        for name, contents in files.items():
            np.savez_compressed(fold_file(name, fold), **contents)
            if fold is None:
                shutil.copyfile(fold_file(name, fold), DATA / f"{name}.npz")


if __name__ == "__main__":
    main()
