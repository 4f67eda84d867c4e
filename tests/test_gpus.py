"""Which GPUs count, and whether the kernel module serves them."""

import pytest

from support import LIBDIR, presets
from support.elf import fatbin

APP = "/opt/app/bin/app"
INFORMATION = "/proc/driver/nvidia/gpus/0000:01:00.0/information"


def machine(tree, driver, gpus, cuda="12.4"):
    presets.driver(tree, driver, gpus)
    presets.cuda_libraries(tree, cuda, "/opt/app/lib", only=["cudart"])
    presets.application(tree, cuda=cuda, uses=["cudart"], runpath="$ORIGIN/../lib")


def faults(tree, *args):
    return [(fault["id"], fault["severity"]) for fault in tree.scan(APP, *args).faults]


def edit(tree, path, old, new):
    assert old in tree.path(path).read_text()
    tree.path(path).write_text(tree.path(path).read_text().replace(old, new))


def test_driver_older_than_the_gpu(tree):
    machine(tree, "550.90.07", [])
    presets.gpu(tree, "rtx5090")
    tree.file("/dev/nvidia0", mode="666")
    assert faults(tree) == [("driver-too-old", "error")]
    assert faults(tree, "--driver", "570.86.16", "--gpu", "12.0") == []


@pytest.mark.parametrize(
    ("model", "old", "new"),
    [("rtx5090", "Open Kernel", "Kernel"), ("gtx1080ti", "Kernel Module", "Open Kernel Module")],
)
def test_wrong_kind_of_module(tree, model, old, new):
    machine(tree, "570.86.16", [model])
    edit(tree, INFORMATION, "GPU-00000000", "GPU-????????")
    assert faults(tree) == []
    edit(tree, "/proc/driver/nvidia/version", old, new)
    assert faults(tree) == [("driver-missing", "error")]


def test_loaded_module_that_got_no_gpu(tree):
    machine(tree, "550.90.07", [])
    presets.gpu(tree, "rtx3080", bound_to="nouveau")
    assert faults(tree) == [("driver-missing", "error")]


@pytest.mark.parametrize("holder", ["nouveau", "vfio-pci"])
def test_second_card_of_another_driver_does_not_count(tree, holder):
    machine(tree, "580.178.04", ["rtx3080"], cuda="13.0")
    presets.gpu(tree, "gtx1080ti", 1, bound_to=holder)
    assert faults(tree) == []
    assert faults(tree, "--setenv", "CUDA_VISIBLE_DEVICES=1") == [("gpu-hidden", "error")]


@pytest.mark.parametrize(
    ("visible", "order", "severities"),
    [
        ("GPU-00000000", "FASTEST_FIRST", []),
        ("GPU-00000001", "FASTEST_FIRST", ["error"]),
        ("0", "PCI_BUS_ID", []),
        ("1", "PCI_BUS_ID", ["error"]),
        ("1", "FASTEST_FIRST", ["warning"]),
        ("0 1", "PCI_BUS_ID", []),
        ("0,7,1", "PCI_BUS_ID", []),
        ("1-0", "PCI_BUS_ID", ["error"]),
    ],
)
def test_only_the_selected_gpu_counts(tree, visible, order, severities):
    machine(tree, "580.178.04", ["rtx3080", "gtx1080ti"], cuda="13.0")
    tree.env(CUDA_VISIBLE_DEVICES=visible, CUDA_DEVICE_ORDER=order)
    assert faults(tree) == [("gpu-unsupported", severity) for severity in severities]


UUID = "GPU-00000000-1111-2222-3333-444444444444"
# What cuInit returns for each with one GPU, on driver 580.
VISIBLE = {
    0: [
        *("0 1", "0;1", "0-3", "0x1", "+0", "-0", " 0", "0,,0", "0,1,0", "0 0", "4294967296"),
        *("GPU-0", f"{UUID};1", "GPU-000000001111", f"{UUID},0"),
    ],
    100: ["01", "-1", ",0", "1 0", '"0"', "GPU-", UUID.lower(), f" {UUID}", "GPU-0000 ", "GPU-f,0"],
    101: ["0, 0", "0,00", "0 1,0", f"{UUID},GPU-00"],
}


