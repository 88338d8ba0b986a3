import math
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from covey.analysis.figures.summary import Texts, packed_texts
from covey.engine import wire
from covey.tables.cells import Cells
from covey.tables.table import Column
from covey.work import finish

KEYS = st.text(max_size=4) | st.sampled_from(["parts", "value", "kind", "path", "__proto__"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


def there_and_back(value):
    return wire.decode(wire.encode({"value": value}))[0]["value"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(JSON)
def test_plain_values_survive_whatever_their_keys(value):
    assert there_and_back(value) == value


def test_nan_survives_though_the_header_is_strict_json():
    assert math.isnan(there_and_back([np.float64("nan")])[0])
    assert b":NaN" not in wire.encode({"value": math.nan})


@pytest.mark.parametrize(
    ("sent", "received"),
    [("bool", "uint8"), ("int64", "int32"), ("uint16", "int32"), ("float32",) * 2, ("float64",) * 2],
)
def test_arrays_arrive_flat_in_row_order_and_aligned(sent, received):
    array = np.asfortranarray(np.arange(15).reshape(3, 5).astype(sent))
    odd, whole, strided, empty = there_and_back([b"odd", array, array[0, ::2], array[:0]])
    assert (odd.tobytes(), whole.dtype, empty.size) == (b"odd", received, 0)
    assert whole.tolist() == array.ravel().tolist()
    assert strided.tolist() == array[0, ::2].tolist()
    assert whole.flags.aligned


def test_dataclasses_and_texts_become_objects():
    @dataclass
    class Named:
        count: int
        names: Texts

    column = Column("name", Cells.of(["é", "", "ab"]), "text", "label")
    named = there_and_back(Named(np.int64(3), finish(packed_texts(column.texts, np.arange(3)))))
    assert named["count"] == 3
    assert (named["names"]["utf8"].tobytes(), named["names"]["ends"].tolist()) == ("éab".encode(), [2, 2, 4])


def test_a_value_with_no_form_on_the_wire_is_named():
    with pytest.raises(TypeError, match=r"set at \('value', 0\)"):
        there_and_back([{1}])
