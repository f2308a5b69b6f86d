"""Where the server is, and who we are to it."""

import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote

from hygm_procedures.core.errors import InvalidSettingError
from hygm_procedures.core.settings import Settings

# A password may hold any character, so all that comes before the last @ is taken for credentials.
_URI = re.compile(
    r"(?:(?P<scheme>(?:bolt|neo4j)(?:\+s|\+ssc)?)://)?"
    r"(?:(?P<username>[^:]*)(?::(?!//)(?P<password>.*))?@)?"
    r"(?P<host>(?:\[[0-9a-f:.]+\]|[\w.-]+)(?::(?P<port>[0-9]+))?)/?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Address:
    """`uri` holds no credentials, so it is safe to show."""

    uri: str
    auth: tuple[str, str] | None = field(default=None, repr=False)

    @classmethod
    def of(cls, uri: str | None = None, username: str | None = None, password: str | None = None) -> Self:
        """What is not given comes from the URI, and then from the environment."""
        settings = Settings.from_env(uri=uri)
        parts = _URI.fullmatch(settings.uri.strip())
        if parts is None:
            raise InvalidSettingError("--uri or HYGM_URI must look like bolt://host:7687 or bolt+s://host:7687")
        port = parts["port"]
        if port and (len(port) > 5 or not 1 <= int(port) <= 65535):
            raise InvalidSettingError("the port in --uri or HYGM_URI must be from 1 to 65535")
        username = username or unquote(parts["username"] or "") or settings.username
        stored = settings.password.get_secret_value() if settings.password else ""
        password = password or unquote(parts["password"] or "") or stored
        scheme = (parts["scheme"] or "bolt").lower()
        return cls(f"{scheme}://{parts['host']}", (username, password) if username else None)
