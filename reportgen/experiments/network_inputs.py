"""The keys and inputs of every kind that studies a network."""

import hashlib
import json
from dataclasses import dataclass

from reportgen.network.io.matching import MatchedNetwork, load
from reportgen.results.sentences import Input
from reportgen.spec import schema
from reportgen.spec.schema import Source, key


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(schema.Settings):
    network: Source = key("The weighted network")
    complexes: Source | None = key("The known complexes", None)
    domains: Source | None = key("Each protein's domains", None)
    names: Source | None = key("A table that links ids and gives gene names", None)
    columns: tuple[str, ...] = key(
        "The network's two protein columns and its weight, by heading or number", ()
    )
    min_weight: float | None = key("Drop pairs that weigh less than this", None, low=0)
    organism: str | None = key("Keep only this taxon or species, in formats that state one", None)
    complex_columns: tuple[str, ...] = key("The columns of a member and its complex", ())
    domain_columns: tuple[str, ...] = key("The columns of a protein and its domain", ())


def _checksum(study: MatchedNetwork, role: str) -> str:
    """Of what the run uses, so that the order, format and compression of a file do not matter."""
    network = study.network
    used = {
        "network": network.proteins,
        "complexes": sorted(sorted(study.ids[i] for i in members) for members in study.complexes),
        "domains": {name: hits for name, hits in zip(network.proteins, study.domains) if hits},
        "names": {name: label for name, label in zip(study.ids, study.labels) if label != name},
    }
    digest = hashlib.sha256(json.dumps(used[role]).encode())
    if role == "network":
        digest.update(network.edges.astype("<i8", copy=False).tobytes())
        digest.update(network.weights.astype("<f8", copy=False).tobytes())
    return digest.hexdigest()


def read(settings: NetworkSettings) -> tuple[MatchedNetwork, list[Input]]:
    """The matched inputs, and the record of each."""
    sources = {role: getattr(settings, role) for role in ("network", "complexes", "domains", "names")}
    study = load(
        **{role: source.path for role, source in sources.items() if source},
        columns=settings.columns,
        min_weight=settings.min_weight,
        organism=settings.organism,
        complex_columns=settings.complex_columns,
        domain_columns=settings.domain_columns,
    )
    return study, [
        Input(role, sources[role].name, layout, _checksum(study, role), counts)
        for role, (layout, counts) in study.reports.items()
    ]
