"""Asks any OpenAI-compatible endpoint for a reply of a given shape."""

import json
import re
from http.client import HTTPException
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import HTTPRedirectHandler, Request, build_opener

from pydantic import BaseModel, ConfigDict, ValidationError
from tenacity import RetryCallState, retry, retry_if_exception, stop_after_attempt, stop_before_delay

from hygm_procedures.core.errors import LlmFailedError
from hygm_procedures.core.settings import Settings
from hygm_sidecar.llm_client.completions import extract_answer

MAX_REPLY_BYTES = 1 << 20
MAX_TRIES = 4
MAX_RETRY_SECONDS = 120
PROBE_SECONDS = 3

_ROUTE = "/chat/completions"
_BUSY_STATUSES = (429, 500, 502, 503, 504)
_UNAVAILABLE_STATUSES = (401, 402, 404, 405, 502, 503)
"""These statuses, like a redirect, do not depend on the prompt."""
_CANNOT_REACH = "cannot reach the LLM; check that it runs at HYGM_LLM_URL"
_ADVICE_BY_STATUS = {
    400: "check HYGM_LLM_MODEL, and that the model has structured output and a context that holds the request",
    429: "the key is over its rate limit or out of credit, so try later or see the provider's account",
}
_CONTEXT_OVERFLOW = re.compile(r"context[ _](?:length|size|window)|maximum model length", re.IGNORECASE)
_PADDING = "\n" + " ." * 16
"""A few meaningless tokens, which are added to a prompt to test whether the server reads all of it."""


class Shape(BaseModel):
    """The base of the models that describe a reply. Strict structured output requires that extra keys be forbidden."""

    model_config = ConfigDict(extra="forbid")


Reply = TypeVar("Reply", bound=Shape)


class LlmUnavailableError(LlmFailedError):
    """The server is down, or its address, its model's name or the key is wrong. No prompt can succeed."""


class LlmBusyError(LlmFailedError):
    """The key is still over its rate limit after several tries."""


class LlmTimeoutError(LlmFailedError):
    """The server was silent for longer than `HYGM_LLM_TIMEOUT`, or than its own gateway allows."""


class PromptTooLongError(LlmFailedError):
    """The server refused the prompt for its length, or cut it. A caller may ask again with less."""

    def __init__(self) -> None:
        super().__init__(
            "the prompt is longer than the LLM's context; give its server a longer one: "
            "OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp or --max-model-len for vLLM"
        )


class _TemperatureRefusedError(LlmFailedError):
    """The server refused the request for its temperature, as OpenAI's reasoning models do."""


class _NoRedirects(HTTPRedirectHandler):
    """Follows no redirect, so that the key and the user's text go only to the address that the operator set."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def ask(settings: Settings, instructions: str, message: str, shape: type[Reply]) -> Reply:
    """Send the instructions and the message to the LLM, and return its reply as an instance of `shape`.

    Any failure raises `LlmFailedError`. The error never quotes the reply, because the reply may quote the user and
    the error can be stored on a job.
    """
    try:
        completion = _complete(settings, instructions, message, shape)
        tokens = _prompt_tokens(completion)
        if _prompt_may_be_cut(tokens, len(instructions) + len(message)):
            # If the server read the whole prompt, then it counts more tokens for a longer one.
            padded_completion = _complete(settings, instructions, message + _PADDING, shape)
            if _prompt_tokens(padded_completion) <= tokens:
                raise PromptTooLongError
        return shape.model_validate_json(extract_answer(completion))
    except HTTPError as error:
        raise _error_for_status(error) from None
    except TimeoutError:
        raise LlmTimeoutError("the LLM did not answer in time; raise HYGM_LLM_TIMEOUT") from None
    except (OSError, HTTPException):
        raise LlmUnavailableError(_CANNOT_REACH) from None
    except ValidationError:
        raise LlmFailedError("the LLM's reply does not fit the schema; use a model with structured output") from None
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise LlmFailedError("the response is not a chat completion; check HYGM_LLM_URL") from None


def connection_problem(settings: Settings) -> str | None:
    """Return why the server cannot be reached or refuses the key, or None. It lists the models, which costs nothing."""
    try:
        _open(settings, "/models", None, PROBE_SECONDS).close()
    except HTTPError as error:
        error.close()
        # Not every server has this route, so no other status means anything.
        return str(_error_for_status(error)) if error.code == 401 else None
    except (OSError, HTTPException):
        return str(LlmUnavailableError(_CANNOT_REACH))
    return None


def _complete(settings: Settings, instructions: str, message: str, shape: type[Shape]) -> Any:
    """Return the server's chat completion. If the server refuses the temperature, ask again without one."""
    schema = {"name": "reply", "strict": True, "schema": shape.model_json_schema()}
    body = {
        "model": settings.llm_model,
        "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": message}],
        "response_format": {"type": "json_schema", "json_schema": schema},
    }
    try:
        return _post(settings, {**body, "temperature": settings.llm_temperature})
    except _TemperatureRefusedError:
        return _post(settings, body)


