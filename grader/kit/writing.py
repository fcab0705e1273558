"""Writing a set of files as a folder or a zip, without replacing anyone's work."""

from __future__ import annotations

import io
import stat
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from grader.core.errors import InputError
from grader.core.files import ignore_in_git, restrict_to_owner, write_atomically
from grader.core.text import listing

# Marks a zip that a new build may replace. check.pyz has none: an old Python cannot run a zip
# with a comment, and so could not say that it is too old.
_ZIP_COMMENT = b"Written by search-grader."


class File(NamedTuple):
    """
    built    nobody edits it, so a new build may replace it unasked
    private  it holds hidden cases
    """

    content: bytes
    executable: bool = False
    built: bool = False
    private: bool = False


def zipped(files: Mapping[str, File], comment: bytes = b"") -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment
        for name, file in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            # Marked as Unix, or a zip made on Windows would lose its modes.
            member.create_system = 3
            mode = 0o755 if file.executable else 0o644
            if file.private:
                mode = 0o600
            member.external_attr = (stat.S_IFREG | mode) << 16
            archive.writestr(member, file.content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write_out(files: Mapping[str, File], out: Path, *, force: bool = False) -> None:
    """As a zip if the name ends in .zip, else as a folder. A clash stops it before any change."""
    refuse_clashes(files, out, force=force)
    targets = _targets(files, out)
    is_secret = any(file.private for file in targets.values())
    for path, file in targets.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, file.content, private=is_secret)
        if file.executable:
            path.chmod(0o700 if is_secret else 0o755)
    if is_secret:
        _keep_secret(targets, out)


def _keep_secret(targets: Mapping[Path, File], out: Path) -> None:
    """Keeps hidden cases out of Git. If the folder holds only this package, the folder above
    ignores it, so that a copy can be committed whole. Otherwise only the private files are ignored.
    """
    ours = {*targets, *(parent for path in targets for parent in path.parents)}
    if all(path in ours for path in out.rglob("*")):
        restrict_to_owner(out)
        ignore_in_git(out.resolve())
        return
    for path, file in targets.items():
        if file.private:
            ignore_in_git(path)


def refuse_clashes(files: Mapping[str, File], out: Path, *, force: bool = False) -> None:
    targets = _targets(files, out)
    for path in targets:
        if path.is_dir():
            raise InputError(f"{path} is a folder, where a file must go; choose another --out")
        if in_the_way := next((above for above in path.parents if above.is_file()), None):
            raise InputError(
                f"{in_the_way} is a file, where a folder must go; choose another --out"
            )
    clashes = [
        str(path)
        for path, file in targets.items()
        if not (force or file.built) and path.exists() and path.read_bytes() != file.content
    ]
    if clashes:
        raise InputError(
            f"{listing(clashes)} would be replaced with something different; "
            "choose another --out, or pass --force"
        )


def is_zip_name(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _is_our_zip(path: Path) -> bool:
    return path.is_file() and path.read_bytes().endswith(_ZIP_COMMENT)


def _targets(files: Mapping[str, File], out: Path) -> dict[Path, File]:
    if not is_zip_name(out):
        return {out / name: file for name, file in files.items()}
    private = any(file.private for file in files.values())
    return {out: File(zipped(files, _ZIP_COMMENT), built=_is_our_zip(out), private=private)}
