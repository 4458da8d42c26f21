"""What an interface can be labelled."""

OBLIGATE = "obligate"
TRANSIENT = "transient"
BIOLOGICAL = "biological"  # real, but not known to be obligate or transient
CRYSTAL = "crystal"  # a contact between neighbours in a crystal, and nowhere else
LABELS = (OBLIGATE, TRANSIENT, BIOLOGICAL, CRYSTAL)
