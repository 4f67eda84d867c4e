"""`package --installed`: upgrades judged before they are made."""

import pytest

from support import LIBDIR, presets, steps
from support.packaging import Package, Stage

SITE = "/usr/lib/python3.8/site-packages"


def staged(tree, name):
    return Stage(tree.root.parent / name)


def preview(tree, *args):
    return tree.cudaudit("package", "--installed", "--json", *args)


def change_of(result, consumer):
    (change,) = [each for each in result.json["changes"] if each["consumer"] == consumer]
    return change["change"]


def arch_steps(tensorflow, cuda, cudnn):
    build = {"version": tensorflow, "cuda": cuda, "cudnn": cudnn, "libraries": "system"}
    return {
        ("cuda", cuda): {"toolkit": {"cuda": cuda, "home": "/opt/cuda"}},
        ("cudnn", cudnn): {"cudnn": [cudnn, cuda, "/usr/lib"]},
        ("python-tensorflow-cuda", tensorflow): {"tensorflow": build},
    }


OLD, NEW = arch_steps("2.2.0", "10.1", "7.6.5"), arch_steps("2.3.0rc2", "11.0", "8.0.2")


def arch_system(tree, steps):
    presets.driver(tree, "450.57", ["gtx1080ti"])
    presets.system_python(tree, python="3.8", site=SITE)
    tree.loader_conf("/opt/cuda/lib64")
    for (name, version), step in steps.items():
        presets.pacman(tree, name, f"{version}-1", [step])


def arch_packages(tree, steps):
    packages = {}
    for (name, version), step in steps.items():
        stage = staged(tree, f"{name}-{version}")
        stage.python = tree.python
        presets.packages.apply(stage, [step])
        packages[name] = Package(stage, name, version).pacman()
    return packages


def test_an_upgrade_to_an_untested_combination(tree):
    arch_system(tree, OLD)
    packages = arch_packages(tree, NEW)
    before = sorted(tree.root.rglob("*"))

    result = preview(tree, *packages.values())
    assert {fault["id"] for fault in result.faults} == {"version-untested"}, result
    assert result.consumer("tensorflow")["version"] == "2.3.0rc2"
    assert change_of(result, "tensorflow") == "worsens"

    partial = preview(tree, packages["cuda"], packages["cudnn"])
    assert partial.status == 1
    assert change_of(partial, "tensorflow") == "breaks"
    assert sorted(tree.root.rglob("*")) == sorted({*before, tree.path("/etc/ld.so.cache")})


def test_downgrading_cudnn_alone(tree):
    arch_system(tree, NEW)
    cudnn = arch_packages(tree, OLD)["cudnn"]
    result = preview(tree, cudnn)
    (error,) = result.findings("error")
    assert (error["id"], error["consumer"]) == ("library-missing", "tensorflow")
    assert "libcudnn.so.8" in error["message"]
    text = tree.cudaudit("package", "--installed", cudnn).stdout
    assert next(line.split()[-3:] for line in text.splitlines() if "tensorflow 2.3" in line) == [
        "warning",
        "broken",
        "breaks",
    ]


def cudnn_package(tree, version, name="cudnn", directory=LIBDIR, **fields):
    stage = staged(tree, f"{name}-{version}")
    presets.cudnn(stage, version, "12.4", directory)
    return Package(stage, name, version, **fields)


@pytest.fixture
def debian(tree):
    """A program that uses the cuDNN 9 of a package."""
    presets.dpkg(tree, "cudnn", "9.2.1-1", [{"cudnn": ["9.2.1", "12.4", LIBDIR]}])
    with tree.path("/var/lib/dpkg/info/cudnn:amd64.list").open("a") as listing:
        listing.write("/lib\n/usr\n")
    presets.application(tree, "/usr/bin/app", cudnn="9.2.1")
    return tree


def test_the_old_versions_files_go(debian):
    result = preview(debian, cudnn_package(debian, "9.10.2").deb())
    assert not result.faults, result
    assert {each["version"] for each in result.json["libraries"]} == {"9.10.2"}
    assert change_of(preview(debian, cudnn_package(debian, "8.9.7").deb()), "app") == "breaks"


def test_an_rpm_replaces_its_namesakes_where_no_database_is_read(debian):
    assert change_of(preview(debian, cudnn_package(debian, "8.9.7").rpm()), "app") == "breaks"


def test_another_packages_files_are_taken_only_by_declaration(debian):
    package = cudnn_package(debian, "9.10.2", "libcudnn9")
    assert [f["id"] for f in preview(debian, package.deb()).faults] == ["package-conflict"]
    package.extra = "Conflicts: cudnn\nReplaces: cudnn\n"
    assert not preview(debian, package.deb()).faults


