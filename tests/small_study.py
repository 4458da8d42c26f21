"""A spec that builds in about a second, for tests of everything around the science."""

import shutil

from reportgen.core.files import bundled

SPEC = """\
title: A small study
experiments:
  trimers:
    kind: complex-classification
    network: net.tsv
    complexes: known.tsv
    simulated: true
    methods: [svm]
    alpha: [0]
    negatives: 30
    folds: 3
    repeats: 2
"""


def write(folder, spec=SPEC):
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(bundled("simulated_network.tsv"), folder / "net.tsv")
    shutil.copy(bundled("simulated_complexes.tsv"), folder / "known.tsv")
    (folder / "spec.yaml").write_text(spec, encoding="utf-8")
    return folder / "spec.yaml"


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }
