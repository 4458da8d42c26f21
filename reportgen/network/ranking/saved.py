"""A fitted ranking model as a file, and the bundled one, which `tools/refit_ranking_model.py` writes."""

from typing import NamedTuple

from reportgen.core import versioned
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike, bundled, write_atomic
from reportgen.models.checks import stored_array
from reportgen.models.scaling import Scaler
from reportgen.network.ranking.model import Scorer
from reportgen.network.ranking.sizes import Sizes

HOLDS = "a ranking model"
BUNDLED = "ranking_model.json"


class RankingModel(NamedTuple):
    sizes: Sizes  # that it may score
    known: int  # the known complexes that trained it
    scorer: Scorer
    reads_crowds: bool = False  # whether its features count the edges within crowds

    def encoded(self) -> bytes:
        payload = {
            "size": str(self.sizes),
            "known": self.known,
            "reads_crowds": self.reads_crowds,
            "features": self.scorer.features,
            "scaler": self.scorer.scaler.to_dict(),
            "weights": self.scorer.weights,
            "bias": self.scorer.bias,
        }
        return versioned.encode(HOLDS, payload)


def save_model(model: RankingModel, path: PathLike) -> None:
    write_atomic(path, model.encoded())


def _from_format_1(saved: versioned.Payload) -> versioned.Payload:
    """Its score is a line in each feature, with no bend and no change with size."""
    zeros = [0] * len(saved["weights"])
    return saved | {"weights": [saved["weights"], zeros, zeros], "reads_crowds": True}


def _restore(saved: versioned.Payload) -> RankingModel:
    scaler, features = Scaler.from_dict(saved["scaler"]), saved["features"]
    if [type(name) for name in features] != [str] * len(scaler.mean):
        raise ValueError("its features do not match its weights")
    weights, bias = stored_array(saved["weights"], (3, len(features))), stored_array(saved["bias"], ())
    scorer = Scorer(features, scaler, weights, float(bias))
    try:
        sizes = Sizes.parse(saved["size"])
    except InputError as error:
        raise ValueError(error.cause) from error
    return RankingModel(sizes, int(saved["known"]), scorer, bool(saved["reads_crowds"]))


def load_model(path: PathLike | None = None) -> RankingModel:
    """The model at `path`, or the bundled one."""
    return versioned.load(path or bundled(BUNDLED), HOLDS, _restore, _from_format_1)
