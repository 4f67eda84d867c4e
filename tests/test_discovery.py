"""What a scan finds with no target, no activation and no Python."""

import pytest

from support import LIBDIR, presets

CUDART = "libcudart.so.12.4.127"


def cudart(tree, directory):
    presets.cuda_libraries(tree, "12.4", directory, only=["cudart"])
    return tree.realpath(f"{directory}/{CUDART}")


def torch(tree):
    presets.torch(tree, cuda=None)


def library_paths(result):
    return [library["path"] for library in result.json["libraries"]]


def torch_environments(result):
    return [c["environment"] for c in result.json["consumers"] if c["name"] == "torch"]


@pytest.mark.parametrize("cache_format", ["new", "compat", "old"])
def test_library_known_only_to_the_cache(tree, cache_format):
    path = cudart(tree, "/somewhere/lib")
    tree.loader_conf("/somewhere/lib")
    tree.ldconfig(cache_format)
    tree.remove("/etc/ld.so.conf.d/cuda.conf")
    assert path in library_paths(tree.scan())


@pytest.mark.parametrize(
    "text",
    [
        "/somewhere/lib\n",
        "# a comment\n\n  /somewhere/lib/  # another\n/gone\n",
        "/gone\r\n/somewhere/lib\r\n",
        "include nested/*.conf\n",
        "include /etc/ld.so.conf\ninclude /etc/ld.so.conf.d/nested/*.conf\n",
    ],
    ids=["plain", "comments", "crlf", "relative-include", "include-cycle"],
)
def test_library_known_only_to_ld_so_conf(tree, text):
    tree.ldconfig()
    path = cudart(tree, "/somewhere/lib")
    tree.file("/etc/ld.so.conf.d/cuda.conf", text)
    tree.file("/etc/ld.so.conf.d/nested/inner.conf", "/somewhere/lib\n")
    assert path in library_paths(tree.scan())


@pytest.mark.parametrize("directory", [LIBDIR, "/usr/lib"])
def test_library_in_a_default_directory_with_no_cache(tree, directory):
    path = cudart(tree, directory)
    tree.ldconfig()
    tree.remove("/etc/ld.so.*")
    assert library_paths(tree.scan()).count(path) == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [("LD_LIBRARY_PATH", "/gone:/somewhere/lib"), ("LD_PRELOAD", "/somewhere/lib/libcudart.so.12")],
)
def test_library_named_by_a_variable(tree, name, value):
    path = cudart(tree, "/somewhere/lib")
    assert path not in library_paths(tree.scan())
    tree.env(**{name: value})
    assert path in library_paths(tree.scan())


@pytest.mark.parametrize(
    "directory",
    [
        "/usr/local/cuda/lib64",
        "/usr/local/cuda-12.4/targets/x86_64-linux/lib",
        "/opt/cuda/targets/x86_64-linux/lib",
        "/usr/lib/cuda/lib64",
        "/opt/nvidia/hpc_sdk/Linux_x86_64/24.5/cuda/12.4/lib64",
        "/opt/nvidia/hpc_sdk/Linux_x86_64/24.5/math_libs/12.4/lib64",
    ],
)
def test_usual_homes_of_the_toolkit(tree, directory):
    path = cudart(tree, directory)
    assert path in library_paths(tree.scan())


@pytest.mark.parametrize(
    "directory",
    [
        "/usr/local/nvidia/lib64",
        "/usr/lib/wsl/lib",
        "/run/opengl-driver/lib",
        f"{LIBDIR}/nvidia/current",
    ],
)
def test_usual_homes_of_the_driver(tree, directory):
    presets.driver_libraries(tree, "550.90.07", directory)
    assert f"{directory}/libcuda.so.550.90.07" in library_paths(tree.scan())


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CUDA_HOME", "/somewhere/cuda"),
        ("CUDA_PATH", "/somewhere/cuda/"),
        ("PATH", "/gone:/somewhere/cuda/bin"),
        ("PATH", "/linked/bin"),
    ],
)
def test_toolkit_named_by_a_variable(tree, name, value):
    presets.toolkit(tree, "12.4", "/somewhere/cuda")
    tree.link("/linked/bin/nvcc", "/somewhere/cuda/bin/nvcc")
    tree.env(**{name: value})
    assert f"/somewhere/cuda/targets/x86_64-linux/lib/{CUDART}" in library_paths(tree.scan())


