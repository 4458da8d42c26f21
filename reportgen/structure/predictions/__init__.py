"""Predicted complexes: the files of six predictors, and how confident each is of an interface."""
