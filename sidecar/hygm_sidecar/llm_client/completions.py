"""Finds the JSON answer in a chat completion. Real servers wrap it in reasoning, code fences and sentences."""

import re
from typing import Any

from hygm_procedures.core.errors import LlmFailedError

_FENCE = "```"
_THINK_START = "<think>"
_THINK_END = "</think>"
# An opening fence with an optional language, and then everything from the first brace on.
_FENCED_OBJECT = re.compile(r"```\w{0,10}\s{0,10}(\{.*)", re.DOTALL)


def extract_answer(completion: dict[str, Any]) -> str:
    """Return the text that should be the answer's JSON.

    Raise `LlmFailedError` for a refusal or a reply that was cut short. Both come with HTTP status 200.
    """
    choice = completion["choices"][0]
    message = choice["message"]
    finish_reason = choice.get("finish_reason")
    if message.get("refusal") or finish_reason == "content_filter":
        raise LlmFailedError("the LLM declined to answer about this text; set HYGM_LLM_MODEL to another model")
    if finish_reason == "length":
        raise LlmFailedError("the LLM's reply was cut short; give its server a longer context or output limit")

    answer = _strip_reasoning(_content_text(message).strip())
    if not answer:
        # With a reasoning parser, vLLM can put the whole answer in the reasoning.
        answer = _final_object(message.get("reasoning_content") or message.get("reasoning") or "")
    if not answer:
        raise LlmFailedError("the LLM's reply contains no answer; turn the model's thinking off, or use another model")
    return _strip_surrounding_text(answer)


def _content_text(message: dict[str, Any]) -> str:
    """Return a message's content, which a server can send as text, as null or as a list of parts."""
    content = message.get("content") or ""
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return content


def _strip_reasoning(content: str) -> str:
    """Return the content without the `<think>` section that it may start with.

    The opening tag is missing if the chat template wrote it. The closing tag is missing if a grammar forbade it.
    """
    if content.startswith(("{", _FENCE)):
        return content
    if _THINK_END in content:
        return content.partition(_THINK_END)[2].strip()
    if content.startswith(_THINK_START):
        return _final_object(content.removeprefix(_THINK_START))
    return content


def _final_object(reasoning: str) -> str:
    """Return the JSON object that ends the reasoning, or "". An object with more reasoning after it is only a draft."""
    text = reasoning.strip().removesuffix(_FENCE).rstrip()
    # The object starts at the last line that opens with a brace, or else at the start of the text.
    start = text.rfind("\n{") + 1
    if text.startswith("{", start) and text.endswith("}"):
        return text[start:]
    return ""


def _strip_surrounding_text(answer: str) -> str:
    """Return the JSON object without a code fence or sentences around it."""
    if not answer.startswith("{"):
        fenced = _FENCED_OBJECT.search(answer)
        if fenced:
            answer = fenced[1].partition(f"\n{_FENCE}")[0]
    return answer[answer.find("{") : answer.rfind("}") + 1]
