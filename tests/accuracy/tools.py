"""How each tool is aimed at a variant, and which parts of its output are complaints."""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field

from .scratch import PREFIX

ENV_DOCTOR = "env-doctor==0.3.5"
CUDNN_FRONTEND = "nvidia-cudnn-frontend==1.35.1"
CUDA_FILE = r".*/lib(cu(dnn.*|blas(Lt)?|dart|fft|rand|solver|sparse(Lt)?|pti)|nvJitLink|nccl)"
SONAME = r"\.so\.([0-9]+|11\.[08])"


@dataclass
class Complaints:
    errors: list = field(default_factory=list)
    warnings: list = field(default_factory=list)

    def without(self, usual):
        known = {*usual.errors, *usual.warnings}
        return Complaints(
            [text for text in self.errors if text not in known],
            [text for text in self.warnings if text not in known],
        )


def crash(result):
    """A tool that dies on a broken installation has shown the fault, and its last words count."""
    return [f"exit status {result['status']}: {result['stderr'][-1500:]}"]


def json_in(text):
    """The JSON object in a text, which an imported framework may have printed around."""
    start = re.search(r"^\{$", text, re.MULTILINE)
    return json.JSONDecoder().raw_decode(text, start.start())[0] if start else None


class Cudaudit:
    def __init__(self, program, name, *options):
        self.program, self.name, self.options = program, name, options

    def applies(self, variant):
        return True

    def complaints(self, variant):
        result = variant.run(self.program, "scan", "--json", *self.options, variant.target)
        if result["status"] not in (0, 1):
            raise SystemExit(f"{self.name} failed on {variant.name}: {crash(result)[0]}")
        texts = {"error": [], "warning": [], "info": []}
        for finding in json.loads(result["stdout"])["findings"]:
            words = [f"{finding['id']}:", finding["message"], *finding["paths"]]
            texts[finding["severity"]].append(" ".join(words))
        return Complaints(texts["error"], texts["warning"])


class Peer:
    """What a peer also says of the working reference, such as "no GPU", is left out."""

    release = None

    def complaints(self, variant):
        return self.said(variant).without(self.said(variant.reference))

    def said(self, variant):
        variant.build()
        key = [self.name, self.release, variant.group.get("linked")]
        label = re.sub(r"\W+", "-", self.name)
        return self.read(variant.remembered(label, key, lambda: self.run(variant)))


class LoaderTool(Peer):
    """Aimed at the framework's files that link to CUDA; `wide` adds each CUDA library at hand."""

    def __init__(self, wide):
        self.wide = wide
        self.name = " ".join(self.command) + (", every library" if wide else "")

    def applies(self, variant):
        return bool(shutil.which(self.command[0])) and (self.wide or "linked" in variant.group)

    def run(self, variant):
        files = [variant.expand(path) for path in variant.group.get("linked", [])]
        if self.wide:
            find = ["find", f"{PREFIX}/lib", "/usr/local", "-regextype", "egrep"]
            found = variant.run(*find, "-regex", CUDA_FILE + SONAME)["stdout"]
            files += sorted(found.splitlines())
        return {path: variant.run(*self.command, path) for path in files}

    def read(self, results):
        errors = []
        for path, result in results.items():
            lines = (result["stdout"] + result["stderr"]).splitlines()
            found = [line.strip(" \t│├└─┊") for line in lines if re.search(self.complaint, line)]
            # A tool that fails without naming the file was, after all, aimed at it.
            errors += found or ([f"{path}: {lines[-1:]}"] if result["status"] else [])
        return Complaints(errors)


class Ldd(LoaderTool):
    command = ("ldd", "-r")
    complaint = r"not found|undefined symbol|error while loading"


class Libtree(LoaderTool):
    command = ("libtree", "-p")
    complaint = r"not found|^Error \[.*\]: (?!Not all dependencies)"


class PythonPeer(Peer):
    def python(self, variant, *arguments):
        """Runs the variant's interpreter, with the peer's package beside the installation's."""
        python = variant.site.split("/")[-2]
        home = variant.work / "peers" / f"{self.release}-{python}"
        if not home.exists():
            command = ["uv", "pip", "install", "-q", "--python", variant.base / "bin/python"]
            cache = {"UV_CACHE_DIR": str(variant.real / ".cache/uv")}
            command += ["--target", f"{home}.new", *self.install_options, self.release]
            subprocess.run(command, env=cache | dict(os.environ), check=True)
            os.rename(f"{home}.new", home)
        arguments = [argument.replace("$PEER", str(home)) for argument in arguments]
        own = variant.run("printenv", "PYTHONPATH")["stdout"].splitlines()
        path = ":".join([*own, str(home)])
        return variant.run("env", f"PYTHONPATH={path}", variant.python, *arguments)


class TorchCollectEnv(Peer):
    name = "torch collect_env"

    def applies(self, variant):
        return variant.framework == "torch"

    def run(self, variant):
        return variant.run(variant.python, "-m", "torch.utils.collect_env")

    def read(self, result):
        if result["status"]:
            return Complaints(crash(result))
        return Complaints([], re.findall(r"UserWarning: .*", result["stderr"]))


class EnvDoctor(PythonPeer):
    name = "env-doctor check"
    release = ENV_DOCTOR
    install_options = ()

    def applies(self, variant):
        return variant.framework in ("torch", "tensorflow", "jax")

    def run(self, variant):
        return self.python(variant, "$PEER/bin/env-doctor", "check", "--json")

    def read(self, result):
        report = json_in(result["stdout"])
        if not report:
            return Complaints(crash(result))
        checks = report["checks"]
        # The frameworks log as they are imported, and the user sees that too.
        said = Complaints([], re.findall(r"^\w*Error: .*", result["stderr"], re.MULTILINE))
        for check in [checks["cuda"], checks["cudnn"], *checks["libraries"].values()]:
            status = check["status"]
            for issue in check["issues"] or ([] if status == "success" else [status]):
                texts = said.errors if status in ("error", "not_found") else said.warnings
                texts.append(f"{check['component']}: {issue} {check.get('path') or ''}")
        return said


class CudnnCollectEnv(PythonPeer):
    name = "cudnn.collect_env"
    release = CUDNN_FRONTEND
    install_options = ("--no-deps",)

    def applies(self, variant):
        """It needs cuDNN 9. Beyond importing torch, it looks at only a few libraries."""
        if variant.framework == "application" or variant.group.get("cudnn") == 8:
            return False
        covered = re.search(r"cudnn|cublas|cuda|driver", variant.name.rpartition(".")[2])
        return variant.framework == "torch" or bool(covered) or not variant.culprit

    def run(self, variant):
        result = self.python(variant, "-m", "cudnn.collect_env", "--json")
        if result["status"]:  # its manual's advice for when `import cudnn` fails
            result = self.python(variant, "$PEER/cudnn/collect_env.py", "--json")
        return result

    def read(self, result):
        report = json_in(result["stdout"])
        if not report:
            return Complaints(crash(result))
        entries = [f"{k}: {v}" for section in report.values() for k, v in section.items()]
        errors = [text for text in entries if re.search(r"failed|Error: |likely conflict", text)]
        return Complaints(errors, [text for text in entries if "⚠" in text and text not in errors])


def ours(program):
    return [Cudaudit(program, "cudaudit --static", "--static"), Cudaudit(program, "cudaudit")]


def peers():
    loader_tools = [kind(wide) for kind in (Ldd, Libtree) for wide in (False, True)]
    return [*loader_tools, TorchCollectEnv(), EnvDoctor(), CudnnCollectEnv()]
