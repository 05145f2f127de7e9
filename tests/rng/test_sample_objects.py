import pandas as pd
import pytest

import polisemi as ps


def test_a_sample_of_a_corpus_is_a_corpus():
    texts = ps.corpus(list("abcdefghij"))
    # R: set.seed(1234); sample(10, 3)
    assert ps.docnames(ps.RStream(1234).sample(texts, 3)) == ["text10", "text6", "text5"]


@pytest.mark.parametrize("x", [pd.DataFrame({"a": [1, 2]}), {1, 2}, {"a": 1}])
def test_what_has_no_items_by_position_is_refused(x):
    with pytest.raises(TypeError, match="must be a number"):
        ps.RStream(1).sample(x)
