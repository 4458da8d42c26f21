"""A seeded network with planted complexes and domains, for the demo, tests and benchmarks.

It imitates what makes real networks hard. Some edges of a complex are weak or missing; larger complexes have
tight cores that look like small ones; hubs and random pairs add edges, a few of them heavy; complexes share
proteins; and some real complexes are missing from the catalogue.

`python -m reportgen.network.simulate FOLDER` writes the three files that the demo uses.
"""

import random
import sys
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from reportgen.core.files import PathLike, write_atomic
from reportgen.core.tables.table import Table
from reportgen.network.graph import Network

SIZES = (2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6, 9)


class Simulation(NamedTuple):
    network: Network
    complexes: list[tuple[str, ...]]  # the catalogue
    domains: dict[str, tuple[str, ...]]

    def tables(self) -> dict[str, Table]:
        names = self.network.proteins
        pairs = zip(self.network.edges.tolist(), self.network.weights.tolist())
        members = [[name, f"complex{c:04}"] for c, names in enumerate(self.complexes, 1) for name in names]
        return {
            "network": Table(
                ["protein_a", "protein_b", "weight"], [[names[i], names[j], w] for (i, j), w in pairs]
            ),
            "complexes": Table(["protein", "complex"], members),
            "domains": Table(
                ["protein", "domain"], [[p, hit] for p, hits in self.domains.items() for hit in hits]
            ),
        }

    def write(self, folder: PathLike) -> dict[str, Path]:
        """Write `simulated_network.tsv`, `simulated_complexes.tsv` and `simulated_domains.tsv`."""
        paths = {}
        for role, table in self.tables().items():
            paths[role] = Path(folder, f"simulated_{role}.tsv")
            write_atomic(paths[role], table.to_tsv().encode())
        return paths


def simulate(seed: int = 0, proteins: int = 1200, noise: float = 2.5) -> Simulation:
    """About `proteins` proteins, six tenths of them in complexes, with `noise` random edges per protein."""
    # Only `random()` is promised to give the same numbers in every version of Python.
    draw = random.Random(seed).random

    def pick(count: int, skew: int = 1) -> int:
        """One of `count`; with `skew` above 1, the first ones far more often."""
        return int(count * draw() ** skew)

    def spread(centre: float) -> float:
        return centre * (0.35 + 0.5 * (draw() + draw()) + 0.6 * draw() * draw())

    names = sorted((f"SIM{i:0{len(str(proteins))}}" for i in range(1, proteins + 1)), key=lambda _: draw())
    hubs = sorted(names, key=lambda _: draw())
    families = max(proteins // 3, 10)
    domains = {name: [pick(families, 2) for _ in range(pick(5, 2) + (draw() < 0.5))] for name in names}
    # Paralogous small complexes repeat a few domain compositions, which is what the domain kernel looks for.
    motifs = [[[pick(families)] for _ in range(3)] for _ in range(max(proteins // 200, 2))]
    edges: list[tuple[str, str, float]] = []
    catalogue = []
    used = 0
    while used < 0.6 * proteins:
        size = SIZES[pick(len(SIZES))]
        members = names[used : used + size]
        if used and draw() < 0.15:
            members[-1] = names[pick(used)]
        used += size
        strength = 12 + 45 * draw()
        core = members[: 2 + pick(2)] if size > 3 and draw() < 0.6 else members
        for a, b in combinations(members, 2):
            tight = a in core and b in core
            if draw() < (0.88 if tight else 0.65):
                edges.append((a, b, spread(strength * (1 if tight else 0.45))))
        for _ in range(pick(3)):  # a protein that attaches to the complex without being a member
            visitor, pull = names[pick(proteins)], 0.2 + 0.5 * draw()
            edges += [(visitor, member, spread(strength * pull)) for member in members if draw() < 0.6]
        if size <= 3 and draw() < 0.3:
            domains.update(zip(members, motifs[pick(len(motifs))]))
        if draw() < 0.9:
            catalogue.append(tuple(sorted(members)))
    for _ in range(int(noise * proteins)):
        weight = spread(30) if draw() < 0.06 else 5 + 8 * draw() * draw()
        edges.append((hubs[pick(proteins, 2)], names[pick(proteins)], weight))

    first, second, weights = zip(*edges)
    network = Network.from_pairs(first, second, [round(weight, 2) for weight in weights])
    hits = {name: tuple(sorted(f"DOM{family:04}" for family in domains[name])) for name in sorted(names)}
    return Simulation(network, catalogue, {name: found for name, found in hits.items() if found})


if __name__ == "__main__":
    simulate().write(sys.argv[1])
