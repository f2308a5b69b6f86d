"""Refuses a request that is too large, before it has been read into memory."""

from http import HTTPStatus

from fastapi import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hygm_procedures.core import limits
from hygm_procedures.core.errors import LimitExceededError


class SizeLimit:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            try:
                limits.check(received, limits.REQUEST_BYTES, "the request's size", "send fewer texts")
            except LimitExceededError as error:  # FastAPI lets no other exception out of reading a body.
                raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, str(error)) from None
            return message

        await self._app(scope, counting, send)
