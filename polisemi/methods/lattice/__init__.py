"""Concept lattices from texts, after Novokreshchenova, Shabanova, Zaytsev and Belyaeva."""
