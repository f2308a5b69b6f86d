"""`hygm preview`, which shows what an ontology finds in a file."""
