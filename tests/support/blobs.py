"""Data of the kinds that people paste into a chat."""

import base64
import json
import random
import textwrap
import uuid

_draw = random.Random(0)
_RAW = _draw.randbytes(37_500)
BASE64 = base64.b64encode(_RAW).decode()
_RECORDS = [
    {"id": number, "tags": ["red", "big"], "mail": f"u{number}@example.org", "x": _draw.random()}
    for number in range(500)
]

BLOBS = {
    "base64": BASE64,
    "data URI": f"![](data:image/png;base64,{BASE64})",
    "PEM": "\n".join(["-----BEGIN CERTIFICATE-----", *textwrap.wrap(BASE64, 64), "-----END CERTIFICATE-----"]),
    "MIME": "\r\n".join(textwrap.wrap(BASE64, 76)),
    "spaced base64": " ".join(textwrap.wrap(BASE64, 12)),
    "hex": _RAW.hex(),
    "hex dump": _RAW[:9000].hex(" "),
    "minified JSON": json.dumps(_RECORDS, separators=(",", ":")),
    "JSON": json.dumps(_RECORDS),
    "minified code": "".join(f"function f{n}(e,t){{for(var r in e)t[r]=e[r]*{n};return t}}" for n in range(900)),
    "numbers": ", ".join(f"{_draw.random():.4f}" for _ in range(5000)),
    "ids": "\n".join(str(uuid.UUID(int=_draw.getrandbits(128))) for _ in range(900)),
    "one letter": "A" * 50_000,
    "endless URL": f"https://example.org/?image={BASE64}",
}
