"""Logs as one JSON object a line, on standard error."""

import json
import logging
import sys
from contextvars import ContextVar
from datetime import UTC, datetime

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_REPEAT_SECONDS = 30


class _JsonFormatter(logging.Formatter):
    """Adds what a call passes as `extra={"fields": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            "request_id": request_id.get(),
            "exception": self.formatException(record.exc_info) if record.exc_info else None,
            **getattr(record, "fields", {}),
        }
        return json.dumps({key: value for key, value in entry.items() if value is not None}, default=str)


class _Unrepeated(logging.Filter):
    """Lets each line of a library speak only now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._spoke_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        line = record.pathname, record.lineno
        if record.created < self._spoke_at.get(line, 0) + _REPEAT_SECONDS:
            return False
        self._spoke_at[line] = record.created
        return True


def log_uncaught_errors() -> None:
    sys.excepthook = lambda *error: logging.getLogger("ontocarve").critical("uncaught error", exc_info=error)


def configure_logs(level: str) -> None:
    """Ontocarve's own loggers at `level`; libraries only when something is wrong."""
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # DBOS prints plain text unless its logger has a handler, and a trace at every poll of an outage.
    dbos = logging.getLogger("dbos")
    dbos.handlers, dbos.filters = [logging.NullHandler()], [_Unrepeated()]
    logging.captureWarnings(True)
    logging.getLogger("ontocarve").setLevel(level.upper())
