"""Whole builds of the last commit: the packages, other compilers, and a plain `make install`."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest

from support import sandbox
from support.elf import REPOSITORY
from support.fleet import broken_environment, require, run
from support.program import execute

JOBS = f"-j{os.cpu_count()}"
NOBODY = 65534
CROSS_LIBRARIES = ("libarchive", "libelf", "libicu", "libjansson", "libyaml", "nettle", "zlib1g")

# Runs its arguments in a copy of this system that ends with them.
IN_THROWAWAY_SYSTEM = """
mkdir layers system && mount -t tmpfs none layers && mkdir layers/upper layers/work
mount -t overlay none -o lowerdir=/,upperdir=layers/upper,workdir=layers/work system
mount --rbind /proc system/proc && mount --rbind /dev system/dev
mkdir system/packages && cp ./*.deb system/packages
chroot system "$@"
"""


@pytest.fixture
def source(tmp_path):
    run("git", "clone", "-q", REPOSITORY.as_uri(), tmp_path / "source")
    return tmp_path / "source"


def assert_it_scans(tree, *program):
    """From another directory, it gives the answer of the program under test."""
    broken_environment(tree, "/srv/venv")
    expected = tree.scan("/srv/venv").json
    arguments = ["scan", "--json", "--fail-on", "never", *tree.root_options(), "/srv/venv"]
    assert execute([*program, *arguments], os.environ, cwd="/").json == expected


def assert_it_is_a_distribution_build(tree, program):
    assert "libelf.so" in run("readelf", "-d", program)
    assert_it_scans(tree, program)


def test_make_install_from_a_clone(source, tree, tmp_path):
    run("make", JOBS, "install", f"PREFIX={tmp_path}/prefix", cwd=source)
    shutil.rmtree(source)
    assert_it_scans(tree, tmp_path / "prefix/bin/cudaudit")
    for page in ("man1/cudaudit.1", "man5/cudaudit-knowledge.5"):
        run("man", "--warnings", "-l", tmp_path / "prefix/share/man" / page)


def test_the_wheel(source, tree, tmp_path):
    require("uvx")
    run("make", JOBS, "wheel", cwd=source)
    (wheel,) = source.glob("build/cudaudit-*.whl")
    wheel = shutil.move(wheel, tmp_path)
    shutil.rmtree(source)
    assert_it_scans(
        tree, shutil.which("uvx"), "-q", "--no-cache", "--offline", "--from", wheel, "cudaudit"
    )


def test_the_debian_package(source, tree, tmp_path):
    require("dh", "lintian")
    sandbox.require_root()
    run("unshare", "--net", "dpkg-buildpackage", "-b", "--no-sign", cwd=source)
    print(run("lintian", "--fail-on", "error", *tmp_path.glob("*.changes")))
    (package,) = tmp_path.glob("cudaudit_*.deb")
    run("dpkg-deb", "-x", package, tmp_path / "unpacked")
    assert "BIND_NOW" in run("readelf", "-d", tmp_path / "unpacked/usr/bin/cudaudit")
    assert_it_is_a_distribution_build(tree, tmp_path / "unpacked/usr/bin/cudaudit")
    life = f"""
        apt-get install -y /packages/{package.name}
        test -s /var/lib/cudaudit/last-report.json
        cd /usr/share && cudaudit scan --static --fail-on never
        apt-get remove -y cudaudit && test -e /etc/apt/apt.conf.d/99cudaudit
        apt-get purge -y cudaudit && test ! -e /etc/apt/apt.conf.d/99cudaudit
    """
    enter = ["unshare", "--mount", "--net", "sh", "-ec", IN_THROWAWAY_SYSTEM, "-"]
    assert "judged from the files alone" in run(*enter, "sh", "-ec", life, cwd=tmp_path)


def test_the_rpm(source, tree, tmp_path):
    require("rpmbuild", "bsdtar")
    run("make", "dist", cwd=source)
    run(
        *("rpmbuild", "-bb", "--nodeps", source / "packaging/cudaudit.spec"),
        *("--define", f"_topdir {tmp_path}", "--define", f"_sourcedir {source}/build"),
        env={"HOME": str(tmp_path)},
    )
    (package,) = tmp_path.glob("RPMS/*/cudaudit-[0-9]*.rpm")
    run("bsdtar", "-xf", package, cwd=tmp_path)
    assert (tmp_path / "etc/dnf/libdnf5-plugins/actions.d/cudaudit.actions").exists()
    assert_it_is_a_distribution_build(tree, tmp_path / "usr/bin/cudaudit")


