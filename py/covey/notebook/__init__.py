"""The workbench's figures and controls in a notebook, with the kernel as their engine."""
