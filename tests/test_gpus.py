"""Which GPUs count, and whether the kernel module serves them."""

import pytest

from support import LIBDIR, presets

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
