"""Text that Memgraph can store, and the forms in which it is compared and hashed."""

import hashlib
import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Memgraph cuts a string at a NUL and refuses a lone surrogate. Offsets survive this."""
    return _UNSTORABLE.sub("\ufffd", text)


Text = Annotated[str, AfterValidator(storable)]


def normalise(text: str) -> str:
    """Case, spacing and Unicode form do not tell entities apart. Punctuation does: C, C# and C++."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'").split())


def short_hash(*parts: str | int) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=12).hexdigest()
