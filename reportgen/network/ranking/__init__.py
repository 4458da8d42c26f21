"""Which sets of proteins are most likely to be complexes."""
