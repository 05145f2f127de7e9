"""A fit under way, which is what R calls a keyATM_model."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from polisemi.compute.arrays import Bytes, Floats, Positions, row_numbers
from polisemi.interface.messages import note
from polisemi.interface.progress import progress
from polisemi.interface.r_lists import RDict, RList
from polisemi.models.keyatm.chain import Chain
from polisemi.models.keyatm.documents import KeyatmDocs, Spelt
from polisemi.models.keyatm.model import CLASSES, Variant
from polisemi.models.keyatm.new_documents import word_weights
from polisemi.models.keyatm.prevalence import Prevalence, Shared
from polisemi.models.keyatm.regression import Regression
from polisemi.models.keyatm.start import first_assignments, keyword_numbers
from polisemi.models.keyatm.states import States
from polisemi.rng.rstream import RStream

_FIELDS = """
    W Z S model keywords keywords_raw no_keyword_topics keyword_k vocab model_settings priors
    options stored_values model_fit
"""
FIELDS = _FIELDS.split()


@dataclass(kw_only=True)
class Run:
    """Checked arguments, and the state of their chain, which `start()` or a saved fit sets."""

    text: Spelt
    model: Variant
    keywords: dict[str, list[str]]
    no_keyword_topics: int
    settings: dict[str, Any]
    priors: dict[str, Any]
    options: dict[str, Any]

    topics: Positions = field(init=False)
    switched: Bytes = field(init=False)
    stream: RStream = field(init=False)
    stored: dict[str, Any] = field(default_factory=dict)
    model_fit: list[Floats] = field(default_factory=RList)
    used_iter: list[int] = field(default_factory=list)
    is_beyond_r: bool = False

    @property
    def k(self) -> int:
        """The number of all topics."""
        return len(self.keywords) + self.no_keyword_topics

    @property
    def variant(self) -> str:
        """R's class for this one of the six models."""
        return CLASSES[self.model][not self.keywords]

    def start(self) -> None:
        """Assign the tokens at random. R seeds its stream for that, and again for the fit."""
        numbers, seed = keyword_numbers(self.keywords, self.text.vocab), self.options["seed"]
        self.topics, self.switched = first_assignments(
            self.text, numbers, self.k, RStream(seed), self.options["parallel_init"]
        )
        self.stream = RStream(seed)

    def iterate(self, count: int) -> None:
        """Add so many iterations, and store the values that the options ask for."""
        text, options, stored = self.text, self.options, self.stored
        done = self.used_iter[-1] if self.used_iter else 0
        options.update(iterations=done + count, iter_new=count)
        weights = word_weights(np.bincount(text.words).astype(np.float64), options)
        # A weighted LDA never fills in R's placeholder.
        stored["vocab_weights"] = weights if self.keywords else np.full(len(weights), -1.0)
        stored["doc_index"] = text.used + 1
        meta = {"W_split": KeyatmDocs(W_raw=RList()), "wd_names": text.vocab, "docnames": None}
        stored.setdefault("keyATMdoc_meta", meta)
        numbers = keyword_numbers(self.keywords, text.vocab)
        chain = Chain(text, weights, numbers, self.priors, self.k, self.topics, self.switched)
        prevalence = self._prevalence()

        with progress("Fitting keyATM" if self.keywords else "Fitting weighted LDA", count) as step:
            for iteration in range(done + 1, done + count + 1):
                chain.sweep(prevalence.alpha, prevalence.rows, self.stream)
                if prevalence.is_drawn:
                    prevalence.draw(chain.cells(), self.stream)
                at_an_end = iteration in (1, done + count)
                if at_an_end or iteration % options["llk_per"] == 0:
                    self._measure(iteration, chain, prevalence)
                if at_an_end or iteration % options["thinning"] == 0:
                    self._store(iteration, chain, prevalence)
                step(1)
        self.topics, self.switched = chain.assignments()
        self.is_beyond_r |= prevalence.is_beyond_r

    def document_tokens(self, topics: Positions) -> Floats:
        """Return how many tokens each document (rows) has in each topic (columns)."""
        cells, size = row_numbers(self.text.starts) * self.k + topics, len(self.text.starts) - 1
        return np.bincount(cells, minlength=size * self.k).reshape(size, self.k).astype(np.float64)

    def part(self, name: str) -> Any:
        """Return one of R's `FIELDS`."""
        text = self.text
        match name:
            case "W" | "Z":
                return text.by_document(text.words if name == "W" else self.topics)
            case "S":
                return (
                    text.by_document(self.switched.astype(np.int64)) if self.keywords else RList()
                )
            case "keywords":
                numbers = keyword_numbers(self.keywords, text.vocab)
                return dict(zip(self.keywords, numbers, strict=True)) or RList()
        renamed = {
            "keywords_raw": self.keywords or RList(),
            "keyword_k": len(self.keywords),
            "vocab": text.vocab,
            "model_settings": self.settings,
            "stored_values": RDict(self.stored),
        }
        return renamed[name] if name in renamed else getattr(self, name)

    def _prevalence(self) -> Prevalence:
        options, stored, keyword_k = self.options, self.stored, len(self.keywords)
        if self.model == "covariates":
            return Regression(self.k, self.settings, options["slice_shape"], stored, self.stream)
        shared = keyword_k, self.settings, self.priors
        if self.model == "dynamic":
            return States(self.k, *shared, options["store_transition_matrix"], stored, self.stream)
        alpha = (stored.get("alpha_iter") or [self.priors["alpha"]])[-1]
        return Shared(alpha, len(self.text.starts) - 1, *shared, bool(options["estimate_alpha"]))

    def _measure(self, iteration: int, chain: Chain, prevalence: Prevalence) -> None:
        # In the dynamic model alone, R counts the keywords without their weights.
        total = chain.log_likelihood(weigh_keywords=self.model != "dynamic")
        total += prevalence.log_likelihood(chain.cells())
        perplexity = math.exp(-total / chain.lengths.sum())
        self.model_fit.append(np.array([iteration, total, perplexity]))
        if self.options["verbose"]:
            note(f"[{iteration}] log likelihood: {total:.2f} (perplexity: {perplexity:.2f})")

    def _store(self, iteration: int, chain: Chain, prevalence: Prevalence) -> None:
        self.used_iter.append(iteration)
        prevalence.store(self.stored)
        if self.options.get("store_pi"):
            self.stored.setdefault("pi_vectors", RList()).append(chain.keyed_shares())
        if self.options["store_theta"]:
            tokens = self.document_tokens(chain.assignments()[0])
            self.stored.setdefault("Z_tables", RList()).append(tokens)
            self.stored.setdefault("theta_PG", RList())
