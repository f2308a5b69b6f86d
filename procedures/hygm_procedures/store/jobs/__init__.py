"""Job nodes, as procedures create and find them."""
