"""One suite for every pair of tracker and detector."""

from functools import partial

import pytest

import mien
from tests import scenes


@pytest.fixture(
    params=[
        "mesh-blaze",
        "clm-blaze",
        pytest.param("clm-haar", marks=pytest.mark.full),
        pytest.param("mesh-haar", marks=pytest.mark.full),
    ]
)
def choice(request):
    return dict(zip(("tracker", "detector"), request.param.split("-"), strict=True))


@pytest.fixture
def analyzer(choice):
    return mien.Analyzer(measure="pose,signature", **choice)


@pytest.fixture
def follow(choice):
    return partial(scenes.follow, measure="", **choice)
