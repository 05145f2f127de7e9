"""Plain arrays, and running kernels on them: compiling, caching and threads."""
