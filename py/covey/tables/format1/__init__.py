"""Reading a file as Covey 0.1.0 did, where that differs. Frozen: work stored in format 1 depends on it.

Such work holds a file's bytes, and edits by row number, so the same lines must stay rows.
"""
