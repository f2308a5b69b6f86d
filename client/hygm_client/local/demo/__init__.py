"""`make demo`: a bundled sample in, and dated facts out."""
