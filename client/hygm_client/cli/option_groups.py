"""Lets several commands share a group of options that is declared once.

Typer makes an option of each parameter of a function, and has no way to share several of them. Here a group is a
dataclass whose fields are written as Typer parameters, and a command takes the whole group as one parameter:

    @app.command()
    @expand_option_groups
    def doctor(*, as_json: AsJson = False, connection: Connection) -> None:
        with connection.open() as client:
            ...
"""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from inspect import Parameter
from typing import Any


def expand_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command so that Typer sees each dataclass parameter as that dataclass's fields.

    The wrapper builds the dataclasses from the values that Typer passes, and calls the command with them.
    """
    groups: dict[str, Any] = {}
    expanded_parameters: list[Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            expanded_parameters += _fields_as_parameters(parameter.annotation)
        else:
            expanded_parameters.append(parameter.replace(kind=Parameter.KEYWORD_ONLY))

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        for name, group in groups.items():
            values = {field.name: arguments.pop(field.name) for field in dataclasses.fields(group)}
            arguments[name] = group(**values)
        command(**arguments)

    # Typer reads both of these to find a function's parameters.
    wrapper.__signature__ = inspect.Signature(expanded_parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in expanded_parameters}
    return wrapper


def _fields_as_parameters(group: Any) -> list[Parameter]:
    parameters = []
    for field in dataclasses.fields(group):
        default = Parameter.empty if field.default is dataclasses.MISSING else field.default
        parameters.append(Parameter(field.name, Parameter.KEYWORD_ONLY, default=default, annotation=field.type))
    return parameters
