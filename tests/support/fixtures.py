"""What a stored run must go on giving, in a form that does not depend on our wording."""

import hashlib
import json

_WORDING = "path", "verdict", "description"


def facts_of(run):
    """Its result and tables as plain values. A column is a hash of its values."""
    tables = {name: run.table(name).to_pydict() for name in ("hands", "actions", "faults", "calls")}
    tables["stories"] = {
        "remarks": [hand.remarks for hand in run.hands()],
        "mixes": [hand.record.mixes for hand in run.hands()],
    }
    return {
        "result": json.loads(json.dumps(run.result.as_dict()), object_hook=_without_wording),
        "tables": {
            name: {column: _hashed(values) for column, values in table.items()}
            for name, table in tables.items()
        },
    }


def _without_wording(fields):
    return {name: value for name, value in fields.items() if name not in _WORDING}


def _hashed(values):
    return f"{len(values)} {hashlib.sha256(json.dumps(values).encode()).hexdigest()[:8]}"
