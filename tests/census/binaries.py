"""What binutils and NVIDIA's cuobjdump say of a file. It knows nothing of cudaudit."""

import mmap
import re
import subprocess

NVIDIA_LIBRARY = re.compile(
    r"lib(cudart|cublas|cudnn|cufft|curand|cusolver|cusparse|cupti|cufile|cutensor|custatevec"
    r"|cudensitymat|cudss|nccl|npp|nvrtc|nvJitLink|nvfatbin|nvvm|nvjpeg|nvtiff|nvcomp|nvshmem"
    r"|nvinfer)[\w-]*(\.[\w-]+)*\.so"
)
DRIVER_LIBRARY = re.compile(r"lib(cuda|nvcuvid|nvoptix|nvidia-[\w-]+)\.so")
# A compiler may split a short name into words of eight bytes.
OPENED_NAMES = (b"libcuda.", b"libcudart.so", b"libnvrtc.so", b"libcublas.so", b"libcudnn.so")
OPENED_NAMES += (b"libnccl.so", b"libcupti.so", b"libcufile.so", b"libcufft.so", b"libnvshmem")
OPENED_NAMES += (b"libcutensor", b"libnvcomp", b"\0cuInit\0", b"\0cuGetProcAddress")
GPUS = (90, 80, 86, 89, 75, 100, 120, 70)


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, errors="replace").stdout


def is_elf(path):
    if path.is_symlink() or not path.is_file():
        return False
    with open(path, "rb") as file:
        head = file.read(20)
    # Programs and shared libraries for x86-64; cubins are ELF files too.
    return head[:4] == b"\x7fELF" and head[16:] in (b"\2\0>\0", b"\3\0>\0")


def mentions(path, words):
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
        return any(content.find(word) >= 0 for word in words)


def describe(path):
    """The soname, needs and device code of a file that uses CUDA; None for any other."""
    if not is_elf(path):
        return None
    listing = output("readelf", "-dSW", path)
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", listing)
    sonames = re.findall(r"\(SONAME\).*\[(.*)\]", listing)
    device_code = ".nv_fatbin" in listing
    linked = any(
        NVIDIA_LIBRARY.match(name) or DRIVER_LIBRARY.match(name) or name == "libc10_cuda.so"
        for name in [path.name, *needed]
    )
    if not (device_code or linked or mentions(path, OPENED_NAMES)):
        return None
    return {"soname": [*sonames, path.name][0], "needed": needed, "device_code": device_code}


def loaded_size(path):
    """How much of the file the loader maps. Debugging sections may be most of it."""
    segments = re.findall(r"LOAD +(\w+) +\w+ +\w+ +(\w+)", output("readelf", "-lW", path))
    return max(int(offset, 16) + int(size, 16) for offset, size in segments)


def runs_on(gpu, listing):
    for number, suffix, kind in listing:
        built = int(number)
        if suffix == "a":
            fits = built == gpu
        elif kind == "ptx":
            fits = built <= gpu
        else:
            fits = built <= gpu and built // 10 == gpu // 10
        if fits:
            return True
    return False


def fitting_gpu(cuobjdump, paths):
    """The compute capability for which the most files have code."""
    texts = (output(cuobjdump, "--list-elf", "--list-ptx", path) for path in paths)
    listings = [set(re.findall(r"sm_(\d+)([af]?)\.(cubin|ptx)", text)) for text in texts]
    best = max(GPUS, key=lambda gpu: sum(runs_on(gpu, listing) for listing in listings))
    return f"{best // 10}.{best % 10}"


def toolkit_major(cuobjdump, path):
    """The CUDA major that compiled the file's first cubin, or None."""
    script = 'timeout 30 "$0" --dump-elf "$1" | head -c 2000000'
    text = output("sh", "-c", script, cuobjdump, path)
    found = re.search(r"toolkit ?= ?(\d\d)\.?\d|Cuda compilation tools, release (\d+)", text)
    return found and int(found[1] or found[2])