def test_the_pkgbuild(source, tree):
    require("makepkg", "bsdtar", "fakeroot")
    run("make", "dist", cwd=source)
    with tempfile.TemporaryDirectory() as name:  # makepkg refuses root, and others cannot see ours
        work, user = Path(name), NOBODY if os.geteuid() == 0 else None
        for path in (source / "packaging/arch/PKGBUILD", *source.glob("build/*.tar.gz")):
            shutil.copy(path, work)
        os.chown(work, user or -1, -1)
        run("makepkg", "--nodeps", cwd=work, user=user, env={"HOME": name, "MAKEFLAGS": JOBS})
        run("bsdtar", "-xf", *work.glob("cudaudit-[0-9]*.pkg.tar*"), cwd=work)
        assert (work / "usr/share/libalpm/hooks/zz-cudaudit.hook").exists()
        assert_it_is_a_distribution_build(tree, work / "usr/bin/cudaudit")


def test_the_conda_recipe(source, tmp_path):
    require("rattler-build")
    run(
        *("rattler-build", "build", "--recipe", source / "packaging/conda"),
        *("--channel", "conda-forge", "--output-dir", tmp_path / "output"),
    )
    assert list(tmp_path.glob("output/linux-*/cudaudit-*.conda"))


def test_clang(source, tree):
    require("clang")
    run("make", JOBS, "CC=clang", "WERROR=1", cwd=source)
    assert_it_scans(tree, source / "build/cudaudit")


def arm_sysroot(work):
    """Debian's arm64 libraries, through an apt state of our own."""
    for path in ("lists/partial", "archives/partial"):
        (work / path).mkdir(parents=True)
    settings = ["APT::Architecture=arm64", "APT::Architectures=arm64", f"Dir::Cache={work}"]
    settings += [f"Dir::State={work}", "Dir::State::status=/dev/null", "APT::Sandbox::User=root"]
    apt = ["apt-get", "-qq", *(f"-o{setting}" for setting in settings)]
    run(*apt, "update")
    wanted = [f"{name}-dev" for name in CROSS_LIBRARIES]
    run(*apt, "install", "--download-only", "--no-install-recommends", *wanted)
    for package in work.glob("archives/*.deb"):
        run("dpkg-deb", "-x", package, work / "root")
    for link in (work / "root").rglob("*.so*"):
        if link.is_symlink() and (target := os.readlink(link)).startswith("/"):
            link.unlink()
            link.symlink_to(f"{work}/root{target}")
    return work / "root"


def test_aarch64(source, tree, tmp_path):
    require("aarch64-linux-gnu-gcc", "qemu-aarch64")
    root = arm_sysroot(tmp_path / "arm")
    libraries = [f"{root}{prefix}/lib/aarch64-linux-gnu" for prefix in ("/usr", "")]
    run(
        *("make", JOBS, f"CC=aarch64-linux-gnu-gcc --sysroot={root}", "WERROR=1", "LINK=shared"),
        *("CUDA_HOME=", f"LDFLAGS=-Wl,-rpath-link,{':'.join(libraries)}"),
        cwd=source,
        env={"PKG_CONFIG_SYSROOT_DIR": str(root), "PKG_CONFIG_LIBDIR": f"{libraries[0]}/pkgconfig"},
    )
    assert "AArch64" in run("readelf", "-h", source / "build/probe.so")
    assert_it_scans(tree, "qemu-aarch64", "-L", root, source / "build/cudaudit")
