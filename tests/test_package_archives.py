"""Archives that are cut, corrupt, oversized or oddly made."""

import bz2
import gzip
import io
import lzma
import os
import random
import resource
import struct
import tarfile
import zipfile

import pytest

from support import Elf, cudaudit
from support.packaging import Package, Stage

UNSAFE = Elf("libapp.so.1", runpath="/opt/stubs")
NOISE = random.Random(1).randbytes(40_000)


def member(name, content=b"", **fields):
    info = tarfile.TarInfo(name)
    info.size = len(content)
    for key, value in fields.items():
        setattr(info, key, value)
    return info.tobuf(tarfile.GNU_FORMAT) + content + bytes(-len(content) % 512)


def audit_bytes(tmp_path, content, **options):
    path = tmp_path / "package.bin"
    path.write_bytes(content)
    return cudaudit("package", "--json", path, **options)


def audit_members(tmp_path, *members, **options):
    return audit_bytes(tmp_path, b"".join(members) + bytes(1024), **options)


def assert_refused(result, says=""):
    assert (result.status, result.stdout) == (2, ""), result
    assert "package.bin: " in result.stderr
    assert says in result.stderr


@pytest.mark.parametrize("form", ["deb", "rpm", "pacman", "wheel", "conda", "conda_bz2", "zip"])
def test_a_cut_or_corrupt_archive_never_passes(tmp_path, form):
    stage = Stage(tmp_path / "stage")
    stage.file("/usr/share/noise", NOISE)
    whole = getattr(Package(stage), form)().read_bytes()
    assert audit_bytes(tmp_path, whole).status == 0
    for size in (
        0,
        7,
        68,
        200,
        len(whole) // 2,
        whole.rfind(NOISE[:8]) % 1000,
        len(whole.rstrip(b"\0")) - 2,
    ):
        assert_refused(audit_bytes(tmp_path, whole[:size]))
    flipped = bytearray(whole)
    flipped[len(whole) // 2] ^= 1
    assert_refused(audit_bytes(tmp_path, flipped))


@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress, bz2.compress])
def test_a_tar_cut_between_members(tmp_path, compress):
    assert audit_bytes(tmp_path, compress(member("a", b"x") + bytes(1024))).status == 0
    assert_refused(audit_bytes(tmp_path, compress(member("a", b"x"))), "cut short")


def test_what_is_no_archive(tmp_path):
    assert_refused(audit_bytes(tmp_path, b"some text\n" * 200), "not a package")
    (tmp_path / "package.bin").unlink()
    assert_refused(cudaudit("package", tmp_path / "package.bin"), "No such file")
    os.mkfifo(tmp_path / "package.bin")
    assert_refused(cudaudit("package", tmp_path / "package.bin"), "neither")


@pytest.mark.parametrize(
    ("name", "content"), [("info/index.json", b"{"), (".PKGINFO", b"pkgver = 1\n")]
)
def test_broken_metadata(tmp_path, name, content):
    assert_refused(audit_members(tmp_path, member(name, content)), name)


def test_metadata_is_read_as_dpkg_reads_it(tmp_path):
    control = "Package: app\r\nVersion: 1\r\nDepends: a,\r\n b\r\n"
    result = audit_members(tmp_path, member("DEBIAN/control", control.encode()))
    (described,) = result.json["packages"]
    assert (described["name"], described["depends"]) == ("app", ["a", "b"])
    for encoding in ("utf-8-sig", "utf-16"):
        result = audit_members(tmp_path, member("DEBIAN/control", control.encode(encoding)))
        assert_refused(result, "control")


def test_names_and_links_stay_inside_the_package(tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "libcudart.so.12").write_bytes(Elf("libcudart.so.12").build())
    link = {"type": tarfile.SYMTYPE}
    result = audit_members(
        tmp_path,
        member(f"{tmp_path}/absolute", b"x"),
        member("door", linkname=str(outside), **link),
        member("door/written", b"x"),
        member("lib/libcudart.so.12", linkname=f"../../..{outside}/libcudart.so.12", **link),
    )
    assert [fault["id"] for fault in result.faults] == ["link-dangling"]
    assert not result.json["libraries"]
    assert_refused(audit_members(tmp_path, member("../climbed", b"x"), cwd=outside), "../climbed")
    hard = member(
        "lib/libcudart.so.12", type=tarfile.LNKTYPE, linkname=f"{outside}/libcudart.so.12"
    )
    assert_refused(audit_members(tmp_path, hard), "hard link")
    assert sorted(p.name for p in tmp_path.rglob("*")) == [
        "libcudart.so.12",
        "outside",
        "package.bin",
    ]


