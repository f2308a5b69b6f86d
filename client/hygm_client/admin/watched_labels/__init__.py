"""Following an application's own message nodes with triggers."""
