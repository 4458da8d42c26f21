"""From a measured interface to the rows that users read."""
