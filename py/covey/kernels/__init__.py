"""The inner loops: freestanding C, the same source for the host and for WebAssembly."""
