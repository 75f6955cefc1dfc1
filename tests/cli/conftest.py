import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import BINARY


@dataclass
class Toolkit:
    nvrtc: Path
    builtins: Path
    version: tuple
    headers: list

    def need(self, *version):
        if self.version < version:
            pytest.skip(f"this needs CUDA {version[0]}.{version[1]}")

    def need_before(self, *version):
        if self.version >= version:
            pytest.skip(f"this needs a CUDA before {version[0]}.{version[1]}")

    def need_header(self, name):
        if not any((Path(folder) / name).exists() for folder in self.headers):
            pytest.skip(f"this toolkit has no {name}")

    def lay_out(self, folder, builtins=True):
        """Makes the folder hold a working NVRTC, as hard links or else copies."""
        folder.mkdir(parents=True)
        for library in [self.nvrtc, self.builtins][: 1 + builtins]:
            try:
                (folder / library.name).hardlink_to(library)
            except OSError:
                (folder / library.name).write_bytes(library.read_bytes())


@pytest.fixture(scope="session")
def toolkit():
    """The NVRTC that the binary finds on this machine."""
    doctor = subprocess.run([BINARY, "doctor"], capture_output=True, text=True, check=True)
    found = re.search(r"^NVRTC +(\d+)\.(\d+)[\d.]*, (.*)$", doctor.stdout, re.MULTILINE)
    nvrtc = Path(found[3]).resolve()
    builtins = max(nvrtc.parent.glob("libnvrtc-builtins.so.*")).resolve()
    headers = re.search(r"^headers +(.*)$", doctor.stdout, re.MULTILINE)[1].split(", ")
    return Toolkit(nvrtc, builtins, (int(found[1]), int(found[2])), headers)
