"""Splits, metrics, intervals, and the validation of classifiers."""
