"""What `run` makes of a command's loads, under the real loader in a chroot."""

import json
from pathlib import Path

import pytest

from support import presets
from support.program import Result, sanitizer_options
from support.tree import INSTALLED_PROGRAM

# Each argument is a step: NAME opens a library or fails, ?NAME tries one, ~NAME opens it lazily,
# @FUNCTION calls into the latest, - closes it, + goes on in a forked child, and a digit exits.
STEPS = r"""int fork(void), wait(int *), dlclose(void *), chdir(const char *);
int main(int count, char **steps) {
    void *latest = 0;
    for (int i = 1, status; i < count; i++) {
        char *step = steps[i];
        if (*step == '?') dlopen(step + 1, RTLD_NOW);
        else if (*step == '~') latest = dlopen(step + 1, 1);
        else if (*step == '@') ((long (*)(void))dlsym(latest, step + 1))();
        else if (*step == '-') dlclose(latest);
        else if (*step == '>') chdir(step + 1);
        else if (*step == '+') { if (fork()) return wait(&status), status != 0; }
        else if (*step >= '0' && *step <= '9') return *step - '0';
        else if (!(latest = dlopen(step, RTLD_NOW))) return 1;
    }
    return 0;
}"""
APP, PYTHON = "/opt/app/bin/app", "/srv/venv/bin/python"


def run(tree, *arguments, **options):
    tree.cudaudit("--version", inside=True)
    return tree.run(INSTALLED_PROGRAM, "run", *arguments, env=sanitizer_options(), **options)


def watch(tree, *command):
    """The report, which must be on stderr just if it has a fault, with the command's status."""
    plain = run(tree, "--", *command)
    done = run(tree, "--json", "--output", "/tmp/report", "--", *command)
    result = Result(done.status, tree.path("/tmp/report").read_text(), done.stderr)
    assert plain.status == done.status == tree.run(*command).status
    assert "cudaudit" not in done.stderr
    assert ("cudaudit" in plain.stderr) == bool(result.faults), result
    return result


def summary(result):
    return [(fault["id"], fault["severity"], fault["evidence"]) for fault in result.faults]


@pytest.fixture
def app(tree):
    tree.file("/bin/sh", Path("/bin/dash").read_bytes(), "755")
    presets.cuda_libraries(tree, "12.4", "/opt/app/lib")
    presets.application(tree, runpath="$ORIGIN/../lib", code=STEPS)
    return tree


@pytest.fixture
def torch(app):
    site = presets.venv(app).site
    presets.torch(app)
    presets.jax(app, libraries="system")
    presets.cudnn(app, "9.14.0", "13.0", "/opt/cudnn/lib")
    app.elf("/usr/bin/python3.11", program=True, exports=["Py_Initialize"], code=STEPS)
    imports = [f"{site}/torch/lib/libtorch_{name}.so" for name in ("global_deps", "python")]
    return [PYTHON, *imports]


@pytest.mark.parametrize(("status", "severity"), [("1", "error"), ("0", "warning")])
def test_rival_cudnn_from_a_wrapper_script(app, torch, status, severity):
    script = (
        '#!/bin/sh\n# LD_LIBRARY_PATH=/opt/cudnn/lib\nexport LD_LIBRARY_PATH=/opt/cudnn/lib\n"$@"\n'
    )
    app.file("/opt/job.sh", script, "755")
    job = [*torch, "@cudnnGetVersion", status]
    result = watch(app, "/opt/job.sh", *job)
    assert summary(result) == [("family-split", severity, "observed")]
    assert "LD_LIBRARY_PATH entry /opt/cudnn/lib, set at /opt/job.sh:3" in str(result.faults)
    assert [consumer["name"] for consumer in result.json["consumers"]] == ["torch"]
    assert watch(app, *job).faults == []


