"""The trimer study beside libsvm's share of it, and the network reader beside pandas."""

import gzip
import inspect
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from bench_models import YEAST, in_turn, trimers
from harness import REPORTGEN, Case, command
from sklearn.svm import SVC

from reportgen import read_network
from reportgen.network.paper import candidates, two_phase
from reportgen.network.simulate import simulate

SPEC = """title: Trimers
experiments:
  trimers:
    kind: complex-classification
    network: wiphi.tsv.gz
    complexes: CYC2008_complex.tab
    domains: pfam.tsv.gz
    names: SGD_features.tab
"""


def with_reportgen(path: str, separator: str) -> tuple[int, float]:
    weights = read_network(path).weights
    return len(weights), round(float(weights.sum()), 2)


def with_pandas(path: str, separator: str) -> tuple[int, float]:
    """The same canonical network, from a file whose form pandas is told and whose cells it does not check."""
    table = pd.read_csv(path, sep=separator, keep_default_na=False)
    first, second, weights = (table[column] for column in table)
    codes, names = pd.factorize(pd.concat([first, second]), sort=True)
    i, j = codes.reshape(2, -1)
    weights = weights[i != j].groupby((np.minimum(i, j) * len(names) + np.maximum(i, j))[i != j]).max()
    return len(weights), round(float(weights.sum()), 2)


def as_script(imports: str, read: object, *arguments: str) -> str:
    program = f"{imports}\n{inspect.getsource(read)}\nprint({read.__name__}(*{arguments!r}))"
    return command(sys.executable, "-c", program)


def string_like(path: Path, proteins: int, partners: int) -> Path:
    """A file in the form of STRING's downloads, which list each pair in both directions."""
    rng = np.random.default_rng(0)
    names = [f"9606.ENSP{i:011}" for i in rng.choice(500_000, proteins, replace=False)]
    steps = rng.choice(np.arange(1, proteins // 2), partners // 2, replace=False)
    with gzip.open(path, "wt", compresslevel=1) as stream:
        stream.write("protein1 protein2 combined_score\n")
        for i, name in enumerate(names):
            others = ((i + np.r_[steps, -steps]) % proteins).tolist()
            stream.write("".join([f"{name} {names[j]} {150 + (i + j) * 7 % 850}\n" for j in others]))
    return path


def same(ours: object, theirs: object) -> tuple[bool, str]:
    return ours == theirs, "same edges and total weight"


def reading(scratch: Path) -> Iterator[Case]:
    files = []
    if YEAST.is_dir():
        files.append(("STRING yeast, 352,606 rows", YEAST / "4932.protein.physical.links.v12.0.txt.gz", " "))
    files.append(("simulated STRING, 13.7 million rows", string_like(scratch / "links.gz", 19_699, 696), " "))
    for size, path, separator in files:
        ours, peer = (partial(read, str(path), separator) for read in (with_reportgen, with_pandas))
        yield Case("read a network", size, "Python", ours, "pandas", peer, None, same)
    size, path, separator = files[0]
    ours = partial(as_script, "from reportgen import read_network", with_reportgen, str(path), separator)
    peer = partial(as_script, "import numpy as np, pandas as pd", with_pandas, str(path), separator)
    yield Case("read a network", size, "command", ours, "pandas", peer, None, same)


def describing() -> Iterator[Case]:
    """No other tool computes these features; the rows show how time grows with the candidates."""
    for proteins in (6_000, 60_000):
        made = simulate(2, proteins, noise=5)
        network, sets = made.network, candidates.connected_sets(made.network, 3)
        domains = [made.domains.get(name, ()) for name in network.proteins]
        describe = partial(two_phase.describe, network, domains, 3, sets[:200])
        size = f"simulated, {len(sets):,} trimers"
        yield Case("candidates and features", size, "Python", lambda work=describe: len(work()[1].sets))


def study(scratch: Path) -> Case:
    first, second, _ = trimers()
    (scratch / "spec.yaml").write_text(SPEC)

    def build() -> float:
        options = ("--data", YEAST, "--out", scratch / "site", "--jobs", 1)
        command(REPORTGEN, "build", scratch / "spec.yaml", *options)
        scores = pd.read_csv(scratch / "site/trimers/scores.tsv", sep="\t")
        return float(scores.accuracy[scores.method != "svm+rvm"].mean())

    def libsvm() -> float:
        truth = np.concatenate([fold.y[fold.test] for _, folds in first + second for fold in folds])
        return float(np.mean((in_turn(partial(SVC, kernel="linear"), first + second) > 0) == truth))

    def as_accurate(ours: float, theirs: float) -> tuple[bool, str]:
        return abs(ours - theirs) < 0.02, f"SVM accuracy {ours:.3f} against {theirs:.3f}, on other draws"

    job, peer = "the whole trimer study, pages included", "libsvm, the 400 SVM fits alone"
    return Case(job, "WI-PHI, CYC2008", "command", build, peer, libsvm, 1, as_accurate)


def cases(scratch: Path) -> Iterator[Case]:
    if YEAST.is_dir():
        yield study(scratch)
    yield from describing()
    yield from reading(scratch)
