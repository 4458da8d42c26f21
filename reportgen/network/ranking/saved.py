"""A fitted ranking model as a file, and the two that are bundled.

The bundled ones were written, in a folder filled by `reportgen fetch`, by

    reportgen rank yeast/wiphi.tsv.gz --known yeast/CYC2008_complex.tab --size 3 --save-model ranking_3.json

and likewise for size 2.
"""

from typing import Any, NamedTuple

from reportgen.core import versioned
from reportgen.core.errors import InputError
from reportgen.core.files import PathLike, bundled, write_atomic
from reportgen.models.checks import stored_array
from reportgen.models.scaling import Scaler
from reportgen.network.ranking.model import Scorer

HOLDS = "a ranking model"
BUNDLED_TRAINING = "the yeast network WI-PHI and the catalogue CYC2008"


class RankingModel(NamedTuple):
    size: int
    weighted: bool  # whether the network that trained it had weights
    features: list[str]
    known: int  # the known complexes that trained it
    scorer: Scorer

    def encoded(self) -> bytes:
        payload = {
            "size": self.size,
            "weighted": self.weighted,
            "known": self.known,
            "features": self.features,
            "scaler": self.scorer.scaler.to_dict(),
            "weights": self.scorer.weights,
            "bias": self.scorer.bias,
        }
        return versioned.encode(HOLDS, payload)


def save_model(model: RankingModel, path: PathLike) -> None:
    write_atomic(path, model.encoded())


def _restore(saved: dict[str, Any]) -> RankingModel:
    scaler = Scaler.from_dict(saved["scaler"])
    weights, bias = stored_array(saved["weights"], scaler.mean.shape), stored_array(saved["bias"], ())
    scorer = Scorer(scaler, weights, float(bias))
    model = RankingModel(saved["size"], saved["weighted"], saved["features"], saved["known"], scorer)
    if len(weights) != len(model.features):
        raise ValueError("its features do not match its weights")
    if [type(value) for value in model[:4]] != [int, bool, list, int] or model.size not in (2, 3):
        raise ValueError("its size or its description is not valid")
    return model


def load_model(path: PathLike | None, size: int | None = None) -> RankingModel:
    """The model at `path`, or the bundled one. It must be for `size`, if that is given."""
    model = versioned.load(path or bundled(f"ranking_{size or 3}.json"), HOLDS, _restore)
    if size not in (None, model.size):
        raise InputError(
            f"holds a model for sets of {model.size}, not {size}", f"Set the size to {model.size}", path
        )
    return model
