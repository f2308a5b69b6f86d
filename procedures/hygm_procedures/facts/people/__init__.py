"""Works out who is meant by a pronoun, a first name or a description such as "my mother".

`references.py` does that within a session, before a turn is stored. `known_people.py` has what spans sessions.
"""