@pytest.mark.parametrize("status", VISIBLE)
def test_visible_devices_are_read_as_the_driver_reads_them(tree, status):
    machine(tree, "580.178.04", ["rtx3080"])
    for value in VISIBLE[status]:
        found = tree.scan(APP, "--setenv", f"CUDA_VISIBLE_DEVICES={value}").faults
        said = [(fault["id"], fault["message"][-4:-1]) for fault in found]
        assert said == ([("gpu-hidden", str(status))] if status else []), value


def test_nvml_of_another_release(tree):
    machine(tree, "550.90.07", ["rtx3080"])
    tree.remove(f"{LIBDIR}/libnvidia-ml.so*")
    tree.elf(f"{LIBDIR}/libnvidia-ml.so.535.183.01", soname="libnvidia-ml.so.1")
    tree.link(f"{LIBDIR}/libnvidia-ml.so.1", "libnvidia-ml.so.535.183.01")
    (fault,) = tree.scan(APP).faults
    assert (fault["id"], fault["severity"]) == ("driver-mismatch", "warning")
    assert fault["paths"] == [f"{LIBDIR}/libnvidia-ml.so.535.183.01"]


def test_reboot_is_offered_when_the_module_on_disk_is_unknown(tree):
    presets.driver(tree, "550.54.14", libraries="550.90.07")
    tree.remove("/lib/modules/*")
    (fault,) = tree.scan().faults
    assert "reboot" in fault["remedy"]


def jetson(tree, release, module, cuda):
    presets.cuda_libraries(tree, cuda, "/opt/app/lib", only=["cudart"])
    presets.application(tree, cuda=cuda, uses=["cudart"], runpath="$ORIGIN/../lib")
    tree.elf(f"{LIBDIR}/libcuda.so.1.1", presets.libcuda("535.1"))
    tree.link(f"{LIBDIR}/libcuda.so.1", "libcuda.so.1.1")
    tree.file("/proc/sys/kernel/osrelease", "5.15.148-tegra\n")
    board = "nvidia,p3737-0000+p3701-0005\0nvidia,p3701-0005\0nvidia,tegra234\0"
    tree.file("/sys/firmware/devicetree/base/compatible", board)
    if release:
        major, revision = release.split(".", 1)
        tree.file("/etc/nv_tegra_release", f"# R{major} (release), REVISION: {revision}, GCID: 1\n")
    if module:
        line = f"NVRM version: NVIDIA UNIX Open Kernel Module for aarch64  {module}  Release Build"
        tree.file("/proc/driver/nvidia/version", line + "\n")


@pytest.mark.parametrize(
    ("release", "module", "cuda", "severities"),
    [
        ("35.3.1", "35.3.1", "11.3", []),
        ("35.3.1", None, "11.3", []),
        ("35.3.1", None, "12.4", ["error"]),
        ("36.3.0", "540.3.0", "12.4", ["warning"]),
        ("36.4.3", "540.4.0", "12.4", []),
        (None, "540.4.0", "12.4", []),
        ("36.4.3", "540.4.0", "13.0", ["error"]),
        ("38.2.0", "580.00", "13.0", []),
        ("77.1.0", None, "13.0", []),
    ],
)
def test_jetson_numbers_its_drivers_apart(tree, release, module, cuda, severities):
    jetson(tree, release, module, cuda)
    result = tree.scan(APP)
    assert faults(tree) == [("driver-too-old", severity) for severity in severities]
    assert all("JetPack" in fault["remedy"] for fault in result.faults)
    assert result.json["host"]["gpus"][0]["compute_capability"] == "8.7"


def test_jetson_with_the_upgrade_package(tree):
    jetson(tree, "35.3.1", "35.3.1", "12.4")
    tree.copy("/usr/local/cuda-12.4/compat/libcuda.so.1.1", f"{LIBDIR}/libcuda.so.1.1")
    tree.link("/usr/local/cuda-12.4/compat/libcuda.so.1", "libcuda.so.1.1")
    tree.env(LD_LIBRARY_PATH="/usr/local/cuda-12.4/compat")
    assert faults(tree) == []


@pytest.mark.parametrize(("driver", "runs"), [("525.60.11", True), ("520.61.05", False)])
def test_any_driver_of_the_first_branch_runs_cuda_12(tree, driver, runs):
    machine(tree, "550.90.07", ["a100"])
    assert (("driver-too-old", "error") not in faults(tree, "--driver", driver)) == runs


