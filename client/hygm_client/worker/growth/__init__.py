"""Growing a user's ontology. A run (`run.py`) proposes types, observes what they find, and puts them to the gate."""
