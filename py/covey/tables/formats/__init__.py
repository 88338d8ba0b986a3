"""From a file's bytes to its cells, one module a format."""
