"""A PDF's pages as pictures, so that nothing in it runs in the browser.

They are drawn in a process of their own, confined as students' code is.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grader.sandbox.child.confine import Confinement
from grader.sandbox.child.imports import Packages

_MOST_PAGES, _WIDTH, _TALLEST = 30, 1200, 4000
_SECONDS, _MEMORY_MB = 30, 1500
_DOCUMENTS_KEPT = 100
_FONTS = ("/usr/share/fonts", "/usr/local/share/fonts")


@dataclass(frozen=True)
class RenderedPdf:
    """`pages` has the width, height and text of each page that was drawn, out of `count`."""

    count: int
    pages: list[tuple[int, int, str]]


class PdfRenderer:
    """Keeps the most recent documents. `read` gives a file's content from its digest."""

    def __init__(self, read: Callable[[str], bytes]) -> None:
        self._read = read
        self._scratch = tempfile.TemporaryDirectory(prefix="grader-review-")
        self._rendered: dict[str, RenderedPdf] = {}
        self._lock = threading.Lock()

    def render(self, digest: str) -> RenderedPdf:
        """The result has no pages if the PDF is unreadable."""
        if known := self._rendered.get(digest):
            return known
        with self._lock:
            if len(self._rendered) > _DOCUMENTS_KEPT:
                oldest = next(iter(self._rendered))
                del self._rendered[oldest]
                shutil.rmtree(Path(self._scratch.name, oldest))
            if digest not in self._rendered:
                self._rendered[digest] = _draw(Path(self._scratch.name, digest), self._read(digest))
            return self._rendered[digest]

    def picture(self, digest: str, page: int) -> bytes:
        return Path(self._scratch.name, digest, f"{page}.png").read_bytes()


def _draw(folder: Path, content: bytes) -> RenderedPdf:
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-c", f"from {__name__} import main; main()"]
    try:
        ran = subprocess.run(
            command, input=content, cwd=folder, capture_output=True, timeout=_SECONDS, check=True
        )
        count, pages = json.loads(ran.stdout)
        return RenderedPdf(int(count), [(int(w), int(h), str(words)) for w, h, words in pages])
    except (subprocess.SubprocessError, ValueError, TypeError):
        return RenderedPdf(0, [])


def main() -> None:
    import pypdfium2
    from PIL import Image

    content = sys.stdin.buffer.read()
    Image.preinit()
    "".encode("utf-16-le")  # Loads the codec while that is still allowed.
    setup = {"off": ["user"], "scratch": ".", "readable": _FONTS, "memory_mb": _MEMORY_MB}
    Confinement(setup, Packages({}, lambda: None)).apply()
    document, pages = pypdfium2.PdfDocument(content), []
    document.init_forms()
    for position in range(min(len(document), _MOST_PAGES)):
        page = document[position]
        width, height = page.get_size()
        picture = page.render(scale=min(_WIDTH / width, _TALLEST / height)).to_pil()
        picture.save(f"{position}.png", compress_level=1)
        pages.append((*picture.size, page.get_textpage().get_text_bounded()[:20_000]))
    json.dump((len(document), pages), sys.stdout)
