"""The verdicts on the trimer paper's claims. Their words are in the kind's `summary.html`."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.experiments.complex_classification.performance import Comparison
from reportgen.network.paper.candidates import Examples
from reportgen.results.records import Claim, Verdict, verdict_of_interval, verdict_of_parts


class Connected(NamedTuple):
    connected: int
    known: int


def _on_differences(name: str, evidence: list[Comparison], lowers: bool = False) -> Claim:
    intervals = [(one.difference.low, one.difference.high) for one in evidence]
    if lowers:
        intervals = [(-high, -low) for low, high in intervals]
    verdict = verdict_of_parts([verdict_of_interval(low, high) for low, high in intervals])
    return Claim("trimers", name, verdict, "differences" if evidence else "scores", evidence)


def claims(examples: Examples, compared: Sequence[Comparison]) -> list[Claim]:
    def between(method: str, against: str) -> list[Comparison]:
        return [one for one in compared if (one.model.method, one.against.method) == (method, against)]

    connected: Verdict = "holds" if examples.connected > 0.9 * examples.known else "does not hold"
    of_kernel = [one for one in between("svm+svm", "svm+svm") if one.against.alpha == 0]
    return [
        Claim("trimers", "connected", connected, "counts", Connected(examples.connected, examples.known)),
        _on_differences("second_svm", between("svm+svm", "svm")),
        _on_differences("second_rvm", between("svm+rvm", "svm"), lowers=True),
        _on_differences("domain_kernel", of_kernel),
    ]