def _prompt_tokens(completion: dict[str, Any]) -> int:
    """Return how many tokens of the prompt the server says that it read, or 0 if it does not say."""
    usage = completion.get("usage") or {}
    return int(usage.get("prompt_tokens") or 0)


def _prompt_may_be_cut(tokens: int, characters: int) -> bool:
    """Return whether the token count suggests that the server cut the prompt.

    Ollama cuts a prompt to about its context size, or half of it, and the token count is the only sign of that.
    """
    if tokens < 1000:
        return False
    nearest_usual_size = round(tokens / 512) * 512
    looks_like_a_context_size = abs(tokens - nearest_usual_size) <= 4
    too_few_for_the_text = characters > 5.5 * tokens
    return looks_like_a_context_size or too_few_for_the_text


def _error_for_status(error: HTTPError) -> LlmFailedError:
    """Return the error for an HTTP status, which says what to do about it."""
    problem = f"the LLM returned HTTP status {error.code}; {_advice_for(error)}"
    if error.code == 429:
        return LlmBusyError(problem)
    if error.code == 504:
        return LlmTimeoutError(problem)
    if error.code < 400 or error.code in _UNAVAILABLE_STATUSES:
        return LlmUnavailableError(problem)
    return LlmFailedError(problem)


def _advice_for(error: HTTPError) -> str:
    """Return what the operator should do about this HTTP status."""
    if 300 <= error.code < 400:
        location = urljoin(error.url, error.headers.get("Location", ""))
        target = location.partition("?")[0].removesuffix(_ROUTE)
        return f"it redirects to {target[:200]}, and no redirect is followed; if you trust it, set HYGM_LLM_URL to it"
    if error.code >= 500:
        return "try later, or see its log"
    return _ADVICE_BY_STATUS.get(error.code, "check HYGM_LLM_URL, HYGM_LLM_MODEL and HYGM_LLM_KEY")


def _is_busy(error: BaseException) -> bool:
    return isinstance(error, HTTPError) and error.code in _BUSY_STATUSES


def _seconds_before_retry(state: RetryCallState) -> float:
    """Return the pause that the server asked for in `Retry-After`, or else one that doubles with each attempt."""
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, HTTPError):
        retry_after = error.headers.get("Retry-After", "")
        if retry_after.isdecimal():
            return float(retry_after)
    return float(2**state.attempt_number)


@retry(
    retry=retry_if_exception(_is_busy),
    wait=_seconds_before_retry,
    stop=stop_after_attempt(MAX_TRIES) | stop_before_delay(MAX_RETRY_SECONDS),
    reraise=True,
)
def _post(settings: Settings, body: dict[str, Any]) -> Any:
    """Send one request, and return the JSON response. It is tried again while the server is busy."""
    try:
        with _open(settings, _ROUTE, json.dumps(body).encode(), settings.llm_timeout) as response:
            return json.loads(response.read(MAX_REPLY_BYTES))
    except HTTPError as error:
        with error:
            error_text = error.read(MAX_REPLY_BYTES).decode(errors="replace")
        if error.code in (400, 413, 422, 500) and _CONTEXT_OVERFLOW.search(error_text):
            raise PromptTooLongError from None
        if error.code in (400, 422) and "temperature" in body and "temperature" in error_text:
            raise _TemperatureRefusedError from None
        raise


def _open(settings: Settings, route: str, body: bytes | None, seconds: float) -> Any:
    """Send a request with the key, and return the open response. Without a body it is a GET."""
    request = Request(str(settings.llm_url).rstrip("/") + route, body, {"Content-Type": "application/json"})
    if key := settings.llm_key:
        request.add_unredirected_header("Authorization", f"Bearer {key.get_secret_value()}")
    return build_opener(_NoRedirects).open(request, timeout=seconds)
