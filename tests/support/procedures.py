"""Every declared procedure, and the function that implements it."""

from importlib import import_module
from pkgutil import iter_modules

from hygm_procedures.api import procedures
from hygm_procedures.api.procedures.declaration import Procedure

_FILE_OF = {
    value: file.name
    for file in iter_modules(procedures.__path__)
    for value in vars(import_module(f"{procedures.__name__}.{file.name}")).values()
    if isinstance(value, Procedure)
}

DECLARED = sorted(_FILE_OF, key=lambda procedure: procedure.name)
PUBLIC = [procedure for procedure in DECLARED if not procedure.name.startswith("hygm_worker.")]


def function_of(procedure):
    return getattr(import_module(f"hygm_procedures.calls.{_FILE_OF[procedure]}"), procedure.short_name)
