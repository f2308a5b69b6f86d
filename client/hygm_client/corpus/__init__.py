"""The client's side of podcast corpora: folders of files, transcripts, and the passes that need a model.

An episode has two main documents, in podcast_scraper's formats. Its KG (knowledge graph) file has its people,
organisations and topics. Its GI (grounded insights) file has its insights, and the quotes that support them.

`folders.py` imports and exports those files, `ingesting.py` makes them from a transcript, and `enrichment.py` adds
links to them across the whole corpus.
"""
