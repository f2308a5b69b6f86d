"""Works out the server's address and the credentials to log in with."""

import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote

from hygm_procedures.core.errors import InvalidSettingError
from hygm_procedures.core.settings import Settings

# A password may contain any character, so everything before the last @ counts as credentials.
_URI = re.compile(
    r"(?:(?P<scheme>(?:bolt|neo4j)(?:\+s|\+ssc)?)://)?"
    r"(?:(?P<username>[^:]*)(?::(?!//)(?P<password>.*))?@)?"
    r"(?P<host>(?:\[[0-9a-f:.]+\]|[\w.-]+)(?::(?P<port>[0-9]+))?)/?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Address:
    """A server's URI and the credentials for it. `uri` never contains them, so it is safe to show."""

    uri: str
    auth: tuple[str, str] | None = field(default=None, repr=False)

    @classmethod
    def of(cls, uri: str | None = None, username: str | None = None, password: str | None = None) -> Self:
        """Return the address. Credentials that are not given come from the URI, or else from the environment."""
        settings = Settings.from_env(uri=uri)
        parts = _URI.fullmatch(settings.uri.strip())
        if parts is None:
            raise InvalidSettingError("--uri or HYGM_URI must look like bolt://host:7687 or bolt+s://host:7687")
        port = parts["port"]
        if port and (len(port) > 5 or not 1 <= int(port) <= 65535):
            raise InvalidSettingError("the port in --uri or HYGM_URI must be from 1 to 65535")
        username = username or unquote(parts["username"] or "") or settings.username
        password_setting = settings.password.get_secret_value() if settings.password else ""
        password = password or unquote(parts["password"] or "") or password_setting
        scheme = (parts["scheme"] or "bolt").lower()
        auth = (username, password) if username else None
        return cls(f"{scheme}://{parts['host']}", auth)