def test_toolkit_reached_several_ways_is_listed_once(tree):
    presets.toolkit(tree, "12.4")
    tree.link("/usr/local/cuda", "cuda-12.4")
    tree.loader_conf("/usr/local/cuda/lib64")
    tree.env(CUDA_HOME="/usr/local/cuda", LD_LIBRARY_PATH="/usr/local/cuda-12.4/lib64")
    assert len([path for path in library_paths(tree.scan()) if "libcudart" in path]) == 1


@pytest.mark.parametrize(
    "prefix",
    [
        "/opt/conda",
        "/opt/conda/envs/ml",
        "/root/miniconda3/envs/ml",
        "/home/alice/anaconda3",
        "/home/alice/miniforge3/envs/ml",
        "/home/alice/mambaforge/envs/ml",
        "/home/alice/micromamba/envs/ml",
        "/home/alice/.local/share/mamba/envs/ml",
        "/home/bob/.conda/envs/ml",
        "/home/bob/.pixi/envs/ml",
    ],
)
def test_usual_homes_of_conda(tree, prefix):
    presets.conda_env(tree, prefix)
    torch(tree)
    assert torch_environments(tree.scan()) == [prefix]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".conda/environments.txt", "/data/envs/ml\n"),
        (
            ".conda/environments.txt",
            "/data/envs/ml\r\n\r\n# x\r\n/gone\r\n/data/envs/ml/\r\n",
        ),
        (".condarc", "envs_dirs:\n  - /data/envs\n"),
        (
            ".condarc",
            "\ufeff# mine\r\nchannels: [conda-forge]\r\n\r\nenvs_dirs: [/gone, /data/envs]",
        ),
        (".config/conda/condarc", "envs_path:\n- /data/envs\n"),
    ],
    ids=["list", "untidy-list", "condarc", "untidy-condarc", "xdg-condarc"],
)
def test_conda_environment_named_by_a_users_file(tree, name, text):
    presets.conda_env(tree, "/data/envs/ml")
    torch(tree)
    assert torch_environments(tree.scan()) == []
    tree.file(f"/home/alice/{name}", text)
    assert torch_environments(tree.scan()) == ["/data/envs/ml"]


def test_tilde_in_condarc_is_its_owners_home(tree):
    presets.conda_env(tree, "/home/alice/work/envs/ml")
    torch(tree)
    tree.file("/home/alice/.condarc", "envs_dirs:\n  - ~/work/envs\n")
    assert torch_environments(tree.scan()) == ["/home/alice/work/envs/ml"]


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (presets.conda_env, "CONDA_PREFIX", "/data/envs/ml"),
        (presets.conda_env, "CONDA_ENVS_PATH", "/data/envs"),
        (presets.conda_env, "MAMBA_ROOT_PREFIX", "/data"),
        (presets.conda_env, "PATH", "/data/envs/ml/bin"),
        (presets.venv, "VIRTUAL_ENV", "/data/envs/ml"),
        (presets.venv, "PATH", "/usr/bin:/data/envs/ml/bin"),
    ],
)
def test_environment_named_by_a_variable(tree, make, name, value):
    make(tree, "/data/envs/ml")
    torch(tree)
    tree.env(**{name: value})
    assert torch_environments(tree.scan()) == ["/data/envs/ml"]


@pytest.mark.parametrize(
    ("make", "place"),
    [
        (presets.venv, ".venv"),
        (presets.venv, ".virtualenvs/ml"),
        (presets.venv, ".local/share/uv/tools/ml"),
        (presets.venv, ".local/share/pipx/venvs/ml"),
        (presets.venv, ".local/pipx/venvs/ml"),
        (presets.system_python, ".pyenv/versions/3.11.7"),
    ],
)
def test_usual_homes_of_python_environments(tree, make, place):
    make(tree, f"/home/bob/{place}")
    torch(tree)
    assert torch_environments(tree.scan()) == [f"/home/bob/{place}"]


def test_homes_come_from_passwd(tree):
    presets.conda_env(tree, "/nfs/carol/miniconda3")
    torch(tree)
    tree.file("/etc/passwd", "broken line\ncarol:x:1002:1002::/nfs/carol:/bin/sh\n")
    assert torch_environments(tree.scan()) == ["/nfs/carol/miniconda3"]


