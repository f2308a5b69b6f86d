"""Each procedure's options and result, declared once.

The query modules take their result fields from here, the clients build and read their calls with it, and a test
holds the reference page to it. Each file has the same name as the one in `calls/` that implements its procedures.
A file's `__all__` lists the result types that `hygm_client.results` makes public.
"""
