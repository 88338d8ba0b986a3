"""Python runs this first. Collecting garbage would take a twentieth of the start; `bridge.py` resumes it."""

import gc

gc.disable()
