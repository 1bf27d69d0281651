import pytest
from hypothesis import given
from hypothesis import strategies as st

from mien.pipeline.threads import ahead, in_batches


@given(st.lists(st.integers(0, 9)), st.integers(1, 4), st.integers(1, 20))
def test_every_item_arrives_in_order_before_the_error(items, depth, limit):
    def failing():
        yield from items
        raise KeyError("late")

    received = []
    with pytest.raises(KeyError, match="late"):
        for batch in ahead(in_batches(failing(), float, limit), depth):
            received += batch
    assert received == items
