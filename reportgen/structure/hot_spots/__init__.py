"""Hot spots: the residues whose mutation to alanine would weaken binding most, and the bonds they make."""
