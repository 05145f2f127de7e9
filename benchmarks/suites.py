"""Each suite's name, and the module whose `run(setup)` prints its tables."""

SUITES = {
    "un": "benchmarks.un_job",
    "gibbs": "benchmarks.gibbs",
    "startup": "benchmarks.startup",
    "bridge": "benchmarks.bridge",
    "everything": "benchmarks.everything",
    "geo": "benchmarks.geo",
    "lattices": "benchmarks.lattices",
    "hmm": "benchmarks.hmm",
    "hmm-speed": "benchmarks.hmm_speed",
    "findings": "benchmarks.findings",
    "labelling": "benchmarks.labelling",
    "spectrum": "benchmarks.spectrum",
    "spectrum-accuracy": "benchmarks.spectrum_accuracy",
    "screening": "benchmarks.screening",
    "seed-study": "benchmarks.seed_study",
    "dtm": "benchmarks.dtm",
    "dtm-size": "benchmarks.dtm_size",
    "parallel": "benchmarks.parallel",
    "parallel-quality": "benchmarks.parallel_quality",
    "scale": "benchmarks.scale",
}
