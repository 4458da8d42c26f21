"""3D structures and their interfaces."""
