import pytest

import mien
from mien.core.errors import SettingsError


@pytest.mark.parametrize("typed", ["pose,controls", " Controls , POSE,", ["pose", "controls"]])
def test_measures_as_people_type_them(typed):
    assert mien.Analyzer(measure=typed).describe()["settings"]["measure"] == ["pose", "controls"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"measure": "pos"}, "no measure is called 'pos'; there are: pose"),
        ({"landmarks": 5}, "66, 68 or 478"),
        ({"fov": 0}, "from 1 to 170"),
        ({"fov": float("nan")}, "from 1 to 170"),
        ({"fov": "wide"}, "from 1 to 170"),
    ],
)
def test_bad_settings_say_what_is_allowed(settings, message):
    with pytest.raises(SettingsError, match=message):
        mien.Analyzer(**settings)
