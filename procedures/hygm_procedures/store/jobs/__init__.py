"""Job nodes, as procedures create, find, cancel and export them. `api/jobs.py` says what a job is."""
