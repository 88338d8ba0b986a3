"""The clustering algorithms, each in a folder, behind one interface."""
