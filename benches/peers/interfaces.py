"""Every command and function, through Rust, the command line and Python, at several sizes.

    cargo build --release && pip install . && python benches/peers/interfaces.py

Each part is a script that can also be run alone, and its docstring gives its method.
"""

import subprocess
import sys
from pathlib import Path

from harness import print_hardware

if __name__ == "__main__":
    print_hardware()
    sys.stdout.flush()
    for part in ("commands.py", "functions.py", "package.py"):
        subprocess.run([sys.executable, Path(__file__).with_name(part)], check=True)
