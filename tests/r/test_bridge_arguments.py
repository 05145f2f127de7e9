import pandas as pd
import pytest

import polisemi as ps
from polisemi.r.bridge import Request, receive


def test_an_argument_that_python_reserves_keeps_its_name_in_r():
    vectors = pd.DataFrame({"good": [1, 0, 2], "bad": [-1, 1, 0]})
    model = ps.as_textmodel_lss(vectors, {"good": 1, "bad": -1})
    request = Request("bootstrap_lss", [model, "k", "coef", 2, 1], ["", "", "", "from", "by"])
    request.run(None, None)
    assert request.error is None
    assert list(receive(request.value)) == ["2", "3"]
    with pytest.raises(TypeError, match='choose from "newdata"'):
        ps.predict(model, cut=0.5)
