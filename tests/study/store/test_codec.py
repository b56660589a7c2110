import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from evostudy.study.store.codec import pack, unpack

PLAIN = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats(allow_nan=False)
    | st.text()
    | st.binary(),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text() | st.integers(0, 9), inner, max_size=4)
    ),
    max_leaves=12,
)
NUMBERS = arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes()


@given(PLAIN)
def test_plain_data_comes_back_the_same(data):
    assert repr(unpack(pack(data))) == repr(data)


@given(arrays.arrays(NUMBERS, arrays.array_shapes(min_dims=0, min_side=0, max_side=3)))
def test_an_array_keeps_its_type_shape_and_bits_in_any_layout(array):
    back = unpack(pack({"genes": array.T}))["genes"]
    assert (back.dtype, back.shape, back.tobytes()) == (array.dtype, array.T.shape, array.T.tobytes())
    assert back.flags.writeable


def test_the_stored_bytes_stay_as_they_are():
    stored = bytes.fromhex("92 01 c70d01 93 a33c6932 9102 c404 0100ffff")
    assert pack((np.int64(1), np.array([1, -1], "<i2"))) == stored


def test_anything_else_is_refused():
    with pytest.raises(TypeError, match="set is not plain data"):
        pack({1})
