import base64
import json
from pathlib import Path

import numpy as np
import pytest

import navcore
from navcore import InputError
from navcore.prediction.cases import Cases

STORED = Path(__file__).parents[1] / "stored"
# What each file's own version predicted when it wrote the file.
ANSWERS = json.loads((STORED / "predictions.json").read_text())


@pytest.mark.parametrize("name", ANSWERS)
def test_a_stored_model_predicts_as_it_did_even_when_saved_again(name, tmp_path):
    navcore.save_model(navcore.load_model(STORED / name), tmp_path / name)
    for model in map(navcore.load_model, (STORED / name, tmp_path / name)):
        for case in ANSWERS[name]:
            found = model.next_pages(case["path"], **case["signals"])
            assert found == pytest.approx(case["next"], rel=1e-4)
            assert model.exit_probability(case["path"]) == pytest.approx(case["exit"])


def test_a_saved_recommender_answers_as_the_evaluated_one(shop, tmp_path):
    train, test = shop.sessions[-1500:], shop.sessions[:40]
    fitted = navcore.learn(train, model="recommender")
    navcore.save_model(fitted, tmp_path / "model.json")
    loaded = navcore.load_model(tmp_path / "model.json")
    assert loaded.automaton == navcore.learn(train)
    assert loaded.automaton.open_ends.any()
    cases = Cases.of(test, train.pages, "every-step")
    expected = fitted.rank(cases, 1).hidden_probabilities
    for case, (session, seen) in enumerate(zip(cases.session_index, cases.seen, strict=True)):
        path, seconds = test[session], cases.seconds_before[case]
        signals = {name: test.attributes[name].texts()[session] for name in ("device", "source")}
        found = loaded.next_pages(
            path[:seen], **signals, seconds_before=None if np.isnan(seconds) else seconds
        )
        going_on = 1 - loaded.exit_probability(path[:seen])
        assert sum(found.values()) == pytest.approx(going_on)
        assert found[path[seen]] / going_on == pytest.approx(expected[case], rel=1e-4)


@pytest.mark.parametrize("paths", [[["a"]], [["a", "b"]], [["/a/b"], ["/a/c"]] * 4])
def test_a_recommender_of_next_to_nothing_saves_and_answers(paths, tmp_path):
    sessions = navcore.Sessions.from_paths(paths)
    navcore.save_model(navcore.learn(sessions, model="recommender"), tmp_path / "model.json")
    model = navcore.load_model(tmp_path / "model.json")
    for path in ([], paths[0], ["unknown"]):
        total = sum(model.next_pages(path).values()) + model.exit_probability(path)
        assert total == pytest.approx(1)


def encoded(*numbers):
    return base64.b64encode(np.array(numbers, "<u4").tobytes()).decode()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda saved: saved.update(version=2), "later Navcore"),
        (lambda saved: saved.pop("views"), "damaged.*views"),
        (lambda saved: saved["views"].__setitem__(0, 999), "paths and pages"),
        (lambda saved: saved["lengths"].append(0), "paths and pages"),
        (lambda saved: saved.update(lengths=[], views=[]), "paths and pages"),
        (lambda saved: saved["pages"].reverse(), "paths and pages"),
        (lambda saved: saved["still_open"].append(10**6), "paths and pages"),
        (lambda saved: saved.update(dense_weights=encoded(0)), "weights"),
        (lambda saved: saved.update(dense_weights=""), "weights"),
        (lambda saved: saved.update(pair_weights=encoded(2**31, 0)), "weights"),
        (lambda saved: saved.update(pair_weights=encoded(0, 0x7FC00000)), "weights"),
    ],
)
def test_a_damaged_recommender_is_refused(change, cause, tmp_path):
    saved = json.loads((STORED / "recommender-1.json").read_text())
    change(saved)
    (tmp_path / "model.json").write_text(json.dumps(saved))
    with pytest.raises(InputError, match=cause):
        navcore.load_model(tmp_path / "model.json")


def test_the_wrong_kind_of_file_is_named(tmp_path):
    with pytest.raises(InputError, match="Open it with load_model"):
        navcore.load_automaton(STORED / "recommender-1.json")
    with pytest.raises(InputError, match=r"only be saved as \.json"):
        navcore.save_model(navcore.load_model(STORED / "recommender-1.json"), tmp_path / "m.dot")
