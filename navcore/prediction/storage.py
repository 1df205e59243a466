"""Saving and loading a model of either kind.

A recommender's file holds its fitted weights and the paths that its counts come from, which are
far smaller than the counts. It holds no time or attribute of any session.
"""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from navcore.automata.automaton import Automaton
from navcore.automata.model_file import Envelope, ModelFile
from navcore.automata.storage import automaton_from, save_automaton
from navcore.automata.url_tree import UrlTree
from navcore.core.arrays import offsets_of
from navcore.core.errors import InputError
from navcore.core.output import write_file
from navcore.core.sessions import Sessions
from navcore.prediction.cues import Signals
from navcore.prediction.evidence import Evidence, feature_count
from navcore.prediction.kernels.scorer import Weights
from navcore.prediction.recommender import Recommender
from navcore.prediction.training import PAIR_SLOTS

VERSION = 1
_Number = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
_WEIGHT = np.dtype("<f4")
_PAIR = np.dtype([("slot", "<u4"), ("weight", _WEIGHT)])
_LARGEST_WEIGHT = 1e6


class _Saved(Envelope):
    pages: tuple[str, ...]
    signals: Signals
    lengths: list[_Number]
    views: list[_Number]
    still_open: list[_Number]
    dense_weights: bytes
    pair_weights: bytes


def save_model(model: Automaton | Recommender, path: str | Path) -> None:
    """Write an automaton or a recommender to a file.

    Args:
        model: As `learn` returns it.
        path: Ends in .json. An automaton may also be written as `save_automaton` does.

    >>> navcore.save_model(study.recommender(), "model.json")
    """
    if isinstance(model, Automaton):
        save_automaton(model, path)
    elif Path(path).suffix.lower() == ".json":
        write_file(path, export_recommender(model))
    else:
        raise InputError("A recommender can only be saved as .json.")


def load_model(path: str | Path) -> Automaton | Recommender:
    """Read an automaton or a recommender that was saved as JSON.

    Args:
        path: The file.

    Returns:
        A model that predicts as the saved one did.

    >>> navcore.save_model(study.recommender(), "model.json")
    >>> navcore.load_model("model.json").next_pages(["/"]) == study.recommender().next_pages(["/"])
    True
    """
    file = ModelFile.read(path)
    return automaton_from(file) if file.kind == "automaton" else _recommender_from(file)


def export_recommender(model: Recommender) -> bytes:
    train, (dense, pairs) = model.train, model.weights
    slots = np.flatnonzero(pairs[:, 0])
    used = np.empty(len(slots), _PAIR)
    used["slot"], used["weight"] = slots, pairs[slots, 0]
    return msgspec.json.encode(
        _Saved(
            "navcore-recommender",
            VERSION,
            train.pages,
            model.signals,
            train.lengths.tolist(),
            train.page_ids.tolist(),
            np.flatnonzero(~train.finished).tolist(),
            dense.astype(_WEIGHT).tobytes(),
            used.tobytes(),
        )
    )


def _recommender_from(file: ModelFile) -> Recommender:
    """The kernels check no bounds, so a file must be proved sound before they see it."""
    saved = file.decoded(_Saved, "recommender", VERSION)
    train = _paths(saved)
    if train is None:
        raise file.damaged("its paths and pages do not fit together")
    weights = _weights(saved)
    if weights is None:
        raise file.damaged("its weights do not fit its pages")
    return Recommender(train, Evidence(train), saved.signals, weights)


def _paths(saved: _Saved) -> Sessions | None:
    lengths, views = np.array(saved.lengths, np.int64), np.array(saved.views, np.int32)
    is_sound = (
        len(views) == lengths.sum() > 0
        and lengths.all()
        and list(saved.pages) == sorted({*saved.pages})
        and views.max() < len(saved.pages)
        and np.bincount(views, minlength=len(saved.pages)).all()
        and max(saved.still_open, default=0) < len(lengths)
    )
    still_open = np.isin(np.arange(len(lengths)), saved.still_open)
    paths = Sessions(views, offsets_of(lengths), saved.pages, still_open=still_open)
    return paths if is_sound else None


def _weights(saved: _Saved) -> Weights | None:
    shape = -1, feature_count(UrlTree.of(saved.pages)) + 1
    try:
        dense = np.frombuffer(saved.dense_weights, _WEIGHT).reshape(shape).astype(np.float32)
        used, pairs = np.frombuffer(saved.pair_weights, _PAIR), np.zeros((PAIR_SLOTS, 2), "f4")
        pairs[used["slot"], 0] = used["weight"]
    except (ValueError, IndexError):
        return None
    is_sound = all((abs(values) < _LARGEST_WEIGHT).all() for values in (dense, used["weight"]))
    return Weights(dense, pairs) if is_sound and len(dense) else None
