"""Cleans text for storing in Memgraph, normalises it for comparing, and hashes it."""

import hashlib
import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace each NUL and lone surrogate with U+FFFD, so that no offset changes.

    Memgraph cuts a string at a NUL, and refuses a lone surrogate.
    """
    return _UNSTORABLE.sub("\ufffd", text)


Text = Annotated[str, AfterValidator(storable)]


def normalise(text: str) -> str:
    """Return the text without differences of case, spacing and Unicode form. Punctuation stays, as in C# and C++."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'").split())


def short_hash(*parts: str | int) -> str:
    """Return a hash of the parts as 24 hex digits."""
    return hashlib.blake2b(ascii(parts).encode(), digest_size=12).hexdigest()
