"""The keys and inputs of every kind that studies a network."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reportgen.network.graph import Layer
from reportgen.network.io import options
from reportgen.network.io.complex_lines import LineLayout
from reportgen.network.io.matching import MatchedNetwork, load, numbered_roles
from reportgen.results.records import Input
from reportgen.spec import schema
from reportgen.spec.schema import Source, key


@dataclass(frozen=True, kw_only=True)
class NetworkSettings(schema.Settings):
    network: Source | tuple[Source, ...] = key("The weighted network, or several")
    complexes: Source | None = key("The known complexes", None)
    domains: Source | None = key("Each protein's domains", None)
    names: Source | tuple[Source, ...] | None = key("Tables that link ids and give gene names", None)
    columns: tuple[str, ...] = key(
        "The network's two protein columns and its weight, by heading or number", ()
    )
    header: bool | tuple[str, ...] | None = key(
        "Whether the network's first row is a header; a list holds FILE=yes or FILE=no", None
    )
    min_weight: float | tuple[str, ...] | None = key(
        "Drop pairs that weigh less than this; a list holds FILE=WEIGHT", None, low=0
    )
    organism: str | None = key("Keep only this taxon or species, in formats that state one", None)
    complex_columns: tuple[str, ...] = key("The columns of a member and its complex", ())
    complex_layout: LineLayout | None = key("What each line of `complexes` holds", None)
    domain_columns: tuple[str, ...] = key("The columns of a protein and its domain", ())

    @property
    def networks(self) -> tuple[Source, ...]:
        return _as_tuple(self.network)


def _as_tuple(sources: Source | tuple[Source, ...] | None) -> tuple[Source, ...]:
    return (sources,) if isinstance(sources, Source) else sources or ()


def _sha256(parsed: object, *arrays: bytes) -> str:
    return hashlib.sha256(b"".join([json.dumps(parsed).encode(), *arrays])).hexdigest()


def _checksums(study: MatchedNetwork) -> dict[str, str]:
    """By role, of what the run uses, so that the order, format and compression of a file do not matter."""
    proteins = study.network.proteins

    def of_layer(layer: Layer) -> str:
        own = study.network.reweighted(layer.weights)
        return _sha256(proteins, own.edges.astype("<i8").tobytes(), own.weights.astype("<f8").tobytes())

    def of_sets(sets: Iterable[tuple[int, ...]], ranked: bool = False) -> str:
        listed = [sorted(study.ids[i] for i in members) for members in sets]
        return _sha256(listed if ranked else sorted(listed))

    return {
        **numbered_roles("network", [of_layer(layer) for layer in study.layers]),
        **numbered_roles("clusters", [of_sets(one.sets, one.ranked) for one in study.clusters]),
        "complexes": of_sets(study.complexes),
        "held_back": of_sets(study.held_back),
        "domains": _sha256({name: hits for name, hits in zip(proteins, study.domains) if hits}),
        "names": _sha256({name: label for name, label in zip(study.ids, study.labels) if label != name}),
    }


def read(
    settings: NetworkSettings,
    clusters: Sequence[Source] = (),
    held_back: Source | None = None,
    cluster_layout: LineLayout | None = None,
) -> tuple[MatchedNetwork, list[Input]]:
    """The matched inputs, and the record of each."""
    names, columns = _as_tuple(settings.names), settings.columns
    header, min_weight = settings.header, settings.min_weight
    study = load(
        [source.path for source in settings.networks],
        settings.complexes.path if settings.complexes else None,
        settings.domains.path if settings.domains else None,
        [source.path for source in names],
        held_back=held_back.path if held_back else None,
        clusters=[source.path for source in clusters],
        columns=options.columns(columns) if settings.networks[1:] and "=" in "".join(columns) else columns,
        header=options.header(header) if isinstance(header, tuple) else header,
        min_weight=options.min_weight(min_weight) if isinstance(min_weight, tuple) else min_weight,
        organism=settings.organism,
        complex_columns=settings.complex_columns,
        complex_layout=settings.complex_layout,
        cluster_layout=cluster_layout,
        domain_columns=settings.domain_columns,
    )
    single = {"complexes": settings.complexes, "domains": settings.domains, "held_back": held_back}
    sources = {role: source for role, source in single.items() if source}
    for role, several in (("network", settings.networks), ("names", names), ("clusters", clusters)):
        sources |= numbered_roles(role, several)
    checksums, inputs = _checksums(study), []
    for file, (layout, counts) in study.reports.items():
        role = file.split()[0]
        inputs.append(Input(role, sources[file].name, layout, checksums.get(file, checksums[role]), counts))
    return study, inputs
