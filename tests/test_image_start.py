"""An image as it will start: its entry point, NVIDIA's runtime, and the steps that are to blame."""

import json
import re
import shlex

import pytest

from support import LIBDIR, Elf, cudaudit, presets
from support.elf import REPOSITORY
from support.images import Image, archive_of, docker_files, member, members_of, squash, whiteout
from support.presets.driver import driver_libraries

FITS = ("--driver", "580.65.06", "--gpu", "9.0")
COMPAT, CUDA = "/usr/local/cuda/compat", "/usr/local/cuda/lib64"
REQUIRE = "cuda>=13.0 brand=tesla,driver>=535,driver<536"


def program(tree, path="/app/serve", needed=("libcudart.so.13",)):
    tree.elf(path, Elf(needed=list(needed), program=True))


@pytest.fixture
def base(tree):
    """A toolkit on the loader's path, a shell, and a program that uses CUDA."""
    presets.toolkit(tree, "13.0")
    tree.link("/usr/local/cuda", "cuda-13.0")
    tree.loader_conf(CUDA)
    for name in ("sh", "bash", "env"):
        program(tree, f"/usr/bin/{name}", ())
    program(tree)
    return tree


def only_fault(result, id, severity="error"):
    assert [(f["id"], f["severity"]) for f in result.faults] == [(id, severity)], result
    return result.faults[0]


def reasons(finding):
    return "\n".join(detail["why"] or "" for detail in finding["details"])


def lines(finding):
    return finding["remedies"][0]["dockerfile"]


def libcuda_of(result):
    (load,) = [x for x in result.consumer("serve")["loads"] if x["name"] == "libcuda.so.1"]
    return load["path"]


def test_healthy_image_is_quiet_and_says_what_it_needs(tree, tmp_path):
    presets.venv(tree, "/somewhere/deep/below/the/root/.env")
    presets.torch(tree)
    image = Image.of(tree)
    assert image.scan(tmp_path, *FITS).consumer("torch")["verdict"] == "ok"
    result = image.scan(tmp_path)
    needs = result.json["image"]["needs"]
    assert not result.faults
    assert needs["driver"].startswith("580")
    assert "9.0" in needs["gpus"]
    assert "7.0" not in needs["gpus"]
    text = cudaudit("scan", tmp_path / "image.tar").stdout
    assert f"Needs driver {needs['driver']} or later" in text
    assert "Covers GPUs of compute capability 7.5" in text


@pytest.mark.parametrize(
    ("host", "id"),
    [
        (("--driver", "550.90.07"), "driver-too-old"),
        (("--driver", "580", "--gpu", "6.1"), "gpu-unsupported"),
    ],
)
def test_unfit_host_names_the_step(tree, tmp_path, host, id):
    image = Image.of(tree)
    with tree.recording() as written:
        presets.venv(tree)
        presets.torch(tree)
    image.layer("RUN /bin/sh -c pip install torch # buildkit", members_of(tree, written))
    finding = only_fault(image.scan(tmp_path, *host), id)
    assert "added by step 2 (layer 2): RUN pip install torch" in reasons(finding)


def test_removed_library_names_the_step_and_the_bytes(tree, tmp_path):
    site = presets.venv(tree).site
    presets.torch(tree)
    path = f"{site}/nvidia/cudnn/lib/libcudnn.so.9"
    image = Image.of(tree).layer(f"/bin/sh -c rm {path}", [whiteout(path)])
    result = image.set("USER alice", User="alice").scan(tmp_path, *FITS)
    (finding,) = result.findings("error", id="library-missing")
    assert f"removed by step 2 (layer 2): RUN rm {path}" in reasons(finding)
    assert (lines(finding)[0], lines(finding)[2]) == ("USER root", "USER alice")
    assert lines(finding)[1].startswith("RUN ")
    assert "nvidia-cudnn" in lines(finding)[1]
    assert result.json["image"]["hidden_bytes"] == tree.path(path).stat().st_size


def test_copies_count_and_hard_links_do_not(base, tmp_path):
    real = base.realpath(f"{CUDA}/libcudart.so.13")
    data = base.path(real).read_bytes()
    link = member("opt/b/libcudart.so.13", kind=b"1", target=real)
    image = Image.of(base).layer("COPY", [member("opt/a/libcudart.so.13", data), link])
    report = image.scan(tmp_path).json["image"]
    assert (report["duplicated_bytes"], report["hidden_bytes"]) == (len(data), 0)


