import json
import os
import subprocess
import sys

import pytest

from hygm_procedures.core import limits
from hygm_procedures.core.errors import InvalidArgumentError, InvalidOntologyError, LimitExceededError
from tests.procedures.core.past_the_limits import CASES
from tests.support.data import ROOT


@pytest.fixture(scope="module")
def capped_run():
    command = [sys.executable, "-m", "tests.procedures.core.past_the_limits"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("case", CASES)
def test_just_past_a_limit_is_refused_within_caps_and_writes_nothing(case, capped_run):
    refusals = {name: (error, nodes) for name, error, nodes in map(json.loads, capped_run.stdout.splitlines())}
    assert case in refusals, capped_run.stderr
    error, nodes_written = refusals[case]
    assert error.startswith("[limit_exceeded]")
    assert nodes_written == 0


def test_a_turn_at_the_limit_is_stored_and_one_past_it_is_refused(host):
    text = "word " * (limits.TURN_CHARACTERS // 5)
    assert host.call("ingest", "ada", "s" * limits.NAME_CHARACTERS, [{"text": text, "entities": []}])["turns"] == 1
    with pytest.raises(LimitExceededError, match=r"turns\[0\].text is over the limit of 1,000,000"):
        host.call("enqueue", "ada", "s", text + ".")
    with pytest.raises(InvalidArgumentError, match="1 to 1,000 characters"):
        host.call("ingest", "ada", "s" * (limits.NAME_CHARACTERS + 1), [])


def test_an_alias_inside_itself_is_refused(host):
    with pytest.raises(InvalidOntologyError, match="inside itself"):
        host.call("load_ontology", "ada", "entity_types: &a [*a]")
