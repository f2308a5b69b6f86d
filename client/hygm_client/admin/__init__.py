"""Looking after a database: indexes and triggers, the doctor, checks, exports, and installing the modules."""
