"""`cudaudit why`: which file wins, by which rule, and what was tried first."""

import json

import pytest

from support import LIBDIR, Fixture, presets

NAME = "libplain.so.1"
PROGRAM = "/opt/app/bin/app"


def why(tree, *arguments):
    return tree.cudaudit("why", "--json", *arguments, "--for", PROGRAM)


def load_of(result, name=NAME):
    return next(load for load in result.json["loads"] if load["name"].endswith(name))


def test_each_rule_wins_in_its_turn(tree):
    for directory in ("/rpath", "/variable", "/runpath", "/cached", "/usr/lib"):
        tree.elf(f"{directory}/{NAME}", soname=NAME)
    tree.loader_conf("/cached")
    tree.env(LD_LIBRARY_PATH="/variable")

    def winner(**fields):
        tree.elf(PROGRAM, program=True, needed=[NAME], **fields)
        load = load_of(why(tree, NAME))
        assert load["requested_by"] == PROGRAM
        return load["via"], load["path"].removesuffix(f"/{NAME}")

    assert winner(rpath="/rpath") == ("RPATH", "/rpath")
    assert winner(rpath="/rpath", runpath="/runpath") == ("LD_LIBRARY_PATH", "/variable")
    tree.env(LD_LIBRARY_PATH="")
    assert winner(runpath="/runpath") == ("RUNPATH", "/runpath")
    assert winner() == ("ld.so.cache", "/cached")
    tree.remove("/etc/ld.so.cache")
    assert winner() == ("default", "/usr/lib")


@pytest.mark.parametrize("source", ["LD_PRELOAD", "/etc/ld.so.preload"])
def test_preloaded_soname_beats_every_search(tree, source):
    tree.elf(f"/rpath/{NAME}", soname=NAME)
    tree.elf("/early/other-name.so", soname=NAME)
    tree.elf(PROGRAM, program=True, needed=[NAME], rpath="/rpath")
    if source == "LD_PRELOAD":
        tree.env(LD_PRELOAD="/early/other-name.so")
    else:
        tree.file(source, "/early/other-name.so\n")
    paths = [load["path"] for load in why(tree).json["loads"]]
    assert "/early/other-name.so" in paths
    assert f"/rpath/{NAME}" not in paths


def test_places_tried_are_listed_in_order(tree):
    tree.elf(f"/third/{NAME}", soname=NAME)
    tree.elf(f"/second/{NAME}", soname=NAME, machine="i386")
    tree.directory("/first")
    tree.elf(PROGRAM, program=True, needed=[NAME], rpath="/first")
    tree.env(LD_LIBRARY_PATH="/second:/third")
    tried = json.dumps(load_of(why(tree, NAME))["tried"])
    assert 0 <= tried.find("/first") < tried.find("/second")
    text = tree.cudaudit("why", NAME, "--for", PROGRAM).stdout
    assert all(word in text for word in ("/first", "/second", "/third", "LD_LIBRARY_PATH"))


def test_required_load_that_fails(tree):
    tree.elf(PROGRAM, program=True, needed=[NAME])
    result = why(tree, NAME)
    assert result.status == 1
    assert load_of(result)["path"] is None


def test_name_narrows_the_answer(tree):
    tree.elf(f"{LIBDIR}/{NAME}", soname=NAME)
    tree.elf(PROGRAM, program=True, needed=[NAME])
    assert {load["name"] for load in why(tree, NAME).json["loads"]} == {NAME}
    everything = why(tree).json
    assert everything["schema"] == 1
    assert {load["name"] for load in everything["loads"]} >= {NAME, "libc.so.6"}


def test_symbol_may_come_from_another_library_in_scope(tree):
    """The version node is checked against the file named, and the symbol against all."""
    tree.elf(f"{LIBDIR}/{NAME}", soname=NAME, node="V1", exports=["stayed"])
    tree.elf(f"{LIBDIR}/libnew.so.1", soname="libnew.so.1", node="V1", exports=["moved"])
    tree.elf(PROGRAM, program=True, needed=["libnew.so.1"], imports={f"{NAME}@V1": ["moved"]})
    assert why(tree).status == 0
    tree.elf(f"{LIBDIR}/libnew.so.1", soname="libnew.so.1", node="V1", exports=["stayed"])
    assert why(tree).status == 1


def test_library_that_ldd_cannot_see(tree):
    Fixture.load("loading/cudnn9-rival-on-path").build(tree)
    result = tree.cudaudit("why", "--json", "libcudnn_graph.so.9", "--for", "/srv/venv")
    load = next(load for load in result.json["loads"] if load["path"])
    assert load["path"] == f"{LIBDIR}/libcudnn_graph.so.9.14.0"
    assert load["via"] == "LD_LIBRARY_PATH"
    assert load["requested_by"].endswith("/nvidia/cudnn/lib/libcudnn.so.9")


def test_rpath_of_the_interpreter_counts(tree):
    prefix = presets.conda_env(tree).prefix
    presets.torch(tree, libraries="system")
    presets.cudnn(tree, "9.19.0", "13.0", f"{prefix}/lib")
    result = tree.cudaudit("why", "--json", "libcudnn.so.9", "--for", prefix)
    assert load_of(result, "libcudnn.so.9")["path"] == f"{prefix}/lib/libcudnn.so.9.19.0"
