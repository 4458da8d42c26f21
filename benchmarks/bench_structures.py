"""Assemblies, energies, surface, and the `energy` and `classify` commands."""

import csv
import io
import sys
from pathlib import Path

import freesasa
import gemmi
import numpy as np
from harness import REPORTGEN, SHARED, Case, command

from reportgen import read_structure
from reportgen.core.files import read_bytes
from reportgen.structure import pairs
from reportgen.structure.interface import Interface
from reportgen.structure.io.readers import MAX_BYTES
from reportgen.structure.parameters import AMINO_ACIDS, ATOMS

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from openmm_energy import evaluators  # noqa: E402

SMALL, LARGE = (SHARED / f"reference/energy/{name}.pdb.gz" for name in ("2OOB", "1N2C"))
STRUCTURES = SHARED / "data/interfaces/structures"


def protein_only(source):
    """The first model's standard residues, without alternates or hydrogens: what every tool here can read."""
    structure = gemmi.read_pdb(str(source), max_line_length=72)
    structure.setup_entities()
    structure.remove_alternative_conformations()
    structure.remove_hydrogens()
    structure.remove_ligands_and_waters()
    structure.remove_empty_chains()
    return structure


def within(share):
    def agree(ours, theirs):
        gap = np.abs(np.divide(ours, theirs) - 1).max()
        return gap < share, f"within {100 * gap:.2g}%"

    return agree


def assemblies():
    """gemmi builds each assembly and searches it and the file; ours also counts repeats."""
    paths = sorted((SHARED / "data/contacts/entries").iterdir())

    def ours():
        found = (pair for path in paths for pair in pairs.find(read_structure(path)))
        return sum(1 for _ in found)

    def by_gemmi():
        count = 0
        for path in paths:
            structure = gemmi.read_pdb(str(path))
            structure.setup_entities()
            structure.remove_ligands_and_waters()
            naming = gemmi.HowToNameCopiedChain.AddNumber
            built = [gemmi.make_assembly(assembly, structure[0], naming) for assembly in structure.assemblies]
            for model in (structure[0], *built):
                search = gemmi.ContactSearch(5)
                search.ignore = gemmi.ContactSearch.Ignore.SameChain
                count += len(
                    search.find_contacts(gemmi.NeighborSearch(model, gemmi.UnitCell(), 5).populate())
                )
        return count

    yield Case("contacts in assemblies", f"{len(paths)} entries", "Python", ours, "gemmi", by_gemmi, 2)


def measuring(source):
    structure = read_structure(source)
    size = f"{len(structure):,} atoms"

    def pair():
        return Interface(structure.select(["A"]), structure.select(["B"]))

    def energies():
        fresh = pair()
        return fresh.electrostatic.sum(), fresh.desolvation.sum()

    def areas():
        fresh = pair()
        return sum(map(np.sum, fresh.accessible)), sum(map(np.sum, fresh.buried))

    def by_freesasa():
        def total(*sides):
            radii = np.concatenate([ATOMS.surface_radius[side.kind] for side in sides])
            xyz = np.vstack([side.xyz for side in sides]).ravel()
            return freesasa.calcCoord(xyz, radii, parameters).totalArea()

        sides, parameters = pair().sides, freesasa.Parameters({"algorithm": "ShrakeRupley", "n-points": 256})
        alone = sum(map(total, sides))
        return alone, alone - total(*sides)

    # Ours builds the hydrogens and gives every residue pair; OpenMM is handed the atoms and gives two totals.
    sites = pair().sites

    def by_openmm():
        return [evaluate() for evaluate in evaluators(sites, "CPU")]

    yield Case("energies", size, "Python", energies, "OpenMM CPU", by_openmm, 20, within(1e-3))
    yield Case("surface", size, "Python", areas, "FreeSASA, 256 dots", by_freesasa, 2, within(0.02))


def dimers(count):
    """Different two-chain entries of the labelled set, spread evenly over it."""
    with (SHARED / "data/interfaces/labels.tsv").open() as stream:
        rows = [row for row in csv.DictReader(stream, delimiter="\t") if len(row["chains"]) == 3]
    rows = list({row["pdb_id"]: row for row in rows if row["file"].endswith("pdb.gz")}.values())
    for row in (rows[k * len(rows) // count] for k in range(count)):
        lines = read_bytes(STRUCTURES / row["file"], MAX_BYTES).decode().splitlines()
        atoms = (line for line in lines if line.startswith("ATOM") and line[17:20] in AMINO_ACIDS)
        kept = [line[:66] for line in atoms if line[21] in row["chains"]]
        yield row["pdb_id"], "\n".join([*kept, "END\n"])


def called(output):
    return sum(bool(row["call"]) for row in csv.DictReader(io.StringIO(output), delimiter="\t"))


def commands(scratch):
    yield Case(
        "energy, against starting numpy",
        "926 atoms",
        "command",
        lambda: command(REPORTGEN, "energy", SMALL, "--no-cache"),
        "import numpy",
        lambda: command(sys.executable, "-c", "import numpy"),
        0.5,
    )
    large = protein_only(LARGE)
    extra = large[0][0].clone()
    del extra[700:]
    extra.name = "C"
    for site in (atom for residue in extra for atom in residue):
        site.pos += gemmi.Position(300, 0, 0)
    large[0].add_chain(extra)
    large.write_pdb(str(scratch / "large.pdb"))
    size, sides = f"{large[0].count_atom_sites():,} atoms", ("--chains", "A:B,C", "--no-cache")
    yield Case(
        "energy --features",
        size,
        "command",
        lambda: command(REPORTGEN, "energy", scratch / "large.pdb", "--features", *sides),
    )
    yield Case(
        "classify", size, "command", lambda: command(REPORTGEN, "classify", scratch / "large.pdb", *sides)
    )


def cases(scratch):
    yield from assemblies()
    yield from measuring(LARGE)
    yield from commands(scratch)
