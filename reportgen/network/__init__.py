"""Weighted interaction networks and their small complexes."""
