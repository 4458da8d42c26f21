"""What goes into a batch, and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from reportgen.core.errors import InputError
from reportgen.core.files import PathLike
from reportgen.structure import pairs
from reportgen.structure.interface import Interface
from reportgen.structure.predictions.confidence import Confidence
from reportgen.structure.predictions.layouts import Job
from reportgen.structure.predictions.scores import PAE_CUTOFF

OK, NO_INTERFACE, NO_CALL, ERROR = "ok", "no interface", "no call", "error"
V = TypeVar("V")
# A function of a module. Its return annotation, a record that `core.typed` can restore, says what is cached.
Measure = Callable[[Interface], V]


class Task(NamedTuple):
    """A structure file, or all the models of a prediction job."""

    path: PathLike | Job
    chains: str | None = None  # as "A,B:C"; None for each pair of chains that touch
    assembly: pairs.Choice = None
    pae_cutoff: float = PAE_CUTOFF
    all_models: bool = False


class Prediction(NamedTuple):
    """Where a predicted model comes from."""

    job: str
    predictor: str
    rank: int  # among the job's models; the predictor's best is 1
    models: int  # in the job, that could be read
    missing: list[str]  # the side files that it should have, by name; another model's counts as none


class Apart(NamedTuple):
    """A predicted dimer whose chains do not touch."""

    chains: str
    confidence: Confidence


@dataclass(frozen=True)
class Measured(Generic[V]):
    """One interface, and what the measure made of it."""

    chains: str
    sides: list[list[str]]  # the same, as the names of each side's chains
    assembly: int | None  # these three as in `pairs.Pair`
    copies: int
    verdict: str | None
    confidence: Confidence | None  # None unless it is a model of a job
    value: V
    prediction: Prediction | None = None
    agreeing: int | None = None  # the job's models that have this interface, this one included


@dataclass(frozen=True)
class Outcome(Generic[V]):
    """What became of one file. There are no interfaces unless the status is `OK`."""

    file: str
    status: str
    cause: str = ""
    remedy: str = ""
    interfaces: list[Measured[V]] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)  # what was read and left out
    sha256: str = ""  # of the decompressed file and of all others that went into it, if they could be read
    apart: Apart | None = None
    foreign: str | None = None  # as in `Declared`
    prediction: Prediction | None = None

    @property
    def reason(self) -> str:
        """The status with its cause."""
        return f"{self.status}: {self.cause}" if self.cause else self.status

    @property
    def error(self) -> InputError:
        return InputError(self.cause, self.remedy, self.file)
