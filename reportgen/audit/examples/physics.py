"""Worked examples of the interface energy, the surface, assemblies and the 282 features."""

import numpy as np

from reportgen.audit.examples import Page, Step
from reportgen.core.tables.table import Table
from reportgen.structure import assemblies, features, pairs, simulate, symmetry
from reportgen.structure.interface import TOUCHING, Interface
from reportgen.structure.io.readers import parse_structure
from reportgen.structure.parameters import CONTACT_ENERGY, CONTACT_TYPES, HEAVY_SLOTS, SLOT_OF
from reportgen.structure.physics import energy as energies
from reportgen.structure.physics import surface as surfaces


def _interface(atoms: list[simulate.Atom]) -> Interface:
    structure = parse_structure("".join(map(simulate.pdb_line, atoms)).encode())
    return Interface(structure.select(["A"]), structure.select(["B"]))


def energy() -> list[Step]:
    """The tip of a lysine faces the tip of an aspartate."""
    placed = [("CD", 1, (-2.0, 1.4, 0)), ("CE", 1, (-1.5, 0, 0)), ("NZ", 1, (0, 0, 0))]
    lysine = [simulate.Atom(name, "LYS", "A", number, xyz) for name, number, xyz in placed]
    interface = _interface([*lysine, simulate.Atom("OD1", "ASP", "B", 1, (3.0, 0, 0))])
    a, b = interface.sites
    names = {slot: name for name, slot in SLOT_OF[interface.receptor.residue_type[0]].items()}
    atoms, distance = [names[slot] for slot in a.slot], np.linalg.norm(a.xyz - b.xyz, axis=1)
    squared = energies.floored(distance[:, None] ** 2, a.radius, b.radius)
    coulomb = a.charge * b.charge * energies.screened(squared)[:, 0]
    heavy = a.slot < HEAVY_SLOTS
    return [
        Step(
            Table.from_columns(
                {"atom": atoms, **dict(zip("xyz", a.xyz.T.round(2))), "q": a.charge, "R": a.radius}
            )
        ),
        Step(
            Table.from_columns(
                {
                    "atom": atoms,
                    "distance": distance.round(3),
                    "floor": a.radius + b.radius,
                    "E": coulomb.round(3),
                }
            ),
            {"charge": b.charge[0], "radius": b.radius[0]},
        ),
        Step(
            Table.from_columns(
                {
                    "atom": np.array(atoms)[heavy],
                    "type": np.array(CONTACT_TYPES)[a.contact_type[heavy]],
                    "e": CONTACT_ENERGY[a.contact_type[heavy], b.contact_type[0]],
                    "g": energies.contact_strength(distance[heavy]).round(3),
                }
            ),
            {"contact_type": CONTACT_TYPES[b.contact_type[0]]},
        ),
        Step(
            Table.from_columns(
                {
                    "electrostatic": interface.electrostatic[0].round(3),
                    "desolvation": interface.desolvation[0].round(3),
                }
            )
        ),
    ]


def surface() -> list[Step]:
    """Two equal spheres, for which the covered cap has a closed form."""
    distances = [3.0, 4.0, 5.0, 6.0, 7.0]
    apart = [
        _interface(
            [simulate.Atom("CB", "ALA", "A", 1, (0, 0, 0)), simulate.Atom("CB", "ALA", "B", 1, (r, 0, 0))]
        )
        for r in distances
    ]
    radius, alone = surfaces.radii(apart[0].receptor)[0], apart[0].accessible[0][0]
    buried = np.array([pair.buried[0][0] for pair in apart])
    cosine = np.minimum(np.array(distances) / (2 * radius), 1)
    return [
        Step(Table.from_columns({"R": [radius], "dots": [len(surfaces.dots())], "area": [round(alone, 1)]})),
        Step(
            Table.from_columns(
                {
                    "r": distances,
                    "cos θ": cosine.round(3),
                    "dots covered": (buried / alone * surfaces.DOTS).round().astype(int),
                    "buried area": buried.round(1),
                    "exact": (2 * np.pi * radius**2 * (1 - cosine)).round(1),
                }
            )
        ),
    ]


def ring() -> list[Step]:
    """Four copies of a helix around an axis, and a neighbour in the crystal."""
    structure = parse_structure(simulate.ring_in_a_crystal().encode())
    copies, spheres = assemblies.copies_in(structure, 1), symmetry.bounding_spheres(structure)
    names, chains, operators = (np.array(column) for column in zip(*copies))
    centres = symmetry.moved(spheres.centre[chains, None], operators)[:, 0].round(3) + 0.0
    i, j = symmetry.near_pairs(spheres, chains, operators, TOUCHING).T
    poses = symmetry.relative_pose(operators[i], operators[j])
    return [
        Step(
            Table.from_columns(
                {"copy": names, **dict(zip("xyz", centres.T)), "ρ": spheres.radius[chains].round(2)}
            )
        ),
        Step(
            Table.from_columns(
                {
                    "first": names[i],
                    "second": names[j],
                    "δ": symmetry.pose_distance(poses, poses[0], spheres, 0).round(2),
                    "δ to the inverse": symmetry.pose_distance(
                        poses, np.linalg.inv(poses[0]), spheres, 0
                    ).round(2),
                    "repeat": symmetry.are_repeats(poses, poses[0], spheres, (0, 0)),
                }
            )
        ),
        Step(
            Table.from_records(
                {
                    "chains": pair.interface.chains,
                    "contacts": pair.interface.contact_count,
                    "assembly": pair.assembly,
                    "copies": pair.copies,
                    "the records say": pair.verdict,
                }
                for pair in pairs.find(structure)
            )
        ),
    ]


def interface_features() -> list[Step]:
    """Three receptor residues against two ligand residues."""
    e, d = np.array([[-3.0, 1.0], [0.5, -2.0], [0.0, 0.5]]), np.array([[0.5, 0.0], [-1.0, 0.5], [0.0, -0.5]])
    values = features.energy_features(e, d)
    blocks = {name: values[block] for name, block in features.BLOCKS.items()}
    return [
        Step(
            Table.from_columns(
                {
                    "receptor residue": [1, 2, 3],
                    "E with 1": e[:, 0],
                    "E with 2": e[:, 1],
                    "D with 1": d[:, 0],
                    "D with 2": d[:, 1],
                }
            )
        ),
        Step(
            Table.from_records(
                {
                    "block": name.replace("_", " "),
                    "from feature": features.BLOCKS[name].start + 1,
                    "to": features.BLOCKS[name].stop,
                    "first": block[0],
                    "last": block[-1],
                }
                for name, block in blocks.items()
            )
        ),
    ]


PAGES = [
    Page(
        "energy",
        90,
        [
            "structure.physics.energy",
            "structure.physics.hydrogens",
            "structure.neighbours",
            "structure.interface",
        ],
        energy,
    ),
    Page("surface", 100, ["structure.physics.surface"], surface),
    Page(
        "assemblies",
        105,
        ["structure.symmetry", "structure.repeats", "structure.pairs", "structure.assemblies"],
        ring,
    ),
    Page("interface-features", 110, ["structure.features"], interface_features),
]
