"""Where a revision was made, and by whom if nobody is named."""

import getpass
import hashlib
import platform

from hazop_annotator.locations import user_folder


def installation_id() -> str:
    """The same for one user on one machine, and it tells neither's name."""
    place = f"{platform.node()}\n{user_folder('config')}"
    return hashlib.sha256(place.encode(errors="replace")).hexdigest()[:16]


def system_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # as in a container that runs under a bare number
        return "unnamed"
