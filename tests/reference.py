"""The reference values in tests/cases."""

import json
from pathlib import Path

ROOT = Path(__file__).parent.parent


def cases(name):
    return json.loads((ROOT / "tests/cases" / f"{name}.json").read_text(encoding="utf-8"))


def worked(method):
    """The worked examples of one method that need no table from outside the project."""
    return [case for case in cases("worked-examples")[method] if "samples" in case]
