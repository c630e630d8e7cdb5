"""The learned arrays fit the code that runs them, and training reuses nothing stale."""

from random import Random

import numpy as np
import pytest

from listcrawl.core.model import CandidateList, Row
from listcrawl.core.models import load_arrays
from listcrawl.core.segment.auto import released
from training import cache
from training.examples.fingerprint import examples_fingerprint
from training.fingerprint import PROBES, judge_fingerprint, kinds_fingerprint, network_fingerprint
from training.labels import find_labelled, require_matched, rows_hash

RETRAIN = "the features have changed since the arrays were made: run make train"


@pytest.mark.parametrize(("file", "today"), [("network.npz", network_fingerprint), ("kinds.npz", kinds_fingerprint)])
def test_the_arrays_were_trained_on_todays_features(file, today):
    assert load_arrays(file)["fingerprint"] == today(), RETRAIN


def test_the_judge_was_fitted_to_todays_signals():
    today = judge_fingerprint(released().network, load_arrays("kinds.npz")["weights"].astype(np.float32))
    assert today == pytest.approx(load_arrays("judge.npz")["fingerprint"], abs=0.02), RETRAIN


def test_the_scorer_of_examples_was_trained_on_todays_features(monkeypatch):
    stored = pytest.approx(load_arrays("examples.npz")["fingerprint"], abs=0.001)
    assert examples_fingerprint() == stored, RETRAIN
    monkeypatch.setattr("listcrawl.core.examples.template._FAR", np.float32(11))
    assert examples_fingerprint() != stored


def test_a_changed_feature_changes_the_fingerprint(monkeypatch):
    before = network_fingerprint()
    monkeypatch.setattr("listcrawl.core.segment.auto.features._BREAK", 2)
    assert network_fingerprint() != before


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "BUILD", tmp_path)
    return tmp_path


@pytest.fixture
def encoded():
    pytest.importorskip("torch", reason="training needs PyTorch: pip install -e '.[train]'")
    from training.segment.batches import encode
    from training.segment.samples import Sample

    return [
        encode(Sample(probe, tuple(((0, 4), (5, len(line))) for line in probe.lines), "record")) for probe in PROBES
    ]


def test_numpy_and_pytorch_read_a_list_alike(encoded, monkeypatch):
    import torch

    from training.segment import batches
    from training.segment.model import Model

    monkeypatch.setattr(batches, "_WORD_DROPOUT", 0)
    monkeypatch.setattr(batches, "_FEATURE_DROPOUT", 0)
    arrays = load_arrays("network.npz")
    model = Model(len(arrays["vocabulary"])).eval()
    stored = {name: torch.tensor(arrays[name]).float() for name in model.arrays()}
    model.load_state_dict({name: w if name == "features.weight" else w.t() for name, w in stored.items()}, strict=False)
    ((inputs, _),) = batches.batches(encoded, arrays["vocabulary"], Random(0))
    with torch.no_grad():
        outputs = model(inputs)
    for k, one in enumerate(sorted(encoded, key=lambda one: len(one.targets))):
        tags, signatures, kinds = released().network.read(one.window, one.context)
        assert outputs.tags[k, : len(tags)].log_softmax(1).numpy() == pytest.approx(tags, abs=0.01)
        assert outputs.signatures[k, : len(tags)].numpy() == pytest.approx(signatures, abs=0.01)
        assert outputs.kinds[k].numpy() == pytest.approx(kinds, abs=0.01)


def test_an_interrupted_training_resumes_to_the_same_weights(encoded, build):
    import torch

    from training.segment.courses import Course
    from training.segment.fitting import fit
    from training.segment.model import Model

    vocabulary, draws = np.unique(encoded[0].window.features), []

    def trained(key, fails_at=None):
        def draw(random):
            draws.append(key)
            if len(draws) == fails_at:
                raise KeyboardInterrupt
            return encoded

        torch.manual_seed(0)
        return fit("network", key, Model(len(vocabulary)), vocabulary, Course(2, 0.01), draw)

    with pytest.raises(KeyboardInterrupt):
        trained("broken", fails_at=2)
    resumed, whole = trained("broken"), trained("whole")
    assert draws == ["broken"] * 3 + ["whole"] * 2
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)


def test_agreement_teaches_even_from_lists_without_labels(encoded, build):
    import torch

    from training.segment.batches import encode
    from training.segment.courses import Course
    from training.segment.fitting import fit
    from training.segment.model import Model
    from training.segment.samples import Sample

    unlabelled, vocabulary = [encode(Sample(probe)) for probe in PROBES], np.unique(encoded[0].window.features)

    def sway(agreement):
        """How far a token's state, and so its noise, can move its tag."""
        torch.manual_seed(0)
        course = Course(10, 0.02, agreement=agreement)
        weights = fit("network", str(agreement), Model(len(vocabulary)), vocabulary, course, lambda _: unlabelled)
        return weights["tags.weight"].std(0).mean()

    assert sway(2) < 0.9 * sway(0)


def test_a_step_is_made_again_only_when_its_key_changes(build):
    assert [cache.cached("step", key, lambda made=made: made) for made, key in enumerate("aaba")] == [0, 0, 2, 3]
    assert len(list(build.iterdir())) == 1


def test_a_hash_of_code_ignores_only_comments_and_layout(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "ROOT", tmp_path)
    hashes = []
    for code in ("rate = 1", '"""Why."""\nrate = 1', '"""Because."""\nrate = (1)  # so', '"""Why."""\nrate = 2'):
        (tmp_path / "step.py").write_text(code)
        hashes.append(cache.code_hash("*.py"))
    assert hashes[1] == hashes[2] != hashes[3]


def list_of(*lines):
    return CandidateList(0, tuple(map(Row, lines)))


def test_a_label_of_ours_fails_once_its_rows_read_otherwise():
    label = {"rows": rows_hash(["Area: 5 m2"]), "spans": [[[0, 4], [6, 10]]], "origin": "ours.jsonl, line 7"}
    assert find_labelled(label, [list_of("Area: 5 m2")])[1] == (((0, 4), (6, 10)),)
    assert find_labelled(label, [list_of("Area: 5 m²")]) is None
    with pytest.raises(SystemExit, match=r"ours\.jsonl, line 7"):
        require_matched([label])


def test_a_gold_label_moves_with_its_text():
    label = {"lines": ["Floor area: 52 m2"], "spans": [[[0, 10], [12, 17]]]}
    found, (cells,) = find_labelled(label, [list_of("Other"), list_of("Peru Floor area: 52 m²")])
    assert [found.lines[0][start:end] for start, end in cells] == ["Floor area", "52 m²"]
    assert find_labelled(label, [list_of("Other")]) is None
