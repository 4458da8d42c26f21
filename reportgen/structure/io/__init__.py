"""Structures from PDB and mmCIF files."""
