"""One message in, answers out: the same engine behind the worker, the single file and the local server."""
