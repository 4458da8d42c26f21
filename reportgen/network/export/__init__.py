"""A ranking as the input of other tools."""