def test_stubs_in_env_name_the_step(base, tmp_path):
    base.link(f"{CUDA}/stubs/libcuda.so.1", "libcuda.so")
    image = Image.of(base).env(LD_LIBRARY_PATH=f"{CUDA}/stubs:/opt/lib").entry("/app/serve")
    (finding,) = image.scan(tmp_path, *FITS).findings("error", id="stub-loaded")
    assert "step 2: ENV LD_LIBRARY_PATH=" in reasons(finding)
    assert lines(finding) == ["ENV LD_LIBRARY_PATH=/opt/lib"]
    assert finding["remedies"][0]["checked"]
    assert not image.env(LD_LIBRARY_PATH="/opt/lib").scan(tmp_path, *FITS).faults


@pytest.mark.parametrize(
    ("branches", "driver", "is_enabled"),
    [
        ([535, 570], "535.54.03", True),
        ([535], "550.90.07", False),
        ([535, 580], "590.48.01", False),
    ],
)
def test_runtime_enables_compat_where_it_fits(base, tmp_path, branches, driver, is_enabled):
    driver_libraries(base, "580.65.06", COMPAT, branches)
    result = Image.of(base).entry("/app/serve").scan(tmp_path, "--driver", driver, "--gpu", "9.0")
    assert ("/compat/" in libcuda_of(result)) == is_enabled
    assert bool(result.findings("error", id="driver-too-old")) == driver.startswith("550")
    assert driver.startswith("550") or not result.faults


def test_stale_compat_wins_through_the_new_cache(base, tmp_path):
    driver_libraries(base, "580.65.06", COMPAT, [535])
    conf = "/etc/ld.so.conf.d/00-compat.conf"
    image = Image.of(base).layer("RUN echo compat", [member(conf, COMPAT + "\n")])
    finding = only_fault(image.scan(tmp_path, "--driver", "590.48.01"), "compat-unusable")
    assert "step 2 (layer 2): RUN echo compat" in reasons(finding)
    assert lines(finding) == [f"RUN rm {conf} && ldconfig"]
    assert finding["remedies"][0]["checked"]


@pytest.mark.parametrize(("version", "wins"), [("535.54.03", False), ("590.48.01", True)])
def test_driver_left_in_the_image_wins_if_it_is_newer(base, tmp_path, version, wins):
    driver_libraries(base, version)
    result = Image.of(base).scan(tmp_path, *FITS)
    assert libcuda_of(result) == f"{LIBDIR}/libcuda.so.{version if wins else FITS[1]}"
    assert bool(result.findings("error", id="driver-mismatch")) == wins


@pytest.mark.parametrize(
    ("variables", "needed", "wanted"),
    [
        ({}, "libnvidia-ml.so.1", None),
        ({}, "libnvcuvid.so.1", "compute,utility,video"),
        ({"CUDA_VERSION": "9.0"}, "libnvcuvid.so.1", None),
        ({"NVIDIA_DRIVER_CAPABILITIES": "utility"}, "libcuda.so.1", "compute,utility"),
        ({"NVIDIA_DRIVER_CAPABILITIES": "all"}, "libnvcuvid.so.1", None),
    ],
)
def test_capabilities_choose_the_driver_s_libraries(base, tmp_path, variables, needed, wanted):
    program(base, needed=["libcudart.so.13", needed])
    result = Image.of(base).env(**variables).scan(tmp_path)
    if wanted:
        finding = only_fault(result, "driver-incomplete")
        assert lines(finding) == [f"ENV NVIDIA_DRIVER_CAPABILITIES={wanted}"]
    else:
        assert not result.faults


@pytest.mark.parametrize(
    ("variables", "driver", "severities"),
    [
        ({"NVIDIA_REQUIRE_CUDA": REQUIRE}, "580.65.06", []),
        ({"NVIDIA_REQUIRE_CUDA": REQUIRE}, "580", []),
        ({"NVIDIA_REQUIRE_CUDA": REQUIRE}, "550.90.07", ["warning"]),
        ({"NVIDIA_REQUIRE_CUDA": REQUIRE}, "535.54.03", ["info"]),
        ({"NVIDIA_REQUIRE_CUDA": REQUIRE, "NVIDIA_DISABLE_REQUIRE": "true"}, "550.90.07", []),
        ({"CUDA_VERSION": "12.8.1"}, "550.90.07", ["warning"]),
        ({"NVIDIA_REQUIRE_ARCH": "arch>=10.0"}, "580.65.06", ["warning"]),
        ({"NVIDIA_REQUIRE_JETPACK": "csv-mounts=all"}, "550.90.07", []),
    ],
)
def test_requirements(tmp_path, variables, driver, severities):
    result = Image().env(**variables).scan(tmp_path, "--driver", driver, "--gpu", "9.0")
    assert [finding["severity"] for finding in result.findings()] == severities
    assert all("set by step 1: ENV" in reasons(finding) for finding in result.findings())


