"""The exceptions that the clients raise, one for each error code. docs/errors.md explains them."""

from hygm_procedures.core.errors import *  # noqa: F403
