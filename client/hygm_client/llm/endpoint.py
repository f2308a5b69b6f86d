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

from hygm_client.llm.completions import answer_of
from hygm_procedures.core.errors import LlmFailedError
from hygm_procedures.core.settings import Settings

REPLY_BYTES = 1 << 20
TRIES = 4
RETRY_SECONDS = 120

_ROUTE = "/chat/completions"
_BUSY = (429, 500, 502, 503, 504)
_ADVICE = {
    400: "check HYGM_LLM_MODEL, and that the model has structured output and a context that holds the request",
    429: "the key is over its rate limit or out of credit, so try later or see the provider's account",
}
_OVER_CONTEXT = re.compile(r"context[ _](?:length|size|window)|maximum model length", re.IGNORECASE)
_PADDING = "\n" + " ." * 16


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")


Reply = TypeVar("Reply", bound=Shape)


class PromptTooLongError(LlmFailedError):
    """The server refused the prompt for its length, or cut it. A caller may ask again with less."""

    def __init__(self) -> None:
        super().__init__(
            "the prompt is longer than the LLM's context; give its server a longer one: "
            "OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama.cpp or --max-model-len for vLLM"
        )


class _TemperatureRefusedError(LlmFailedError):
    """OpenAI's reasoning models take no temperature but their own."""


class _NoRedirects(HTTPRedirectHandler):
    """The key and the user's text go only to the address that the operator set."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def ask(settings: Settings, instructions: str, message: str, shape: type[Reply]) -> Reply:
    """An error never quotes the reply, which may quote the user, since it can be stored on a job."""
    try:
        completion = _complete(settings, instructions, message, shape)
        tokens = _prompt_tokens(completion)
        if _could_be_cut(tokens, len(instructions) + len(message)):
            # A prompt that was read whole counts more tokens once it is made longer.
            padded = _complete(settings, instructions, message + _PADDING, shape)
            if _prompt_tokens(padded) <= tokens:
                raise PromptTooLongError
        return shape.model_validate_json(answer_of(completion))
    except HTTPError as error:
        raise LlmFailedError(f"the LLM answered {error.code}; {_advice(error)}") from None
    except TimeoutError:
        raise LlmFailedError("the LLM did not answer in time; raise HYGM_LLM_TIMEOUT") from None
    except (OSError, HTTPException):
        raise LlmFailedError("cannot reach the LLM; check that it runs at HYGM_LLM_URL") from None
    except ValidationError:
        raise LlmFailedError("the LLM's reply does not fit the schema; use a model with structured output") from None
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise LlmFailedError("the answer is not a chat completion; check HYGM_LLM_URL") from None


def _complete(settings: Settings, instructions: str, message: str, shape: type[Shape]) -> Any:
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
    usage = completion.get("usage") or {}
    return int(usage.get("prompt_tokens") or 0)


def _could_be_cut(tokens: int, characters: int) -> bool:
    """Ollama cuts a prompt to about its context, or half of it, and says so only by the tokens that it counts.

    So a count is suspect when it is close to a usual size of a context, or too low for so many characters.
    """
    if tokens < 1000:
        return False
    return abs(tokens - round(tokens / 512) * 512) <= 4 or characters > 5.5 * tokens


def _advice(error: HTTPError) -> str:
    if 300 <= error.code < 400:
        target = urljoin(error.url, error.headers.get("Location", "")).partition("?")[0].removesuffix(_ROUTE)
        return f"it redirects to {target[:200]}, and no redirect is followed; if you trust it, set HYGM_LLM_URL to it"
    if error.code >= 500:
        return "try later, or see its log"
    return _ADVICE.get(error.code, "check HYGM_LLM_URL, HYGM_LLM_MODEL and HYGM_LLM_KEY")


def _pause(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    asked = error.headers.get("Retry-After", "") if isinstance(error, HTTPError) else ""
    return float(asked if asked.isdecimal() else 2**state.attempt_number)


@retry(
    retry=retry_if_exception(lambda error: isinstance(error, HTTPError) and error.code in _BUSY),
    wait=_pause,
    stop=stop_after_attempt(TRIES) | stop_before_delay(RETRY_SECONDS),
    reraise=True,
)
def _post(settings: Settings, body: dict[str, Any]) -> Any:
    url = str(settings.llm_url).rstrip("/") + _ROUTE
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    if key := settings.llm_key:
        request.add_unredirected_header("Authorization", f"Bearer {key.get_secret_value()}")
    try:
        with build_opener(_NoRedirects).open(request, timeout=settings.llm_timeout) as response:
            return json.loads(response.read(REPLY_BYTES))
    except HTTPError as error:
        with error:
            complaint = error.read(REPLY_BYTES).decode(errors="replace")
        if error.code in (400, 413, 422, 500) and _OVER_CONTEXT.search(complaint):
            raise PromptTooLongError from None
        if error.code in (400, 422) and "temperature" in body and "temperature" in complaint:
            raise _TemperatureRefusedError from None
        raise
