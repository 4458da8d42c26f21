"""Models on plain arrays. Names are imported on first use, so each costs only its own start-up."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reportgen.models.calibration import Platt as Platt
    from reportgen.models.discriminant.centroid import NearestCentroid as NearestCentroid
    from reportgen.models.discriminant.lda import FisherLDA as FisherLDA
    from reportgen.models.discriminant.pca import PCA as PCA
    from reportgen.models.discriminant.sparse_lda import SparseLDA as SparseLDA
    from reportgen.models.kernel.machine import fit_all as fit_all
    from reportgen.models.rvm.estimator import RVM as RVM
    from reportgen.models.scaling import Scaler as Scaler
    from reportgen.models.svm.estimator import SVM as SVM
    from reportgen.models.svm.estimator import decisions_over_c as decisions_over_c

_HOMES = {
    "SVM": "svm.estimator",
    "RVM": "rvm.estimator",
    "SparseLDA": "discriminant.sparse_lda",
    "NearestCentroid": "discriminant.centroid",
    "PCA": "discriminant.pca",
    "FisherLDA": "discriminant.lda",
    "Platt": "calibration",
    "Scaler": "scaling",
    "fit_all": "kernel.machine",
    "decisions_over_c": "svm.estimator",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
