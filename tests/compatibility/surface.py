"""All that programs may rely on, a line each. Run as a module, it adds what is new to the record."""

import inspect
import re
from concurrent.futures import Future
from pathlib import Path

import typer
from pydantic import BaseModel

import hygm_client
from hygm_client import corpus_procedures as corpus
from hygm_client import procedures, results
from hygm_client.cli import app
from hygm_client.local import temp_servers
from hygm_procedures.api.procedures.declaration import Options
from hygm_procedures.core.errors import BY_CODE
from hygm_procedures.core.settings import Settings, environment_variable
from hygm_sidecar.app import create_app

RECORD = Path(__file__).with_suffix(".txt")


def of_the_server(client):
    for row in client.query("CALL mg.procedures() YIELD name, signature, is_write RETURN *"):
        if row["name"].startswith(("hygm.", "corpus.")):
            name, (arguments, fields) = row["name"], row["signature"].split("(", 1)[1][:-1].split(") :: (")
            arguments = list(filter(None, arguments.split(", ")))
            yield f"procedure {name} {'writes' if row['is_write'] else 'reads'}"
            yield f"procedure {name} requires {sum(' = ' not in each for each in arguments)}"
            yield from (f"procedure {name} argument {n} {each}" for n, each in enumerate(arguments))
            yield from (f"procedure {name} yields {each}" for each in fields.split(", "))


def of_the_code():
    yield from (f"error {code} {error.__name__}" for code, error in BY_CODE.items())
    yield from (f"setting {environment_variable(name)}" for name in Settings.model_fields)
    yield from (f"option {each.__name__} {name}" for each in _below(Options) for name in each.model_fields)
    yield from _command("hygm", typer.main.get_command(app))
    yield from _routes(create_app(Future(), None).openapi())
    yield from (f"python {name}" for name in hygm_client.__all__)
    for client in (hygm_client.Client, hygm_client.AsyncClient):
        for name in (each for each in ("__init__", *dir(client)) if each == "__init__" or each[0] != "_"):
            function = getattr(procedures, name, None) or getattr(corpus, name, None) or getattr(client, name)
            yield from _function(f"python {client.__name__}.{name}", function)
    shapes = [each for each in vars(results).values() if inspect.isclass(each) and issubclass(each, BaseModel)]
    yield from (f"python results.{each.__name__}.{name}" for each in shapes for name in each.model_fields)


def _below(base):
    return [each for child in base.__subclasses__() for each in (child, *_below(child))]


def _command(name, command):
    yield f"command {name} requires {sum(each.required for each in command.params)}"
    yield from (f"command {name} {flag}" for each in command.params for flag in (*each.opts, *each.secondary_opts))
    for word, inner in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {word}", inner)


def _routes(api):
    yield from (f"route {method} {path}" for path, methods in api["paths"].items() for method in methods)
    for name, schema in api["components"]["schemas"].items():
        yield from (f"route {re.sub('-.*', '', name)}.{field}" for field in schema.get("properties", ()))


def _function(name, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    yield f"{name} requires {sum(each.default is each.empty for each in parameters)}"
    for place, each in enumerate(parameters):
        yield f"{name} {place if each.kind is each.POSITIONAL_OR_KEYWORD else 'takes'} {each.name}"


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    with temp_servers.memgraph() as uri, hygm_client.Client.connect(uri) as connected:
        lines = recorded().union(of_the_code(), of_the_server(connected))
    RECORD.write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8")
