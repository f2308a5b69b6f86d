"""`hygm preview`: what an ontology makes of a file."""
