"""Install the package from a built wheel and from a git URL, and use each outside the checkout.

Each goes into a new environment that borrows its dependencies from the one running this script.
"""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def output(*command, **options):
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options)
    return done.stdout.strip()


def try_out(source, folder):
    output(sys.executable, "-m", "venv", "--without-pip", folder)
    python, shortlex = folder / "bin" / "python", folder / "bin" / "shortlex"
    output(sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", source)
    packages = output(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))")
    Path(packages, "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    here = {"cwd": folder, "env": {**os.environ, "SHORTLEX_CACHE_DIR": str(folder / "cache")}}
    assert output(python, "-c", "import shortlex as s; print(s.__file__)", **here).startswith(
        packages
    )
    assert output(shortlex, "solve", "26845731", **here) == "BCABCCB"
    assert output(shortlex, "judge", "hdu1430", input="12345678\n82754631\n", **here) == "AC"
    output(shortlex, "page", "-o", "magic.html", **here)
    assert "<script" in (folder / "magic.html").read_text(encoding="utf-8")
    assert Path(packages, "shortlex", "py.typed").exists()
    print(f"works when installed from {source}")


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name).resolve()
    output(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--wheel-dir", scratch, ROOT)
    try_out(next(scratch.glob("*.whl")), scratch / "wheel")
    try_out(f"git+{ROOT.as_uri()}", scratch / "git")
