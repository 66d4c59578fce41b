import re
import traceback
from pathlib import Path

import pytest
from pydantic import ValidationError

from ontocarve.owl.errors import InputError
from ontocarve.settings import ENV_PREFIX, Settings, misspelt_settings
from ontocarve.store.database import database_url

PAGE = Path(__file__).parents[2] / "docs" / "settings.md"


def test_the_manual_lists_every_setting_with_its_default():
    listed = dict(re.findall(rf"^\| `{ENV_PREFIX}(\w+)` \| (.*?) \|", PAGE.read_text(), re.MULTILINE))
    assert {name.lower() for name in listed} == set(Settings.model_fields)
    for name, default in listed.items():
        if default.startswith("`"):
            assert default.strip("`") == str(Settings.model_fields[name.lower()].default).lower()


def test_tokens_and_origins_are_taken_as_clients_send_them():
    settings = Settings(
        token="from a file\n", cors_origins="HTTPS://a.example:443/, http://b.example:80,http://c:8080"
    )
    assert settings.token.get_secret_value() == "from a file"
    assert settings.cors_origins == ["https://a.example", "http://b.example", "http://c:8080"]


@pytest.mark.parametrize(
    "setting",
    [{"token": " "}, {"token": "pässword"}, {"cors_origins": "a.example"}, {"cors_origins": "https://a/b"}],
)
def test_a_token_or_origin_that_no_client_could_send_is_refused(setting):
    with pytest.raises(ValidationError, match=r"printable ASCII|not an origin"):
        Settings(**setting)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://user:SECRET/database",
        "postgresql://user:a@SECRET@host/database",
        "postgresql//user:SECRET@host",
        "host=localhost password=SECRET",
        "mysql://user:SECRET@host/database",
    ],
)
def test_a_wrong_database_url_is_refused_without_being_shown(url):
    with pytest.raises(InputError, match="ONTOCARVE_DATABASE_URL must look like") as refusal:
        database_url(Settings(database_url=url))
    assert "SECRET" not in "".join(traceback.format_exception(refusal.value))


def test_misspelt_settings_are_noticed(monkeypatch):
    for name in ("TOKN", "JOB_MEMORY", "URL", "CACHE_DIR", "CORPUS", "PORT"):
        monkeypatch.setenv(ENV_PREFIX + name, "1")
    assert misspelt_settings() == {
        "ONTOCARVE_TOKN": "ONTOCARVE_TOKEN",
        "ONTOCARVE_JOB_MEMORY": "ONTOCARVE_JOB_MEMORY_MB",
    }


def test_the_memory_cap_follows_a_containers_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("ontocarve.settings.CONTAINER_MEMORY", tmp_path / "memory.max")
    machines = Settings().job_memory_mb
    for limit, cap in (("max\n", machines), (f"{400 << 20}\n", 300), (f"{1 << 60}\n", machines)):
        (tmp_path / "memory.max").write_text(limit)
        assert Settings().job_memory_mb == cap