@pytest.mark.parametrize("hides_proc", [True, False], ids=["NVIDIA's runtime", "CDI"])
@pytest.mark.parametrize("given", [0, 1])
def test_container_is_judged_by_its_share(tree, given, hides_proc):
    machine(tree, "580.95.05", ["a100", "gtx1080ti"], cuda="13.0")
    tree.file("/.dockerenv")
    tree.remove(f"/dev/nvidia{1 - given}")
    if hides_proc:
        tree.remove(f"/proc/driver/nvidia/gpus/0000:0{2 - given}:00.0")
    assert faults(tree) == [("gpu-unsupported", "error")] * given
    assert len(tree.scan(APP).json["host"]["gpus"]) == 1


def test_node_that_is_yet_to_be_made_hides_no_gpu(tree):
    machine(tree, "580.95.05", ["a100", "a100"])
    tree.file("/usr/bin/nvidia-modprobe", mode="4755")
    tree.remove("/dev/nvidia1")
    assert len(tree.scan(APP).json["host"]["gpus"]) == 2


def test_mig_instances_have_numbers(tree):
    machine(tree, "580.95.05", ["a100"])
    tree.env(CUDA_VISIBLE_DEVICES="1")
    assert faults(tree) == [("gpu-hidden", "error")]
    for instance in (1, 2):
        tree.file(f"/proc/driver/nvidia/capabilities/gpu0/mig/gi{instance}/access")
    assert faults(tree) == []


@pytest.mark.parametrize("runtime", ["CDI", "legacy"])
def test_docker_on_wsl(tree, runtime):
    store = "/usr/lib/wsl/drivers/nv_dispi.inf"
    presets.cuda_libraries(tree, "12.4", "/opt/app/lib", only=["cudart"])
    presets.application(tree, cuda="12.4", uses=["cudart"], runpath="$ORIGIN/../lib")
    presets.wsl(tree)
    tree.file("/.dockerenv")
    for name in ("libcuda.so.1.1", "libcuda_loader.so"):
        tree.copy(f"{store}/{name}", "/usr/lib/wsl/lib/libcuda.so.1")
    tree.link(f"{store}/libcuda.so.1", "libcuda_loader.so")
    if runtime == "legacy":
        tree.copy(f"{LIBDIR}/libcuda.so.1", "/usr/lib/wsl/lib/libcuda.so.1")
    else:
        tree.loader_conf(store)
    tree.remove("/usr/lib/wsl/lib/lib[cn]*")
    for targets in ([APP], []):
        result = tree.scan(*targets)
        assert (result.faults, result.findings(id="no-gpu")) == ([], [])

    presets.driver_libraries(tree, "550.90.07", "/opt/linux")
    tree.env(LD_LIBRARY_PATH="/opt/linux")
    assert faults(tree) == [("library-shadowed", "error")]


@pytest.mark.parametrize("driver", ["35.3.1", "540.4.0"])
def test_jetsons_driver_can_be_named(tree, driver):
    jetson(tree, "36.4.3", None, "13.0")
    (fault,) = tree.scan(APP, "--driver", driver).findings("error")
    assert fault["message"].endswith(f"this is {driver}")


@pytest.mark.parametrize(("count", "remedies"), [(1, 1), (2, 2)])
def test_range_of_gpus_is_offered_only_if_there_are_several(tree, count, remedies):
    machine(tree, "580.178.04", ["rtx3080"] * count)
    (fault,) = tree.scan(APP, "--setenv", "CUDA_VISIBLE_DEVICES=5").faults
    assert len(fault["remedies"]) == remedies


@pytest.mark.parametrize(
    ("library", "severity"), [("libmpi.so.12", "warning"), ("libsolver.so.1", "error")]
)
def test_kernels_of_an_mpi_library_are_not_the_program_s(tree, library, severity):
    presets.driver(tree)
    presets.cuda_libraries(tree, "12.4", "/usr/lib", only=["cudart"])
    code = {".nv_fatbin": fatbin(["sm_90"])}
    tree.elf(f"/usr/lib/{library}", soname=library, needed=["libcudart.so.12"], sections=code)
    presets.application(tree, needed=[library])
    assert faults(tree) == [("gpu-unsupported", severity)]
