"""Reads chat exports, tables and documents as sessions.

`reading` runs these steps: `sources` lists the files behind a path, `file_types` splits each into records, and then
`exports` turns a record into sessions, or `messages` turns it into a turn.
"""

from hygm_client.readers.choices import Choices, Format
from hygm_client.readers.reading import Reading, read_sessions
from hygm_client.readers.session import Session

__all__ = ["Choices", "Format", "Reading", "Session", "read_sessions"]
