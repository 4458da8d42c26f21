"""Discriminant analysis: Fisher's, and its regularised sparse form."""
