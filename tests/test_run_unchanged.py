"""A command under `run` does what it does alone. These run on the host, and load no CUDA."""

import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support import sandbox
from support.elf import Elf
from support.program import HANG_LIMIT, PROGRAM, cudaudit, execute, is_sanitized, sanitizer_options

RUN = [str(PROGRAM), "run", "--"]
ENV = {"PATH": "/usr/bin:/bin"} | sanitizer_options()
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": ENV}
# Prints each signal as it comes. None is merged with another while the handler is this quick.
LISTEN = """
import os, signal, sys
wanted = {signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGRTMIN, signal.SIGRTMIN + 1}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print(os.getpid(), flush=True)
while True:
    print(int(signal.sigwait(wanted)), flush=True)
"""


def python(source):
    return [sys.executable, "-c", source]


def same_as_alone(command, env=None, enter=None, **options):
    env = ENV | (env or {})
    alone = execute(command, env, enter, **options)
    assert execute(RUN + command, env, enter, **options) == alone
    return alone


def write(path, elf):
    path.write_bytes(elf.build())
    path.chmod(0o755)
    return str(path)


def compiled(path, source, *flags):
    command = ["gcc", "-x", "c", "-", "-o", path, *flags]
    if subprocess.run(command, input=source, text=True, capture_output=True).returncode:
        pytest.skip(f"gcc cannot build with {flags}")
    return str(path)


@pytest.mark.parametrize(
    ("script", "status"),
    [
        ("cat; echo error >&2", 0),
        ("exit 42", 42),
        ("kill -TERM $$", -signal.SIGTERM),
        ("ulimit -c 0; kill -SEGV $$", -signal.SIGSEGV),
        ("yes | head -1", 0),
        ("ls /proc/self/fd; exec 3>&1 4>&1; ls / >&3", 0),
        ("ulimit -f 0; /bin/echo a limit on file sizes", 0),
        ("ldd /bin/true | wc -l", 0),
    ],
)
def test_streams_and_status(script, status):
    assert same_as_alone(["sh", "-c", script], input="input").status == status


def test_inherited_descriptors_and_signal_settings():
    def enter():
        os.dup2(1, 7)
        os.close(0)
        for number in (signal.SIGPIPE, signal.SIGCHLD, signal.SIGHUP):
            signal.signal(number, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR2})

    same_as_alone(["grep", "^Sig[BI]", "/proc/self/status"], enter=enter)
    assert "7" in same_as_alone(["ls", "/proc/self/fd"], enter=enter, close_fds=False).stdout


def test_reader_sees_the_end_when_the_command_closes_its_output():
    with subprocess.Popen([*RUN, "sh", "-c", "echo a; exec >&-; read a"], **PIPES) as process:
        assert process.stdout.read() == "a\n"


def test_child_that_closes_every_descriptor_keeps_its_files_clean(tmp_path):
    source = f"""import os; os.closerange(3, 999); f = open("{tmp_path}/f", "w+")
import ssl; print(f.fileno(), f.read())"""
    assert same_as_alone(python(source)).stdout == "3 \n"


def test_options_after_the_command_are_its_own():
    assert cudaudit("run", "echo", "--json", "--", "-v", env=ENV).stdout == "--json -- -v\n"


@pytest.mark.parametrize(("command", "status"), [("no-such-command", 127), ("/etc/passwd", 126)])
def test_command_that_cannot_be_executed(command, status):
    result = execute([*RUN, command], ENV)
    assert (result.status, command in result.stderr) == (status, True)


@pytest.mark.parametrize(
    "options", [["--root", "/"], ["--setenv", "A=b"], ["--fail-on", "never"], ["--output", "/no/f"]]
)
def test_mistake_is_told_before_the_command_runs(options):
    result = cudaudit("run", *options, "--", "echo", "ran", env=ENV)
    assert (result.status, result.stdout) == (2, "")


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_each_signal_arrives_once(send):
    with subprocess.Popen(RUN + python(LISTEN), start_new_session=True, **PIPES) as process:
        process.stdout.readline()
        # Real-time signals queue, so a second copy of the first would come before the last.
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGRTMIN):
            send(process.pid, number)
            assert int(process.stdout.readline()) == number
        os.kill(process.pid, signal.SIGRTMIN + 1)
        assert int(process.stdout.readline()) == signal.SIGRTMIN + 1
        os.kill(process.pid, signal.SIGHUP)
        assert process.wait(HANG_LIMIT) == -signal.SIGHUP


