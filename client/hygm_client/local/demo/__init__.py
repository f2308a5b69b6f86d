"""`hygm demo` and `make demo`, which turn a bundled sample of chats into dated facts."""
