cudaudit(1)

; The lines between at signs are filled in from --help by tools/from-help.awk.

# NAME

cudaudit - audit and repair CUDA installations

# SYNOPSIS

*cudaudit* _COMMAND_ [_OPTION_...] [_ARGUMENT_...]

# DESCRIPTION

*cudaudit* works out which file a process will get for each CUDA library, by the rules of
*ld.so*(8), and whether that set works together on this driver and these GPUs. It can confirm its
answer with the real loader in a child process, and repair faults that links can mend.

A _TARGET_ is a Python or conda environment, the directory of a toolkit or an application, or an
ELF file. A _consumer_ is whatever loads CUDA libraries there: a framework, a package or a program.

A finding has an id and a severity. An *error* means that a consumer will fail or lose the GPU. A
*warning* means that it runs but is fragile or untested, or that nothing uses the faulty file yet.
*cudaudit explain* _ID_ documents a finding.

# COMMANDS

@COMMANDS@

# SHARED OPTIONS

Options may stand anywhere, as *--name* _VALUE_ or *--name*=_VALUE_, and are never abbreviated.

@SHARED_OPTIONS@

# EXIT STATUS

*0*
	Nothing at or above *--fail-on*.

*1*
	Such findings exist, or remain after *fix*. For *why*, a required load fails; for *explain*,
	the log is not recognised; for *advise*, nothing fits; for *diff*, a warning or an error is new.

*2*
	It could not do the job: a usage mistake, an unreadable input, or invalid knowledge.

# ENVIRONMENT

The caller's variables, such as *LD_LIBRARY_PATH*, are those of the modelled process. With *--root*,
and with *diff --hook* of the whole system, they are not; *--setenv* sets them.

*NO_COLOR*
	Turns colour off.

*XDG_STATE_HOME*
	Holds the state directory of a user other than root.

# FILES

_/var/lib/cudaudit_, _~/.local/state/cudaudit_
	The state directory of root, and of other users: the journals of *fix*, and the reports that
	*diff --hook* compares.

_share/cudaudit_, under the prefix of the installation
	The JSON Schema, the hooks for package managers and conda, alert rules and an Ansible playbook.

# EXAMPLES

Find out which cuDNN an environment gets, and why:

```
cudaudit why cudnn --for ~/venv
```

See what an upgrade changed:

```
cudaudit scan --json >before.json
pip install --upgrade torch
cudaudit diff before.json
```

Write a bug report, with home directories and the host's name masked:

```
cudaudit scan --format markdown ~/venv
```

# SEE ALSO

*cudaudit-knowledge*(5), *ld.so*(8), *ldconfig*(8), *nvidia-smi*(1)
