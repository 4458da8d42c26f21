"""Delimited text in (`reader`) and out (`table`)."""