def test_stop_and_continue():
    command = [*RUN, "sh", "-c", "echo ready; read a; echo $a"]
    with subprocess.Popen(command, preexec_fn=os.setpgrp, **PIPES) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGTSTP)
        assert os.WSTOPSIG(os.waitpid(process.pid, os.WUNTRACED)[1]) == signal.SIGTSTP
        os.kill(process.pid, signal.SIGCONT)
        assert process.communicate("on\n", HANG_LIMIT)[0] == "on\n"


def test_command_has_the_terminal():
    pid, terminal = pty.fork()
    if not pid:
        os.execve(RUN[0], [*RUN, "sh", "-c", "read a </dev/tty; echo got-$a; exec cat"], ENV)
    with open(terminal, "r+b", buffering=0) as screen:
        screen.write(b"it\n")
        while b"got-it" not in screen.readline():
            pass
        screen.write(b"\x03")
        assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGINT


@pytest.mark.skipif(is_sanitized("t"), reason="ThreadSanitizer cannot start beside an auditor")
def test_auditor_and_tunables_of_the_caller_stay(tmp_path):
    code = """long write(int, const char *, long);
    unsigned la_version(unsigned v) { write(1, "audited\\n", 8); return v; }"""
    env = {"LD_AUDIT": write(tmp_path / "own.so", Elf(code=code))}
    env["GLIBC_TUNABLES"] = "glibc.malloc.perturb=7"
    result = execute([*RUN, "printenv", "GLIBC_TUNABLES"], ENV | env)
    assert "audited\nglibc.malloc.perturb=7:" in result.stdout


@pytest.mark.parametrize("size", [2632, 1 << 20])  # jemalloc's, and a sanitizer's
@pytest.mark.parametrize("tunables", ["", "GLIBC_TUNABLES=glibc.malloc.perturb=0"])
def test_preloaded_library_with_static_tls(tmp_path, size, tunables):
    code = f"""__attribute__((tls_model("initial-exec"))) __thread char big[{size}];
    char *get(void) {{ return big; }}"""
    library = write(tmp_path / "tls.so", Elf(code=code))
    command = ["sh", "-c", f"{tunables} LD_PRELOAD={library} /bin/echo one two"]
    assert same_as_alone(command).stdout == "one two\n"


def test_thread_with_a_small_stack():
    source = "import threading as t; t.stack_size(32768); t.Thread(target=print).start()"
    assert same_as_alone(python(source)).stdout == "\n"


def test_32_bit_child(tmp_path):
    if not Path("/lib/ld-linux.so.2").exists():
        pytest.skip("there is no 32-bit loader")
    source = 'void _start(void) { __asm__("int $0x80" : : "a"(1), "b"(5)); }'
    program = compiled(tmp_path / "old", source, "-m32", "-nostdlib", "-pie", "-fPIE")
    assert same_as_alone(["sh", "-c", program]).status == 5


def test_static_command_is_said_to_be_unseen(tmp_path):
    program = compiled(tmp_path / "static", "int main(void) { return 1; }", "-static")
    same_as_alone([program])
    cudaudit("run", "--output", tmp_path / "report", program)
    assert "was not seen" in (tmp_path / "report").read_text()


def test_child_of_another_user():
    sandbox.require_root()
    source = "import os; os.setuid(65534); os.execv('/usr/bin/id', ['id', '-u'])"
    assert same_as_alone(python(source)).stdout == "65534\n"


def test_files_are_removed_unless_a_process_lives_on():
    def top(line):
        return Path(*Path(line).parts[:3])

    assert not top(execute([*RUN, "printenv", "LD_AUDIT"], ENV).stdout).exists()
    script = "exec 3<&0; (read a <&3; /bin/echo $a) 2>&1 & echo $LD_AUDIT"
    with subprocess.Popen([*RUN, "sh", "-c", script], **PIPES) as process:
        left = top(process.stdout.readline())
        process.wait(HANG_LIMIT)
        assert process.communicate("later\n")[0] == "later\n"
    assert not list(left.rglob("log"))
    subprocess.run(["rm", "-r", left], check=True)
