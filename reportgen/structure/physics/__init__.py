"""Energies and surfaces."""
