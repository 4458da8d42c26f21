"""The methods that a ranking is compared with."""
