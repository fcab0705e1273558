"""Going on after the desk's database was deleted, damaged or replaced by an older one."""

from __future__ import annotations

from dataclasses import replace

from grader.core.errors import InputError
from grader.core.files import remove
from grader.core.text import plural
from grader.course.decisions.ledger import Ledger
from grader.course.store.folder import OutputFolder
from grader.course.store.records import BEHIND


def restore_decisions(folder: OutputFolder, *, accept_loss: bool) -> list[str]:
    """Keeps whichever of the database and its backup has more. `folder` must be claimed.
    Returns what to tell the user."""
    ledger, published = folder.ledger, folder.published()
    own, backed_up = ledger.readable(), Ledger(ledger.backup).readable()
    saves = max(own, backed_up)
    lost = max(published.known_action, ledger.backed_up()) - saves
    if lost > 0 and not accept_loss:
        raise InputError(
            f"neither {ledger.path} nor {ledger.backup} has the last {plural(lost, 'save')}; put "
            "back a copy of your own, or add --accept-loss to go on without them"
        )
    kept = None
    if backed_up > own:
        kept = ledger.restore()
        lines = [f"Restored {plural(saves, 'save')} from {ledger.backup}."]
    elif own:
        lines = [f"{ledger.path} holds {plural(own, 'save')}, and its backup has no more."]
    else:
        kept = ledger.set_aside()
        lines = ["There are no decisions to restore."]
    if kept:
        lines.append(f"The file that was there is now {kept}.")
    if lost > 0:
        if backed_up < saves or not saves:
            remove(ledger.backup)
        folder.set_published(replace(published, action=BEHIND, decided=saves))
        lines.append(f"The last {plural(lost, 'save')} could not be restored; check the grades.")
    return lines
