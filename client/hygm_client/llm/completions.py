"""Reads the answer out of a chat completion, in the forms that real servers give it."""

import re
from typing import Any

from hygm_procedures.core.errors import LlmFailedError

_FENCE = "```"
_THINK, _END_OF_THINK = "<think>", "</think>"
_FENCED_OBJECT = re.compile(r"```\w{0,10}\s{0,10}(\{.*)", re.DOTALL)


def answer_of(completion: dict[str, Any]) -> str:
    """Return the text that should be the JSON of the answer.

    A refusal and a reply that was cut short both come with status 200, and neither follows the schema.
    """
    choice = completion["choices"][0]
    message, ending = choice["message"], choice.get("finish_reason")
    if message.get("refusal") or ending == "content_filter":
        raise LlmFailedError("the LLM declined to answer about this text; set HYGM_LLM_MODEL to another model")
    if ending == "length":
        raise LlmFailedError("the LLM's reply was cut short; give its server a longer context or output limit")
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    # With a reasoning parser, vLLM can file the whole answer as reasoning.
    reasoning = message.get("reasoning_content") or message.get("reasoning") or ""
    answer = _without_reasoning(content.strip()) or _object_at_the_end(reasoning)
    if not answer:
        raise LlmFailedError("the LLM's reply holds no answer; turn the model's thinking off, or use another model")
    return _without_wrapping(answer)


def _without_reasoning(content: str) -> str:
    """The opening tag is missing where the chat template wrote it, and the closing one where a grammar forbade it."""
    if content.startswith(("{", _FENCE)):
        return content
    if _END_OF_THINK in content:
        return content.partition(_END_OF_THINK)[2].strip()
    if content.startswith(_THINK):
        return _object_at_the_end(content.removeprefix(_THINK))
    return content


def _object_at_the_end(reasoning: str) -> str:
    """Return the object that ends the reasoning, or "". One that more reasoning follows is only a draft."""
    text = reasoning.strip().removesuffix(_FENCE).rstrip()
    start = text.rfind("\n{") + 1
    if text.startswith("{", start) and text.endswith("}"):
        return text[start:]
    return ""


def _without_wrapping(answer: str) -> str:
    """Drop a code fence, and any sentences around the object."""
    if not answer.startswith("{") and (fenced := _FENCED_OBJECT.search(answer)):
        answer = fenced[1].partition(f"\n{_FENCE}")[0]
    return answer[answer.find("{") : answer.rfind("}") + 1]
