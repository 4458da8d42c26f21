"""`reportgen fetch`: the only code that uses the network."""
