"""Stems are those of Snowball 2.2, whichever package finds them."""

import random
from importlib import import_module

import pytest

import polisemi as ps
from polisemi.text.stems import REVISED

# Words that Snowball 3 stems otherwise.
CHANGED = {
    "english": "added biologist emergency evening internal lateral organic pasted university vying",
    "french": "l'homme française mauvais nier bijoux",
    "german": "system lehrerin handeln verzehret schoen peter's",
    "italian": "dell'anno divano",
    "spanish": "alineacion constitucion",
}


@pytest.mark.parametrize("language", REVISED)
def test_stems_are_those_of_the_old_version(language):
    kind = getattr(
        import_module(f"snowballstemmer.{language}_stemmer"), f"{language.title()}Stemmer"
    )
    tables = [table for name, table in vars(kind).items() if name.startswith("a_")]
    changed = CHANGED.get(language, "").split()
    parts = [entry.s for table in tables for entry in table] + [*changed, *"abeiorst'"] * 3
    draw = random.Random(1)
    words = changed + ["".join(draw.choices(parts, k=draw.randint(1, 4))) for _ in range(800)]
    assert ps.char_wordstem(words, language) == kind().stemWords(words)