def test_healing_through_the_new_loader_cache(tree):
    presets.application(tree, "/usr/bin/app", cudnn="9.10.2")
    package = cudnn_package(tree, "9.10.2", directory="/opt/nn/lib")
    assert change_of(preview(tree, package.deb()), "app") == "none"
    package.stage.loader_conf("/opt/nn/lib")
    result = preview(tree, package.deb())
    assert (result.status, change_of(result, "app")) == (0, "heals")


def test_old_faults_are_not_the_packages(tree):
    presets.application(tree, "/usr/bin/app", uses=["cufft"])
    result = preview(tree, cudnn_package(tree, "9.10.2").deb())
    assert (result.status, result.consumer("app")["verdict"]) == (0, "broken")
    assert "library-missing" in [finding["id"] for finding in result.json["preexisting"]]


@pytest.mark.parametrize(("version", "change"), [("9.19.0.56", "none"), ("8.9.7.29", "breaks")])
def test_a_wheel_into_an_environment(tree, version, change):
    presets.venv(tree)
    presets.torch(tree)
    stage = staged(tree, "wheel")
    presets.cudnn(stage, version, "13.0", "/nvidia/cudnn/lib", links=False)
    wheel = Package(stage, "nvidia-cudnn-cu13", version).wheel()
    assert change_of(preview(tree, wheel, "--into", "/srv/venv"), "torch") == change
    for options, says in [([], "--into"), (["--into", "/tmp"], "/tmp: is no Python")]:
        refused = preview(tree, wheel, *options)
        assert refused.status == 2
        assert says in refused.stderr


@pytest.mark.parametrize(("version", "change"), [("9.10.2", "none"), ("8.9.7", "breaks")])
def test_a_conda_package_into_an_environment(tree, version, change):
    python = presets.conda_env(tree)
    presets.torch(tree, "2.8.0", "12.9", "9.10.2", "conda")
    stage = staged(tree, "conda")
    presets.cudnn(stage, version, "12.9", "/lib")
    result = preview(tree, Package(stage, "libcudnn", version).conda(), "--into", python.prefix)
    assert change_of(result, "torch") == change, result


@pytest.mark.parametrize(("tag", "is_noted"), [("cp310-cp310", True), ("cp310-abi3", False)])
def test_wheel_for_another_python_is_noted(tree, tag, is_noted):
    presets.venv(tree)
    stage = staged(tree, "wheel")
    stage.file("/app-1.0.dist-info/METADATA", "Name: app\nVersion: 1.0\n")
    stage.file("/app-1.0.dist-info/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}-linux_x86_64\n")
    result = preview(tree, "--into", "/srv/venv", stage.root)
    assert ("is for Python 3.10" in result.stdout) == is_noted, result


@pytest.mark.parametrize(("field", "change"), [("old", "breaks"), ("old (<< 12.5)", "none")])
def test_package_that_is_broken_in_every_version_goes(tree, field, change):
    runtime = {"cuda_libraries": {"cuda": "12.4", "directory": LIBDIR, "only": ["cudart"]}}
    presets.dpkg(tree, "old", "12.4-1", [runtime])
    presets.application(tree, "/usr/bin/app", uses=["cudart"])
    stage = staged(tree, "new")
    stage.file("/usr/share/new")
    package = Package(stage, "new", extra=f"Breaks: {field}\n").deb()
    assert change_of(preview(tree, package), "app") == change


@pytest.mark.parametrize(
    ("versions", "change"),
    [("<< 12.2", "none"), ("<= 12.4", "none"), ("<< 12.5", "breaks"), ("= 12.4.127-1", "breaks")],
)
def test_conflict_removes_only_the_versions_that_it_names(tree, versions, change):
    runtime = {"cuda_libraries": {"cuda": "12.4", "directory": LIBDIR, "only": ["cudart"]}}
    presets.dpkg(tree, "libcudart12", "12.4.127-1", [runtime])
    presets.application(tree, "/usr/bin/app", uses=["cudart"])
    stage = staged(tree, "new")
    stage.file("/usr/share/new")
    package = Package(stage, "new", extra=f"Conflicts: libcudart12 ({versions})\n").deb()
    assert change_of(preview(tree, package), "app") == change


def test_a_fault_that_outlasts_a_patch_release_is_not_new(tree):
    def rival(version):
        return {"cudnn": [version, "13.0", "/opt/cudnn/lib"]}

    steps.apply(tree, ["driver", "venv", "torch"])
    steps.apply(tree, [{"dpkg": {"name": "rival", "version": "1", "holds": [rival("9.14.0")]}}])
    tree.env(LD_LIBRARY_PATH="/opt/cudnn/lib", VIRTUAL_ENV="/srv/venv")
    (before,) = tree.scan("/srv/venv").findings(id="family-split")
    stage = staged(tree, "upgrade")
    steps.apply(stage, [rival("9.14.1")])
    result = preview(tree, Package(stage, "rival", "2").deb())
    assert not result.findings(id="family-split"), result
    (after,) = [f for f in result.json["preexisting"] if f["key"] == before["key"]]
    assert "9.14.1" in after["message"]
