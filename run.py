"""Install what is needed into .venv, then open the dashboard or run the tests.

python run.py              the dashboard; any arguments go to the `topicscope` command
python run.py test         the tests; further arguments go to pytest
"""

import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
ENVIRONMENT = PROJECT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install(requirements: str) -> None:
    """Quick when the lists of requirements are as they were at the last install."""
    wanted = b"".join(path.read_bytes() for path in sorted(PROJECT.glob("requirements*.txt")))
    receipt = ENVIRONMENT / f"installed-{requirements}"
    if PYTHON.exists() and receipt.exists() and receipt.read_bytes() == wanted:
        return
    print("Installing into .venv. This takes a few minutes, once.", file=sys.stderr, flush=True)
    venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PYTHON), "-m", "pip", "install", "-r", str(PROJECT / requirements)]
    if subprocess.call(pip, stdout=sys.stderr) != 0:
        sys.exit("The install failed: pip says why above.")
    receipt.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 15):  # noqa: UP036 - whichever Python the user has runs this file
        sys.exit("Topicscope needs Python 3.15 or later.")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        return subprocess.call([str(PYTHON), "-m", "pytest", *arguments[1:]], cwd=PROJECT)
    install("requirements.txt")
    try:
        return subprocess.call([str(PYTHON), str(PROJECT / "topicscope.py"), *arguments])
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
