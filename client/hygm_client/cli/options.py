"""The options that several commands share."""

import re
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from hygm_client.client import Client

Uri = Annotated[str | None, typer.Option(help="Memgraph's address. [default: HYGM_URI, or bolt://127.0.0.1:7687]")]
Username = Annotated[str | None, typer.Option(help="The Memgraph login. [default: HYGM_USERNAME]")]
Password = Annotated[str | None, typer.Option(help="Its password. Prefer HYGM_PASSWORD, which `ps` does not show.")]
User = Annotated[str, typer.Option(help="Whose memory it is: a user_id.")]
AnyUser = Annotated[str | None, typer.Option(help="Only this user_id.")]
Whose = Annotated[str, typer.Argument(metavar="USER", help="A user_id.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
IntegerId = Annotated[bool, typer.Option("--integer-id", help="The user_id is stored as an integer.")]


def connect(uri: str | None, username: str | None, password: str | None) -> "Client":
    from hygm_client.client import Client

    return Client.connect(uri, username, password)


def user_id(user: str, integer: bool) -> str | int:
    from hygm_procedures.core.errors import InvalidArgumentError

    if not integer:
        return user
    try:
        number = int(user)
    except ValueError:
        # Python also refuses an integer of thousands of digits.
        if not re.fullmatch(r"[+-]?\d+", user):
            raise typer.BadParameter(f"{user!r} is not an integer", param_hint="--user") from None
    else:
        if number.bit_length() < 64:
            return number
    raise InvalidArgumentError("user is too large; an integer must fit in 64 bits, so leave out --integer-id")


def readings(given: str) -> list[str | int]:
    """On a command line, 7 is both the text and the number, and 007 only the text."""
    from hygm_procedures.core.ids import lookalike

    number = lookalike(given)
    return [given] if number is None else [given, number]
