"""The validated study of a table of features, which two kinds share."""
