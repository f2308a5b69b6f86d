"""Refuses a request that is too large, before it has been read into memory."""

from http import HTTPStatus

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hygm_procedures.core import limits
from hygm_procedures.core.errors import LimitExceededError


class SizeLimit:
    """ASGI middleware that counts a body's bytes as they arrive, and answers 413 once they pass the limit."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received_bytes = 0

        async def receive_within_limit() -> Message:
            nonlocal received_bytes
            message = await receive()
            received_bytes += len(message.get("body", b""))
            try:
                limits.check(received_bytes, limits.REQUEST_BYTES, "the request's size", "send fewer texts")
            except LimitExceededError as error:  # FastAPI lets no other exception out of reading a body.
                raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, str(error)) from None
            return message

        await self._app(scope, receive_within_limit, send)
