import pytest

from tests.running import Service
from tests.service.crashing import crash_test

pytestmark = pytest.mark.slow


def test_random_kills_lose_nothing(tmp_path, database_settings):
    with Service(tmp_path, **database_settings) as service:
        done, faults = crash_test(service, kills=8)
    assert done["acknowledged and kept"] > 0
    assert faults == dict.fromkeys(faults, 0)
