"""Indented JSON text, which may contain slots (see slots.py)."""

from json.encoder import encode_basestring

import msgspec

from ontocarve.formats.slots import escaping

INDENT = "  "


def json_text(value: object, depth: int = 0) -> str:
    """JSON whose lines after the first are indented for a value at the given depth."""
    encoded = msgspec.json.encode(value, enc_hook=lambda template: str(_escaped(template)))
    return msgspec.json.format(encoded).decode().replace("\n", "\n" + depth * INDENT)


@escaping
def _escaped(text: str) -> str:
    return encode_basestring(text)[1:-1]
