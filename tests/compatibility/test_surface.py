"""The public surface may grow, and may not shrink."""

from tests.compatibility import surface


def still_holds(line, found):
    """Tell whether a recorded line is found. To require fewer arguments than before breaks no program."""
    name, separator, count = line.rpartition(" requires ")
    if not separator:
        return line in found
    return any(f"{name} requires {fewer}" in found for fewer in range(int(count) + 1))


def compare(found, recorded):
    lost = [line for line in recorded if not still_holds(line, found)]
    assert sorted(lost) == [], "programs written against a release rely on these"
    assert sorted(found - recorded) == [], "record these with `python -m tests.compatibility.surface`"


def test_errors_settings_options_commands_routes_and_the_client():
    compare(set(surface.of_the_code()), {line for line in surface.recorded() if not line.startswith("procedure")})


def test_procedures(client):
    compare(set(surface.of_the_server(client)), {line for line in surface.recorded() if line.startswith("procedure")})
