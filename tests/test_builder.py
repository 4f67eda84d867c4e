"""The imitations behave under the real loader as the real libraries do."""

import signal

import pytest

from support import presets

CALL = r"""
int main(int count, char **arguments) {
    void *library = dlopen(arguments[1], RTLD_NOW);
    if (!library)
        return puts(dlerror()), 1;
    for (int i = 2; i < count; i++)
        dprintf(1, "%d\n", ((int (*)(void))dlsym(library, arguments[i]))());
    return 0;
}
"""


@pytest.fixture
def call(tree):
    """Opens a library inside the tree and prints what some of its functions return."""
    tree.elf("/usr/bin/call", program=True, code=CALL)
    return lambda *arguments: tree.run("/usr/bin/call", *arguments)


@pytest.mark.parametrize(
    ("version", "number", "checks"),
    [
        ("7.6.5", "7605", []),
        ("8.9.7", "8907", ["OpsInfer", "OpsTrain", "CnnInfer", "CnnTrain", "AdvInfer", "AdvTrain"]),
        ("9.10.2", "91002", ["Graph", "Ops", "Cnn", "Adv"]),
    ],
)
def test_intact_cudnn_passes_its_own_checks(tree, call, version, number, checks):
    presets.cudnn(tree, version, "11.8", "/opt/cudnn")
    functions = [f"cudnn{part}VersionCheck" for part in checks]
    result = call("/opt/cudnn/libcudnn.so", "cudnnGetVersion", *functions)
    assert result.stdout.split() == [number] + ["0"] * len(checks)


@pytest.mark.parametrize(("links", "number"), [(False, "91400"), (True, "91900")])
def test_cudnn9_asks_for_the_full_version_first(tree, call, links, number):
    presets.cudnn(tree, "9.19.0", "13.0", "/opt/own", links=links)
    presets.cudnn(tree, "9.14.0", "13.0", "/opt/rival")
    tree.env(LD_LIBRARY_PATH="/opt/rival")
    assert call("/opt/own/libcudnn.so.9", "cudnnGetVersion").stdout.split() == [number]


@pytest.mark.parametrize(
    ("version", "message"), [("8.9.7", "Could not load library"), ("9.10.2", "Unable to load any")]
)
def test_cudnn_front_aborts_without_its_parts(tree, call, version, message):
    presets.cudnn(tree, version, "12.1", "/opt/cudnn", only=["front"])
    result = call("/opt/cudnn/libcudnn.so", "cudnnGetVersion")
    assert result.status == -signal.SIGABRT
    assert message in result.stderr


def test_foreign_adv_part_loads_and_fails_its_check(tree, call):
    presets.cudnn(tree, "9.10.2", "12.9", "/opt/cudnn", links=False)
    presets.cudnn(tree, "9.2.1", "12.9", "/opt/cudnn", only=["adv"], links=False)
    assert call("/opt/cudnn/libcudnn.so.9", "cudnnAdvVersionCheck").stdout.split() == ["1002"]


@pytest.mark.parametrize(
    ("library", "older", "symbol"),
    [
        ("cublas", "cublasLt", "cublasLtGetEnvironmentMode"),
        ("cusparse", "nvJitLink", "__nvJitLink"),
    ],
)
def test_older_dependency_lacks_a_symbol(tree, call, library, older, symbol):
    presets.cuda_libraries(tree, "12.9", "/opt/cuda", without=[older])
    presets.cuda_libraries(tree, "12.1", "/opt/cuda", only=[older])
    assert f"undefined symbol: {symbol}" in call(f"/opt/cuda/lib{library}.so").stdout


def test_stub_and_driver_answer_differently(tree, call):
    presets.driver(tree)
    presets.toolkit(tree, "12.4")
    assert call("/usr/local/cuda-12.4/lib64/stubs/libcuda.so", "cuInit").stdout == "34\n"
    assert call("libcuda.so.1", "cuInit").stdout == "100\n"


@pytest.mark.parametrize("libraries", ["wheels", "bundled", "conda"])
def test_torch_loads(tree, call, libraries):
    python = presets.conda_env(tree)
    presets.torch(tree, libraries=libraries)
    result = call(f"{python.site}/torch/{python.extension('_C')}", "cudnnGetVersion")
    assert result.stdout == "91900\n"


@pytest.mark.parametrize(("omitted", "failures"), [([], "0"), (["cusolver"], "1")])
def test_tensorflow_opens_its_libraries_through_its_run_path(tree, call, omitted, failures):
    python = presets.venv(tree)
    presets.tensorflow(tree, run_path_omits=omitted)
    library = f"{python.site}/tensorflow/libtensorflow_framework.so.2"
    result = call(library, "_ZN3tsl8internal9DsoLoader22TryDlopenCUDALibrariesEv")
    assert result.stdout.split() == [failures]
