"""Stored results to pages and figures. Nothing here computes science."""
