"""Each suite's name, and the module whose `run(setup)` prints its tables."""

SUITES = {
    "un": "benchmarks.un_job",
    "gibbs": "benchmarks.gibbs",
    "startup": "benchmarks.startup",
    "files": "benchmarks.r_files",
    "bridge": "benchmarks.bridge",
    "verbs": "benchmarks.verbs",
    "geo": "benchmarks.geo",
    "lattices": "benchmarks.lattices",
    "hmm": "benchmarks.hmm",
    "labelling": "benchmarks.labelling",
    "spectrum": "benchmarks.spectrum",
    "spectrum-accuracy": "benchmarks.spectrum_accuracy",
    "screening": "benchmarks.screening",
    "seed-study": "benchmarks.seed_study",
    "report": "benchmarks.report",
    "reading": "benchmarks.reading",
    "dtm": "benchmarks.dtm",
    "dtm_size": "benchmarks.dtm_size",
    "parallel": "benchmarks.parallel",
    "parallel-quality": "benchmarks.parallel_quality",
}
