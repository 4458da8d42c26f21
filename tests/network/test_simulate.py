import subprocess
import sys

import study_oracles as oracle

from reportgen.core.files import bundled
from reportgen.network.io.readers import read_complexes, read_domains, read_network
from reportgen.network.simulate import simulate


def test_the_shipped_files_are_what_the_command_writes(tmp_path):
    subprocess.run([sys.executable, "-m", "reportgen.network.simulate", tmp_path], check=True)
    written = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert len(written) == 3
    assert written == {name: bundled(name).read_bytes() for name in written}


def test_the_files_hold_the_simulation_and_the_seed_matters(tmp_path):
    made = simulate(5, proteins=200)
    paths = made.write(tmp_path)
    assert oracle.named_edges(read_network(paths["network"])) == oracle.named_edges(made.network)
    assert read_complexes(paths["complexes"]) == list(map(frozenset, made.complexes))
    assert read_domains(paths["domains"]) == made.domains
    assert {2, 3, 4} <= set(map(len, made.complexes))
    assert made.complexes != simulate(6, proteins=200).complexes
