"""The README's two commands, on a Debian that has nothing but make."""

import os
import re
import shutil

from support import sandbox
from support.elf import REPOSITORY
from support.fleet import require, run

MIRROR = os.environ.get("CUDAUDIT_DEBIAN_MIRROR", "http://deb.debian.org/debian")
# Not a chroot, in which the suite could make no user namespace.
ENTER = """
mount --bind . . && cd "$PWD"
for name in proc sys dev; do mount --rbind "/$name" "$name"; done
mkdir -p .old && pivot_root . .old && umount -l /.old && cd /src
exec env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin sh -ec "$1"
"""


def test_the_commands_of_the_readme(tmp_path):
    require("debootstrap")
    sandbox.require_root()
    root = tmp_path / "debian"
    run("debootstrap", "--variant=minbase", "--include=make", "bookworm", root, MIRROR)
    shutil.copy("/etc/hosts", root / "etc")
    run("git", "clone", "-q", REPOSITORY.as_uri(), root / "src")
    scan, test = re.findall(r"^make setup \w+", (root / "src/README.md").read_text(), re.M)

    def inside(command):
        return run("unshare", "--mount", "sh", "-ec", ENTER, "-", command, cwd=root)

    output = inside(scan)
    assert "Driver " in output
    assert "-std=c11" not in output
    summary = inside(test).splitlines()
    print(*summary[-30:], sep="\n")
    assert re.match(r"[1-9]\d+ passed, 0 failed", summary[-1])
