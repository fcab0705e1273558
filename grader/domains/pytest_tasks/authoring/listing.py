"""Listing a course's tests, in a process of their own. `runner.collecting` is that process."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from grader.domains.pytest_tasks.messages import Listed, Listing, Request

_PATIENCE_SECONDS = 120
_START = (
    "import sys; sys.path[:] = {!r}; "
    "from grader.domains.pytest_tasks.runner.collecting import main; main(sys.argv[1])"
)


def list_tests(request: Request, files: Mapping[str, bytes]) -> Listing:
    """Raises `ValueError` if the process fails."""
    with tempfile.TemporaryDirectory(prefix="grader-tests-") as top:
        folder, exchange = Path(top, "course").resolve(), Path(top, "exchange.json")
        folder.mkdir()
        # pytest looks for its settings in every folder above, and stops at these.
        for name, content in {"../pytest.ini": b"", **files}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        exchange.write_text(json.dumps(request), encoding="utf-8")
        here = os.path.dirname(os.path.dirname(sys.modules["grader"].__file__ or ""))
        start = _START.format([*(p for p in sys.path if p and p != os.getcwd()), here])
        # The user's own settings stay out, and sets are walked in the same order as in the child.
        environment = {
            k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "PYTEST"))
        }
        try:
            done = subprocess.run(
                [sys.executable, "-B", "-X", "utf8", "-c", start, exchange],
                cwd=folder,
                env=environment | {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_PATIENCE_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise ValueError(f"collecting the tests took over {_PATIENCE_SECONDS} s") from None
        match json.loads(exchange.read_text(encoding="utf-8")):
            case {"listing": [tests, *others]}:
                return Listing([Listed(*each) for each in tests], *others)
        last = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ValueError(f"the tests cannot be collected ({last.replace(str(folder), '.')})")