@pytest.mark.parametrize(
    "site",
    [
        "/usr/lib/python3.11/site-packages",
        "/usr/lib/python3/dist-packages",
        "/usr/local/lib/python3.11/dist-packages",
        "/home/alice/.local/lib/python3.11/site-packages",
    ],
)
def test_site_packages_of_the_system_python(tree, site):
    presets.system_python(tree, site=site)
    torch(tree)
    assert tree.scan().consumer("torch")["version"] == "2.11.0+cpu"


def elsewhere_torch(tree):
    """Installs torch outside a new venv, and returns the venv's own site-packages."""
    python = presets.venv(tree)
    own, python.site = python.site, "/data/packages"
    torch(tree)
    return own


def test_pythonpath(tree):
    elsewhere_torch(tree)
    assert torch_environments(tree.scan("/srv/venv")) == []
    tree.env(PYTHONPATH="/gone:/data/packages")
    assert torch_environments(tree.scan("/srv/venv")) == ["/srv/venv"]


def test_pythonpath_comes_before_site_packages(tree):
    own = elsewhere_torch(tree)
    tree.python.site = own
    presets.torch(tree, "2.5.1", cuda=None)
    tree.env(PYTHONPATH="/data/packages")
    assert tree.scan("/srv/venv").consumer("torch")["version"] == "2.11.0+cpu"


@pytest.mark.parametrize("line", ["/data/packages", "../../../../../data/packages"])
def test_path_line_of_a_pth_file(tree, line):
    site = elsewhere_torch(tree)
    tree.file(f"{site}/extra.pth", f"# a comment\nimport os; os.abort()\n{line}\n")
    assert torch_environments(tree.scan("/srv/venv")) == ["/srv/venv"]


@pytest.mark.parametrize("included", [True, False])
def test_include_system_site_packages(tree, included):
    presets.system_python(tree)
    torch(tree)
    presets.venv(tree, system_site_packages=included)
    assert torch_environments(tree.scan("/srv/venv")) == (["/srv/venv"] if included else [])


def test_target_that_holds_environments(tree):
    prefixes = ["/projects/a/.venv", "/projects/b/.pixi/envs/default", "/projects/c"]
    for make, prefix in zip((presets.venv, presets.conda_env, presets.venv), prefixes, strict=True):
        make(tree, prefix)
        torch(tree)
    assert sorted(torch_environments(tree.scan("/projects"))) == prefixes


def test_target_limits_the_scan_and_keeps_the_driver(tree):
    presets.driver(tree, "550.90.07", gpus=["h200", "gtx1080ti"])
    for prefix in ("/opt/conda", "/opt/conda/envs/ml"):
        presets.conda_env(tree, prefix)
        torch(tree)
    result = tree.scan("/opt/conda/envs/ml")
    assert torch_environments(result) == ["/opt/conda/envs/ml"]
    host = result.json["host"]
    assert host["driver"]["kernel_version"] == host["driver"]["library_version"] == "550.90.07"
    assert [gpu["compute_capability"] for gpu in host["gpus"]] == ["9.0", "6.1"]
    assert "H200" in host["gpus"][0]["name"]


@pytest.mark.parametrize(
    ("target", "severity"), [([], "warning"), (["/usr/local/cuda-12.9"], "error")]
)
def test_unused_toolkit_has_errors_only_as_a_target(tree, target, severity):
    presets.toolkit(tree, "12.9", without=["cublasLt"])
    presets.cuda_libraries(tree, "12.1", "/usr/local/cuda-12.9/lib64", only=["cublasLt"])
    result = tree.scan(*target)
    assert [finding["severity"] for finding in result.findings(id="family-split")] == [severity]


def test_root_is_never_left(tree, tmp_path):
    """Absolute links and .. resolve inside the root, though the host has what they name."""
    outside = tmp_path / "outside"
    cudart(tree, "/moved")
    tree.path("/moved").rename(outside)
    tree.link("/absolute", outside)
    tree.link("/relative", "../outside")
    tree.env(LD_LIBRARY_PATH=f"/absolute:/relative:/../outside:{outside}")
    assert library_paths(tree.scan()) == []
