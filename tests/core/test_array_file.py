import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from mien.core.array_file import reading_arrays, write_arrays
from mien.core.errors import InputError

RECORD = {"kind": "sample", "format": 1, "name": "얼굴"}
VALUES = np.arange(12, dtype=np.float32).reshape(3, 4)


@settings(max_examples=200)
@given(st.integers(0, 2000), st.integers(1, 255), st.booleans())
def test_a_changed_or_cut_file_is_refused_or_reads_the_same(tmp_path_factory, place, flip, cut):
    write_arrays(path := tmp_path_factory.getbasetemp() / "arrays", RECORD, {"values": VALUES})
    content = bytearray(path.read_bytes())
    content[place % len(content)] ^= flip
    path.write_bytes(content[: place % len(content)] if cut else content)
    try:
        with reading_arrays(path, "sample", 1) as (record, arrays):
            name, values = record["name"], arrays["values"]
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert name == RECORD["name"] and np.array_equal(values, VALUES)
