"""Changes for `propose`, and an ontology to make them to."""

FIRMS = """
entity_types:
  - {label: Firm, identity: global}
  - {label: Company, identity: global}
  - {label: Location, identity: global}
relation_types:
  - {label: employed_by, start_labels: [User, Person], end_labels: [Firm, Company]}
  - {label: works_for, start_labels: [User, Person], end_labels: [Firm, Company]}
  - {label: visited, start_labels: [User, Person], end_labels: [Location]}
"""


def _change(op, label, **fields):
    """Return a change to a node type if the label starts with a capital, and otherwise to a relation type."""
    return {"op": op, "kind": "node" if label[0].isupper() else "relation", "label": label, **fields}


def add(label, **fields):
    return _change("add", label, **fields)


def merge(label, into):
    return _change("merge", label, into=into)


def retire(label):
    return _change("retire", label)


def change_to(host, user, *changes):
    """Propose these changes, adopt them, and return the row of the adoption."""
    proposed = host.call("propose", user, list(changes))
    assert proposed["vetoed"] == []
    return host.call("adopt", user, proposed["version"])
