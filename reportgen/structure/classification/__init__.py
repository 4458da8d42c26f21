"""The interface model: its descriptors, its fit and its training data."""
