"""The service's settings. Each is read from its name in capitals after `ONTOCARVE_`."""

import os
import re
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal

import psutil
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from ontocarve.tokens import fits_a_header

ENV_PREFIX = "ONTOCARVE_"
MEBIBYTE = 1 << 20
CONTAINER_MEMORY = Path("/sys/fs/cgroup/memory.max")
BASE_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:.]+\])(:\d+)?(/[\w.~-]+)*", re.ASCII)

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/\s]+|\*|null")
_DEFAULT_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")


def _default_job_memory_mb() -> int:
    total = psutil.virtual_memory().total
    # Outside a container the file is missing, and without a limit it says "max".
    with suppress(OSError, ValueError):
        total = min(total, int(CONTAINER_MEMORY.read_text()))
    return total * 3 // 4 // MEBIBYTE


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=ENV_PREFIX, env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    data_dir: Path = Path("ontocarve-data")
    database_url: SecretStr | None = None
    workers: int = Field(default=1, ge=0)
    example: bool = False
    encoder: str | None = None

    token: SecretStr | None = None
    read_token: SecretStr | None = None
    cors_origins: Annotated[list[str], NoDecode] = []
    public_url: str | None = None

    max_upload_mb: PositiveInt = 8192
    max_unpacked_mb: PositiveInt = 32768
    max_request_mb: PositiveInt = 64
    max_queued_jobs: PositiveInt = 1000
    job_memory_mb: PositiveInt = Field(default_factory=_default_job_memory_mb)
    job_seconds: PositiveFloat = 6 * 3600
    job_slots: PositiveInt = 2
    worker_timeout_seconds: PositiveFloat = 15
    cache_size: PositiveInt = 32

    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _split_origins(cls, value: str | list[str]) -> list[str]:
        listed = value.split(",") if isinstance(value, str) else value
        origins = [origin.strip().rstrip("/").lower() for origin in listed if origin.strip()]
        for origin in origins:
            if not _ORIGIN.fullmatch(origin):
                raise ValueError(f'"{origin}" is not an origin, such as https://editor.example')
        # As a browser writes them.
        return [_DEFAULT_PORT.sub(r"\1\2", origin) for origin in origins]

    @field_validator("public_url")
    @classmethod
    def _check_address(cls, value: str | None) -> str | None:
        url = value and value.strip().rstrip("/")
        if url and not BASE_URL.fullmatch(url):
            raise ValueError(
                "Give the address of the service's page, such as https://tools.example/ontocarve"
            )
        return url

    @field_validator("token", "read_token")
    @classmethod
    def _fit_a_header(cls, value: SecretStr | None) -> SecretStr | None:
        if value is None:
            return None
        # One that was read from a file ends with a newline.
        token = value.get_secret_value().strip()
        if not (token and fits_a_header(token)):
            raise ValueError("A token must be printable ASCII, and not blank")
        return SecretStr(token)

    @field_validator("data_dir")
    @classmethod
    def _anchor(cls, value: Path) -> Path:
        return value.expanduser().absolute()

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, value: str) -> str:
        return value.lower()

    @model_validator(mode="after")
    def _check_tokens(self) -> "Settings":
        if self.read_token and self.token in (None, self.read_token):
            raise ValueError("ONTOCARVE_READ_TOKEN needs an ONTOCARVE_TOKEN that differs from it")
        return self


def misspelt_settings() -> dict[str, str]:
    """The variables that look like a setting but are none, each with the one that it may mean."""
    names = [name.upper() for name in Settings.model_fields]
    given = (
        name.upper().removeprefix(ENV_PREFIX) for name in os.environ if name.upper().startswith(ENV_PREFIX)
    )
    return {
        ENV_PREFIX + name: ENV_PREFIX + meant
        for name in given
        if name not in names
        for meant in get_close_matches(name, names, n=1, cutoff=0.77)
    }
