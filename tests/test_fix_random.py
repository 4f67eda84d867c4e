"""On random broken layouts, fix makes no consumer worse, whether or not it was named."""

import random
import shutil

from support import Tree, presets
from support.fixing import THOROUGH, changes, fix, picture

LAYOUTS = 600 if THOROUGH else 16
TELLING_SEEDS = (51, 101)  # a link would mend a program and split the family of a directory
ORDER = ["ok", "unknown", "warning", "broken"]
DIRECTORIES = ["/opt/app/lib", "/opt/cudnn/lib", "/usr/local/lib", "/usr/local/cuda-12.4/lib64"]
LIBRARIES = ["cudart", "cublas", "cublasLt", "cufft"]
PROGRAMS = ["/opt/app/bin/one", "/opt/app/bin/two"]


def some(rng, items, least=0):
    return rng.sample(items, rng.randint(least, min(len(items), 2)))


def fill(rng, tree, directory):
    cuda = rng.choice(["11.8", "12.1", "12.4", "12.4"])
    tree.directory(directory)
    only = [name for name in LIBRARIES if rng.random() < 0.7]
    if only:
        presets.cuda_libraries(tree, cuda, directory, only=only)
    if rng.random() < 0.4:
        presets.cudnn(tree, rng.choice(["9.1.0", "9.14.0"]), "12.4", directory)


def damage(rng, tree, directory):
    names = sorted(path.name for path in tree.path(directory).iterdir())
    for name in some(rng, names):
        path, kind = f"{directory}/{name}", rng.choice(["lose", "lose", "dangle", "copy", "lie"])
        if kind == "lose":
            tree.path(path).unlink()
        elif kind == "dangle":
            tree.link(path, f"{name}.0")
        elif kind == "lie":
            tree.link(path, rng.choice(names))
        elif tree.path(path).exists():
            tree.copy(path, path)


def build(rng, tree):
    presets.driver(tree)
    for directory in DIRECTORIES:
        fill(rng, tree, directory)
    for program in PROGRAMS:
        search = rng.choice([{"runpath": DIRECTORIES[0]}, {"rpath": DIRECTORIES[1]}, {}])
        uses, cudnn = rng.choice([(["cublas"], None), (["cudart", "cufft"], None), ([], "9")])
        presets.application(tree, program, uses=uses, cudnn=cudnn, **search)
    targets = list(PROGRAMS)
    if rng.random() < 0.5:
        presets.venv(tree)
        presets.torch(tree, "2.5.1", "12.4", "9.1.0.70")
        targets.append("/srv/venv")
    tree.env(LD_LIBRARY_PATH=":".join(some(rng, DIRECTORIES)))
    tree.loader_conf(*some(rng, DIRECTORIES))
    tree.ldconfig()
    for directory in DIRECTORIES:
        damage(rng, tree, directory)
    return targets


def verdicts(tree, targets):
    consumers = tree.scan(*targets, "/").json["consumers"]
    return {(c["name"], c["environment"]): ORDER.index(c["verdict"]) for c in consumers}


def try_layout(rng, tree):
    """Returns whether some consumer got better."""
    targets = build(rng, tree)
    options = some(rng, targets, 1) + rng.choice([[], ["--ldconfig"]])
    files, before = picture(tree), verdicts(tree, targets)
    running = [program for program in PROGRAMS if tree.run(program).status == 0]

    result = fix(tree, *options)
    assert result.status in (0, 1), result.stderr
    after = verdicts(tree, targets)
    assert not [key for key in before if after.get(key, 0) > before[key]], result.stdout
    assert all(tree.run(program).status == 0 for program in running), result.stdout
    assert changes(fix(tree, *options)) == []
    assert tree.cudaudit("undo").status == 0
    assert picture(tree) == files
    return any(after.get(key, before[key]) < before[key] for key in before)


def test_no_verdict_gets_worse(tmp_path):
    improved = 0
    for seed in sorted({*range(LAYOUTS), *TELLING_SEEDS}):
        root = tmp_path / f"seed-{seed}"
        improved += try_layout(random.Random(seed), Tree(root))
        shutil.rmtree(root)
    print(f"{improved} of {LAYOUTS} layouts improved")
    assert improved >= LAYOUTS // 8