def test_healthy_job_that_fails_for_its_own_reasons(app, torch):
    presets.cupy(app, "14.2.0", "13.0")
    (builtins,) = app.path(app.python.site).glob("nvidia/cu13/lib/libnvrtc-builtins.so.13.*")
    use = [torch[-1], "@cudnnGetVersion", "@cudnnCreate"]
    result = watch(app, *torch, f"/{builtins.relative_to(app.root)}", *use, "1")
    assert result.faults == []
    assert [consumer["name"] for consumer in result.json["consumers"]] == ["torch"]


def test_loads_that_were_never_made_are_not_judged(app, torch):
    app.env(LD_LIBRARY_PATH="/opt/cudnn/lib")
    assert app.scan("/srv/venv").findings("error", id="family-split")
    assert watch(app, *torch, "1").faults == []


def test_order_of_loading_decides(app, torch):
    rival, use = "/opt/cudnn/lib/libcudnn.so.9", ["@cudnnGetVersion", "1"]
    assert watch(app, *torch, *use).faults == []
    result = watch(app, PYTHON, rival, *torch[1:], *use)
    assert summary(result) == [("version-incompatible", "error", "observed")]


def test_workers_with_one_fault_give_one_finding(app, torch):
    app.env(LD_LIBRARY_PATH="/opt/cudnn/lib")
    job = " ".join([*torch, "+", "@cudnnGetVersion", "1"])
    result = watch(app, "/bin/sh", "-c", f"{job}; {job}")
    assert summary(result) == [("family-split", "error", "observed")]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("libcudart.so.12 ?libcudnn.so.9", None),
        ("?libcudnn.so.9 libcudart.so.12 3", None),
        ("libcudart.so.12 - 3", None),
        ("libcudart.so.12 ?libcudart.so.12.9 ?libcudart.so libcudart.so.12 3", None),
        ("libcudart.so.12 libcudart.so.13", ("library-missing", "error")),
        ("libcudart.so.12 ?/opt/app/lib/../lib/libcudart.so.12 3", None),
        ("libcudart.so.12 libcudnn.so.9", ("library-missing", "error")),
        ("libcudart.so.12 + libcudnn.so.9", ("library-missing", "error")),
        ("libother.so", ("library-missing", "warning")),
        ("libcudart.so.12 libcuda.so.1", ("driver-missing", "warning")),
        ("?libplugin.so", None),
        ("libplugin.so", ("library-missing", "error")),
        (">/opt/app ./lib/libplugin.so", ("library-missing", "error")),
        ("libempty.so", ("library-damaged", "error")),
        ("?libunbound.so", None),
        ("libunbound.so", ("symbol-missing", "error")),
        ("libcudart.so.12 ~libunbound.so 3", None),
        ("~libunbound.so @call", ("symbol-missing", "error")),
    ],
)
def test_failure_is_named_only_if_it_ended_the_command(app, steps, expected):
    app.elf("/opt/app/lib/libplugin.so", needed=["libcudnn.so.9"])
    app.file("/opt/app/lib/libempty.so")
    code = "int nowhere(void); int call(void) { return nowhere(); }"
    app.elf("/opt/app/lib/libunbound.so", code=code)
    result = watch(app, APP, *steps.split())
    assert summary(result) == ([(*expected, "observed")] if expected else [])


@pytest.mark.parametrize(("steps", "expected"), [([], []), (["call"], ["error"])])
def test_function_that_the_program_binds_lazily(app, steps, expected):
    code = "int nowhere(void); int call(void) { return nowhere(); }"
    app.elf("/usr/lib/libunbound.so", soname="libunbound.so", code=code)
    code = "int call(void); int main(int count, char **words) { return count > 1 ? call() : 1; }"
    app.elf("/bin/caller", program=True, imports={"libunbound.so": ["call"]}, code=code)
    assert [fault["severity"] for fault in watch(app, "/bin/caller", *steps).faults] == expected


def test_missing_part_is_named_by_its_soname(app):
    presets.cudnn(app, "9.14.0", "12.4", "/opt/app/lib", only=["front"])
    (fault,) = watch(app, APP, "libcudnn.so.9", "@cudnnGetVersion").faults
    assert (fault["severity"], fault["details"][0]["name"]) == ("error", "libcudnn_graph.so.9")


