"""TIRA's `evaluation.prototext`."""

import json
from collections.abc import Mapping


def render_prototext(metrics: Mapping[str, float]) -> str:
    """One `measure` block per figure, with the key and the unrounded value both quoted."""
    return "".join(
        f'measure {{\n  key: {json.dumps(key, ensure_ascii=False)}\n  value: "{float(value)!r}"\n}}\n'
        for key, value in metrics.items()
    )
