"""The verdicts on the trimer paper's claims. Their words are in the kind's `summary.html`."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.experiments.complex_classification.performance import Comparison
from reportgen.network.paper.candidates import Examples
from reportgen.results.records import Claim, Verdict


class Connected(NamedTuple):
    connected: int
    known: int


def _verdict(whole: bool, part: bool) -> Verdict:
    return "holds" if whole else "partly holds" if part else "does not hold"


def _on_differences(name: str, sign: int, evidence: list[Comparison]) -> Claim:
    clear = all(min(sign * one.difference.low, sign * one.difference.high) > 0 for one in evidence)
    leaning = any(sign * one.difference.mean > 0 for one in evidence)
    return Claim("trimers", name, _verdict(clear, leaning), "differences", evidence)


def claims(examples: Examples, compared: Sequence[Comparison]) -> list[Claim]:
    def between(method: str, against: str) -> list[Comparison]:
        return [one for one in compared if (one.model.method, one.against.method) == (method, against)]

    share = examples.connected / examples.known
    evidence = Connected(examples.connected, examples.known)
    kernel = [one for one in between("svm+svm", "svm+svm") if one.against.alpha == 0]
    found = [
        _on_differences("second_svm", 1, between("svm+svm", "svm")),
        _on_differences("second_rvm", -1, between("svm+rvm", "svm")),
        _on_differences("domain_kernel", 1, kernel),
    ]
    connected = Claim("trimers", "connected", _verdict(share > 0.9, share > 0.5), "counts", evidence)
    return [connected, *(claim for claim in found if claim.evidence)]