@pytest.mark.parametrize("form", ["tar", "rpm"])
def test_hard_links_share_their_content(tmp_path, form):
    stage = Stage(tmp_path / "stage")
    stage.elf("/lib/a.so", UNSAFE)
    os.link(stage.path("/lib/a.so"), stage.path("/lib/b.so"))
    (fault,) = cudaudit("package", "--json", getattr(Package(stage), form)()).faults
    assert fault["paths"] == ["/lib/a.so", "/lib/b.so"]


@pytest.mark.parametrize("seed", range(3))
def test_skipping_gpu_code_loses_no_header(tmp_path, seed):
    """Entries of all sizes straddle the decompressor's blocks."""
    chance, section, targets = random.Random(seed), b"", [50, 60, 70, 75, 80, 86, 89, 90]
    for _ in range(8):
        entries = b""
        for target in targets:
            size = 8 * chance.choice([1, 100, 2047, 2048, chance.randrange(9000)])
            head = struct.pack("<HHIQ8xHHI8xQ16x", 2, 0x101, 64, size, 0, 7, target, 0x11)
            entries += head + b"\xff" * size
        section += struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries
    room = b"room" * 4
    image = bytearray(Elf("libapp.so.1", sections={".nv_fatbin": room}).build())
    table, count = struct.unpack_from("<Q", image, 40)[0], struct.unpack_from("<H", image, 60)[0]
    place = image.index(struct.pack("<QQ", image.index(room), len(room)), table, table + 64 * count)
    struct.pack_into("<QQ", image, place, len(image), len(section))
    packed = gzip.compress(member("libapp.so.1", bytes(image) + section) + bytes(1024), 1)
    (described,) = audit_bytes(tmp_path, packed).json["packages"]
    assert described["gpu_targets"] == [f"sm_{target}" for target in targets]


def test_names_that_are_not_ascii(tmp_path):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("bibliothèque/libapp.so.1", UNSAFE.build())
    (fault,) = audit_bytes(tmp_path, content.getvalue()).faults
    assert fault["paths"] == ["/bibliothèque/libapp.so.1"]
    assert audit_members(tmp_path, member("caf\udce9\x1b/libapp.so.1", UNSAFE.build())).status == 1


def test_limits(tmp_path):
    assert_refused(audit_members(tmp_path, member("huge", size=33 << 30)), "32 GiB")
    assert_refused(audit_members(tmp_path, member("a/" * 101 + "b")), "100 levels")
    deep = (member(f"{number}/" + "a/" * 98 + "b") for number in range(10_100))
    assert_refused(audit_members(tmp_path, *deep), "1000000 members")
    nested = bz2.compress(bz2.compress(bz2.compress(member("a") + bytes(1024))))
    assert_refused(audit_bytes(tmp_path, nested), "nested compressions")


def test_a_zip_is_refused_by_its_stated_sizes(tmp_path):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(12):
            archive.writestr(str(number), b"x" * 1234)
    claimed = content.getvalue().replace(struct.pack("<I", 1234), struct.pack("<I", 3 << 30))
    assert_refused(audit_bytes(tmp_path, claimed), "32 GiB")


def test_no_room_for_temporary_files(tmp_path):
    library = member("libapp.so.1", UNSAFE.build() + NOISE * 10)
    result = audit_members(tmp_path, library, env={"TMPDIR": tmp_path / "none"})
    assert_refused(result, f"cannot write a temporary file in {tmp_path}/none")
    (tmp_path / "package.bin").write_bytes(library + bytes(1024))
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limit[1]))
    try:
        result = cudaudit("package", tmp_path / "package.bin")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert_refused(result, "cannot write a temporary file")


def test_zeros_in_place_of_a_header_never_pass(tmp_path):
    assert_refused(audit_bytes(tmp_path, bytes(20_000)), "holds no files")
    second = member("second", NOISE)
    assert audit_members(tmp_path, member("first"), second).status == 0
    assert_refused(audit_members(tmp_path, member("first"), bytes(1024) + second[1024:]), "follows")
