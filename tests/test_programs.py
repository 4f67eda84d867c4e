"""Programs that no knowledge describes: a runtime linked in, plugins, a loader of their own."""

import pytest

from support import presets
from support.elf import fatbin

APP = "/opt/app/bin/app"
BANNER = b"Cuda compilation tools, release 13.0, V13.0.88\0"


def static_program(tree, device_code):
    strings = ["cudaErrorInsufficientDriver"]
    tree.elf(APP, program=True, strings=strings, sections={".nv_fatbin": device_code})


@pytest.mark.parametrize(
    ("device_code", "driver", "verdict"),
    [
        (fatbin(["sm_90"]) + BANNER, "535.104", "broken"),
        (fatbin(["sm_90"]) + BANNER, "580.65.06", "ok"),
        (fatbin(["sm_90", "compute_90"], "9.0"), "535.104", "broken"),
        (fatbin(["sm_90", "compute_90"], "8.2"), "535.104", "ok"),
        (fatbin(["sm_90"]), "535.104", "unknown"),
        (fatbin(["sm_90"]), "580.65.06", "ok"),
    ],
    ids=["banner-old", "banner-new", "ptx-old", "ptx-fits", "silent-old", "silent-new"],
)
def test_runtime_linked_in_against_the_driver(tree, device_code, driver, verdict):
    static_program(tree, device_code)
    result = tree.scan(APP, "--gpu", "9.0", "--driver", driver)
    assert result.consumer("app")["verdict"] == verdict, result
    assert [f["id"] for f in result.faults] == ["driver-too-old"] * (verdict == "broken")


def test_program_with_only_device_code_is_found_in_a_directory(tree):
    static_program(tree, fatbin(["sm_90"]))
    result = tree.scan("/opt/app", "--gpu", "8.6", "--driver", "580.65.06")
    assert [f["id"] for f in result.faults] == ["gpu-unsupported"]


@pytest.mark.parametrize(("needs", "verdict"), [("cudart.so.12", "ok"), ("cufft.so.11", "warning")])
def test_plugin_gets_only_what_its_application_loads(tree, needs, verdict):
    presets.driver(tree)
    presets.cuda_libraries(tree, "12.4", "/opt/app/lib")
    presets.application(tree, uses=["cudart"], runpath="$ORIGIN/../lib")
    tree.elf("/opt/app/plugins/effect.so", needed=[f"lib{needs}"])
    for live in (False, True):
        assert tree.scan("/opt/app", live=live).consumer("effect.so")["verdict"] == verdict


def test_program_whose_loader_is_gone(tree):
    presets.driver(tree)
    presets.cuda_libraries(tree, "12.4", "/opt/app/lib")
    presets.application(tree, uses=["cudart"], runpath="$ORIGIN/../lib")
    assert not tree.scan(APP).faults
    tree.path(APP).write_bytes(tree.path(APP).read_bytes().replace(b"/lib64/ld-", b"/gone0/ld-"))
    (fault,) = tree.scan(APP).faults
    assert (fault["id"], fault["severity"]) == ("library-missing", "error")
    assert "/gone0/ld-" in fault["message"]
