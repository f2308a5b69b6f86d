"""Says which verifier checks the facts of a preview or the demo."""

from hygm_client.terminal.printing import note
from hygm_procedures.api.sidecar_messages import ModelInfo
from hygm_procedures.core.errors import ModelUnavailableError
from hygm_procedures.core.settings import OFF, Settings


def announce_verifier(info: ModelInfo, settings: Settings) -> None:
    """Print the sidecar's verifier, or that the facts are unverified. Raise the cause if it did not load."""
    if info.verifier_problem:
        raise ModelUnavailableError(info.verifier_problem.removeprefix(f"[{ModelUnavailableError.code}] "))
    if info.verifier is None or settings.verifier == OFF:
        note("Verifier: off, so these facts are unverified, and some may not be what was said. See HYGM_VERIFIER.")
    else:
        note(f"Verifier: {info.verifier}")
