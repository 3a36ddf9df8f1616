"""Results as JSON."""

import base64
import dataclasses
import datetime
import json

SCHEMA = 1


def to_json(result: object) -> str:
    """The JSON object that the command line prints for this result."""
    fields = result if isinstance(result, dict) else _plain(result)
    assert isinstance(fields, dict)
    return json.dumps({"schema": SCHEMA, **fields}, default=_plain, allow_nan=False)


def _plain(value: object) -> object:
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    raise TypeError(f"{type(value).__name__} is not a Stackroom result")