def script(text, mode=0o755):
    return [member("entry.sh", text, mode=mode)]


@pytest.mark.parametrize(
    ("members", "words", "cause"),
    [
        ([], ["/app/absent"], "does not exist"),
        ([], ["python"], "is not on PATH"),
        ([], ["/bin/sh", "-c", "python app.py"], "is not on PATH"),
        (script("#!/bin/sh\n", 0o644), ["/entry.sh"], "not executable"),
        (script("#!/bin/sh\r\nexec /app/serve\r\n"), ["/entry.sh"], "Windows line ends"),
        (script("exec /app/serve\n"), ["/entry.sh"], "does not begin with #!"),
        (script("#!/usr/bin/env python3\n"), ["/entry.sh"], "python3 is not on PATH"),
        (script('#!/bin/sh\nexec "$@"\n'), ["/entry.sh", "/app/absent"], "does not exist"),
        ([whiteout("/usr/lib64")], ["/app/serve"], "needs the loader"),
    ],
)
def test_entry_point_that_cannot_start(base, tmp_path, members, words, cause):
    result = Image.of(base).layer("COPY", members).entry(*words).scan(tmp_path, *FITS)
    (finding,) = result.findings("error", id="entry-point-broken")
    assert cause in finding["message"]
    assert "started by step 3: ENTRYPOINT" in reasons(finding)


@pytest.mark.parametrize(
    ("text", "severities"),
    [
        ("exec ./serve", ["error"]),
        ('export LD_LIBRARY_PATH="$(dirname "$0")/opt/own"\nexec ./serve "$@"', []),
        ("LD_LIBRARY_PATH=/opt/own /app/serve", []),
        ('if [ -n "$OWN" ]; then\n export LD_LIBRARY_PATH=/opt/own\nfi\n./serve', ["error"]),
    ],
)
def test_entry_script_is_read(base, tmp_path, text, severities):
    base.elf("/opt/own/libown.so", Elf("libown.so"))
    program(base, needed=["libcudart.so.13", "libown.so"])
    image = Image.of(base).layer("COPY", script(f"#!/bin/bash\nset -e\n{text}\n"))
    result = image.set("WORKDIR /app", WorkingDir="/app").entry("/entry.sh").scan(tmp_path, *FITS)
    assert [finding["severity"] for finding in result.faults] == severities, result
    assert result.json["image"]["program"] == "/app/serve"


def test_programs_are_found_anywhere(base, tmp_path):
    for path in ("/top", "/workspace/src/a/b/c/d/e/f/deep", "/usr/libexec/x/helper"):
        program(base, path)
    names = [c["name"] for c in Image.of(base).scan(tmp_path).json["consumers"]]
    assert sorted(set(names) - {"toolkit"}) == ["deep", "helper", "serve", "top"]
    assert len(names) == len(set(names))


def test_user_must_exist_and_reach_the_files(base, tmp_path):
    image = Image.of(base).entry("/app/serve").set("USER alice", User="alice")
    assert not image.scan(tmp_path, *FITS).faults
    image.layer("RUN chmod", [member(base.realpath("/usr/local/cuda"), mode=0o700)])
    assert "chmod a+rX" in lines(only_fault(image.scan(tmp_path, *FITS), "file-inaccessible"))[1]
    assert not image.scan(tmp_path, *FITS, "--user", "root").faults
    only_fault(image.set("USER carol", User="carol").scan(tmp_path, *FITS), "entry-point-broken")


def test_enroot_needs_its_variables(base, tmp_path):
    def scan(variables):
        base.file("/etc/environment", variables)
        return cudaudit(
            "scan",
            "--json",
            *FITS,
            squash(base.root, tmp_path / "app.sqsh", "-comp", "lzo", "-noD"),
        )

    base.file("/etc/rc", 'cd "/app" && unset OLDPWD || exit 1\nexec ./serve\n')
    fix = lines(only_fault(scan(""), "driver-incomplete"))
    result = scan("\n".join(line.removeprefix("ENV ") for line in fix))
    assert not result.faults
    assert result.json["image"]["program"] == "/app/serve"


