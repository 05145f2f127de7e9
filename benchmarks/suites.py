"""Each suite's name, and the module whose `run(setup)` prints its tables."""

SUITES = {
    "un": "benchmarks.un_job",
    "gibbs": "benchmarks.gibbs",
    "startup": "benchmarks.startup",
    "files": "benchmarks.r_files",
    "bridge": "benchmarks.bridge",
    "verbs": "benchmarks.verbs",
    "geo": "benchmarks.geo",
}
