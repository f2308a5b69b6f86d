"""The value pass: a second reading of a window, with only people, value types and the relations that end in values.

When the prompt has many types, a value such as "25:50" often gets a type that has nothing to do with it.
"""
