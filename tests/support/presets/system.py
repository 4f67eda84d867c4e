"""The base system."""

import os
import re
import struct

from ..steps import step
from ..tree import LIBDIR


@step
def glibc(tree, version):
    """Relabels libc as another 2.NN release. Only a static scan can be fooled by this."""
    image = tree.path(f"{LIBDIR}/libc.so.6").read_bytes()
    host = os.confstr("CS_GNU_LIBC_VERSION").split()[1].encode()
    old_node = max(re.findall(rb"GLIBC_2\.\d\d(?=\0)", image))
    new_node = f"GLIBC_{version}".encode()
    for old, new in [
        (old_node + b"\0", new_node + b"\0"),
        (_elf_hash(old_node), _elf_hash(new_node)),
        (b"release version " + host, b"release version " + version.encode()),
        (host + b"\0", version.encode() + b"\0"),
    ]:
        image = image.replace(old, new)
    tree.file(f"{LIBDIR}/libc.so.6", image, "755")


def _elf_hash(name):
    value = 0
    for byte in name:
        value = (value << 4) + byte
        value = (value ^ (value & 0xF0000000) >> 24) & 0x0FFFFFFF
    return struct.pack("<I", value)