def test_search_of_a_cuda_library_for_plugins_is_no_cause(app):
    code = 'long start(void) { return !dlopen("libnccl-net.so", RTLD_NOW); }'
    app.elf("/opt/app/lib/libnccl.so.2", soname="libnccl.so.2", code=code)
    assert watch(app, APP, "libnccl.so.2", "@start", "1").faults == []


def test_search_of_a_framework_for_plugins_is_no_cause(app, torch):
    module = f"{app.python.site}/jaxlib/finder.so"
    app.elf(module, code='long start(void) { return !dlopen("libtpu.so", RTLD_NOW); }')
    assert watch(app, *torch, module, "@start", "1").faults == []


def test_add_on_of_another_build_answers_for_its_failure(app, torch):
    presets.torchvision(app, "0.23.0", "12.8")
    (module,) = app.path(app.python.site).glob("torchvision/_C*so")
    module = f"/{module.relative_to(app.root)}"
    (fault,) = watch(app, *torch, module).faults
    assert (fault["consumer"], fault["severity"]) == ("torchvision", "error")
    assert watch(app, *torch, f"?{module}").faults == []


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (f"{APP} ?libcudnn.so.9; {APP} libcudart.so.12 1", []),
        (f"{APP} ?libcudnn.so.9; kill -TERM $$", []),
        (f"{APP} libcudnn.so.9 || exit 5", ["error"]),
        ("/opt/app/bin/broken", ["error"]),
        ("/opt/app/bin/broken; true", ["warning"]),
    ],
)
def test_children_of_a_shell(app, script, expected):
    presets.application(app, "/opt/app/bin/broken", cudnn="9.14.0")
    assert [fault["severity"] for fault in watch(app, "/bin/sh", "-c", script).faults] == expected


def test_stub_driver_is_an_error_though_it_is_closed_and_the_command_succeeds(app):
    presets.toolkit(app, "12.4", "/opt/cuda")
    (stub,) = app.path("/opt/cuda").rglob("stubs/libcuda.so")
    result = watch(app, APP, f"/{stub.relative_to(app.root)}", "-")
    assert summary(result) == [("stub-loaded", "error", "observed")]


def test_file_that_is_gone_or_outdone_by_the_end_is_no_fault(app):
    presets.cuda_libraries(app, "12.8", "/opt/later", only=["cublasLt"])
    app.elf("/opt/app/lib/libtemporary.so", soname="libtemporary.so")
    app.elf("/opt/app/lib/libuser.so", needed=["libtemporary.so"], runpath="$ORIGIN")
    code = """int rename(const char *, const char *);
    int move(void) { return rename("/opt/later", "/opt/first") + rename("/opt/app/lib/libtemporary.so", "/opt/x"); }"""  # noqa: E501
    app.elf("/opt/app/lib/libmove.so", code=code)
    app.env(LD_LIBRARY_PATH="/opt/first")
    steps = ["libcublas.so.12", "libuser.so", "libmove.so", "@move", "1"]
    assert run(app, APP, *steps) == Result(1, "", "")
    assert app.path("/opt/x").exists()


def test_child_of_another_user_is_watched(app):
    code = """int setuid(int), execv(const char *, char **);
    int main(int count, char **words) { return setuid(1000) || execv(words[1], words + 1); }"""
    app.elf("/bin/drop", program=True, code=code)
    app.chown("/home/alice", "alice")
    result = watch(app, "/bin/drop", APP, "libcudnn.so.9")
    assert summary(result) == [("library-missing", "error", "observed")]


def test_other_formats(app):
    assert json.loads(run(app, "--json", APP, "libcudnn.so.9").stderr)["findings"]
    run(app, "--format", "sarif", "--output", "/tmp/report", APP, "libcudart.so.12")
    assert json.loads(app.path("/tmp/report").read_text())["runs"]