def test_this_machine_s_driver_applies(base, tmp_path):
    base.file("/image.tar", archive_of(docker_files(Image.of(base))))
    presets.driver(base, "550.90.07", gpus=["h200"])
    result = base.cudaudit("scan", "--json", "--image", "/image.tar", inside=True)
    assert result.findings("error", id="driver-too-old")
    assert result.json["host"]["gpus"][0]["compute_capability"] == "9.0"


def test_why_explain_and_diff_take_an_image(base, tmp_path):
    image, path = Image.of(base).entry("/app/serve"), tmp_path / "image.tar"
    (tmp_path / "before.json").write_text(image.scan(tmp_path, *FITS).stdout)
    why = cudaudit("why", "libcuda.so.1", "--for", "/app/serve", "--image", path, *FITS)
    assert (why.status, "libcuda.so.580.65.06" in why.stdout) == (0, True)
    real = base.realpath(f"{CUDA}/libcudart.so.13")
    image.layer("RUN slim", [whiteout(real)]).scan(tmp_path)
    log = "serve: error while loading shared libraries: libcudart.so.13: "
    log += "cannot open shared object file: No such file or directory"
    assert "RUN slim" in cudaudit("explain", "--image", path, *FITS, input=log).stdout
    assert cudaudit("diff", tmp_path / "before.json", "--image", path, *FITS).status == 1
    assert cudaudit("fix", "--image", path).status == 2


def test_text_of_an_image_stays_text(base, tmp_path):
    base.link(f"{CUDA}/stubs/libcuda.so.1", "libcuda.so")
    odd = '/a "b" $(c)'
    image = Image.of(base, tag="\x1b[2J").env(LD_LIBRARY_PATH=f"{CUDA}/stubs:{odd}")
    image.history[0]["created_by"] = "RUN \x1b[2J"
    finding = image.scan(tmp_path, *FITS).faults[0]
    assert shlex.split(lines(finding)[0].replace("\\$", "$")) == ["ENV", f"LD_LIBRARY_PATH={odd}"]
    assert "\\$(c)" in lines(finding)[0]
    assert "\x1b" not in cudaudit("scan", "-v", tmp_path / "image.tar", *FITS).stdout
    assert json.dumps(finding).isascii()


def test_unpacked_image_gets_the_runtime_too(base):
    driver_libraries(base, "580.65.06", COMPAT, [535])
    assert base.scan("--driver", "535.54.03").findings("error", id="driver-too-old")
    base.env(NVIDIA_VISIBLE_DEVICES="all")
    assert not base.scan("--driver", "535.54.03").faults
    base.loader_conf(COMPAT)
    assert base.scan("--driver", "590.48.01").findings("error", id="compat-unusable")


@pytest.mark.parametrize("needed", [None, "libcudart.so.12", "libown.so"])
def test_dockerfile_gate_of_the_docs(base, needed):
    page = (REPOSITORY / "docs/images.md").read_text()
    arguments = re.search(r"target=/cudaudit /cudaudit ([^`\n]*)", page)[1].split()
    base.elf("/opt/own/libown.so", Elf("libown.so"))
    program(base, needed=["libcuda.so.1", needed or "libcudart.so.13"])
    assert base.cudaudit(*arguments, inside=True).status == (1 if needed else 0)


def test_entry_script_with_parts_leaves_the_verdict_known(base, tmp_path):
    text = """#!/bin/bash
shopt -s nullglob extglob
here="$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")"
declare -a parts=( "${here}/parts.d"/*@(.txt|.sh) )
rule() { local i; for ((i=1; i<=$1; i++)); do echo -n =; done; }
for part in "${parts[@]}"; do
  case "${part}" in *.txt) cat "${part}";; *.sh) source "${part}";; esac
done
if [[ $# -eq 0 ]]; then exec "/bin/bash"; else exec "$@"; fi
"""
    image = Image.of(base).layer("COPY", script(text)).entry("/entry.sh")
    result = image.set("CMD", Cmd=["/app/serve"]).scan(tmp_path, *FITS)
    assert (result.consumer("serve")["verdict"], result.faults) == ("ok", [])
    assert result.json["image"]["program"] == "/app/serve"
    image.layer("RUN rm", [whiteout(base.realpath(f"{CUDA}/libcudart.so.13"))])
    assert image.scan(tmp_path, *FITS).consumer("serve")["verdict"] == "broken"
