"""Networks, catalogues, domains and names from files."""
