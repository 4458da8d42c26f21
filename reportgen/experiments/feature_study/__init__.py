"""The validated study of a feature table, which two kinds share."""
