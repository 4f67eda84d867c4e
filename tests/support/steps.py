"""Applies the steps of a description to a tree."""

import functools

STEPS = {}
TREE_METHODS = (
    *("file", "elf", "link", "copy", "directory", "remove", "truncate", "chown"),
    *("env", "loader_conf", "ldconfig"),
)


def step(function):
    """Makes a preset, whose first parameter is the tree, available to descriptions."""
    STEPS[function.__name__] = function
    return function


def apply(tree, steps):
    """Each step is NAME, or {NAME: arguments}, where a mapping gives keyword arguments."""
    for entry in steps:
        ((name, arguments),) = entry.items() if isinstance(entry, dict) else [(entry, [])]
        call = getattr(tree, name) if name in TREE_METHODS else functools.partial(STEPS[name], tree)
        if isinstance(arguments, dict):
            call(**arguments)
        else:
            call(*(arguments if isinstance(arguments, list) else [arguments]))
