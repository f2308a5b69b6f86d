"""The declarations of the procedures behind `hygm export` and `hygm import`."""

from hygm_procedures.api.procedures.declaration import Procedure, Result


class ExportedPage(Result):
    """`page` is JSON text. `after` is what to pass for the next page of sessions, and null after the last."""

    page: str
    after: str | None


EXPORT_HEADER = Procedure("hygm_worker.export_header", ExportedPage)
EXPORT_SESSIONS = Procedure("hygm_worker.export_sessions", ExportedPage)


class ImportedPage(Result):
    turns: int


IMPORT_HEADER = Procedure("hygm_worker.import_header", ImportedPage, writes_memory=True)
IMPORT_SESSIONS = Procedure("hygm_worker.import_sessions", ImportedPage, writes_memory=True)
