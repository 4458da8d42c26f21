"""Small structures of the tests' own making, and their text as PDB and mmCIF."""

from functools import cache

import numpy as np

from reportgen.structure.interface import Interface
from reportgen.structure.io.readers import parse_structure
from reportgen.structure.simulate import STRAND, Atom, docked, moved, pdb_line, peptide
from reportgen.structure.simulate import biomt as biomt

WATER = Atom("O", "HOH", "A", 301, (30.0, 30.0, 30.0), record="HETATM")


@cache
def _dimer():
    first = peptide("MDEKIRAHWLSYNQTFCVGP", "A")
    atoms = first + docked(first, peptide("PKRHMIDSLEC", "B", STRAND))
    return [atom._replace(xyz=tuple(np.round(atom.xyz, 3))) for atom in atoms]


def dimer():
    """Chains A and B in contact, with every amino acid between them."""
    return list(_dimer())


def chain(atoms, name):
    return [atom for atom in atoms if atom.chain == name]


def changed(atoms, where, **fields):
    """`fields` set on the atoms that match `where`."""
    return [a._replace(**fields) if all(getattr(a, k) == v for k, v in where.items()) else a for a in atoms]


def shifted(atoms, shift):
    return moved(atoms, np.eye(3), shift)


def rotation(seed):
    axes = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    return axes * np.linalg.det(axes)


def lines(atoms):
    return "".join(pdb_line(atom, serial) for serial, atom in enumerate(atoms, 1))


def pdb(atoms, header=""):
    return f"{header}{lines(atoms)}END\n"


def models(*copies, header=""):
    body = "".join(f"MODEL     {k:4}\n{lines(atoms)}ENDMDL\n" for k, atoms in enumerate(copies, 1))
    return f"{header}{body}END\n"


def cif(*copies, header="", decimals=3):
    """A model per list of atoms. The label_ chain and number differ from the author's, as in the archive."""
    items = (
        "group_PDB id type_symbol label_atom_id label_alt_id label_comp_id label_asym_id label_seq_id "
        "pdbx_PDB_ins_code Cartn_x Cartn_y Cartn_z occupancy B_iso_or_equiv auth_seq_id auth_asym_id "
        "pdbx_PDB_model_num"
    )
    rows = [
        f"{a.record} {serial} {a.name[0]} {_quoted(a.name)} {a.alternate or '.'} {a.residue} "
        f"{_quoted('L' + a.chain)} {a.number + 500} {a.insertion or '?'} "
        f"{' '.join(f'{x:.{decimals}f}' for x in a.xyz)} {a.occupancy} {a.b_factor} {a.number} "
        f"{_quoted(a.chain)} {model}\n"
        for model, atoms in enumerate(copies, 1)
        for serial, a in enumerate(atoms, 1)
    ]
    tags = "".join(f"_atom_site.{item}\n" for item in items.split())
    return f"data_test\n#\n{header}loop_\n{tags}{''.join(rows)}#\n"


def _quoted(word):
    return word if word.isalnum() else f'"{word}"'


def cif_assembly(operators, expression, units="LA"):
    text = "".join(
        f"_pdbx_struct_assembly_gen.{item}\n"
        for item in ("assembly_id 1", f"oper_expression '{expression}'", f"asym_id_list\n;{units}\n;")
    )
    items = [
        "id",
        "type",
        *(f"matrix[{i}][{j}]" for i in "123" for j in "123"),
        *(f"vector[{i}]" for i in "123"),
    ]
    text += "#\nloop_\n" + "".join(f"_pdbx_struct_oper_list.{item}\n" for item in items)
    for serial, (matrix, shift) in enumerate(operators, 1):
        text += f"{serial} 'point symmetry operation' {' '.join(map(str, np.ravel(matrix)))}\n"
        text += f"{' '.join(map(str, shift))}\n"
    return text + "#\n"


def read(text, assembly=None):
    return parse_structure(text.encode(), assembly)


def interface(text, receptor="A", ligand="B", assembly=None):
    structure = read(text, assembly)
    return Interface(structure.select(receptor.split(",")), structure.select(ligand.split(",")))
