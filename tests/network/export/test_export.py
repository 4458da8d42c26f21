"""Each format against its tool's documented rules, and back through our own readers."""

import csv
import gzip
import io
import json
import re
from argparse import ArgumentParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from study_forms import FORMS, save
from study_oracles import named_edges

from reportgen.api.export import export
from reportgen.cli import export as command
from reportgen.core.errors import InputError
from reportgen.core.tables.table import Table
from reportgen.network.export.jobs import job_key, job_name
from reportgen.network.io.readers import read_complexes, read_network

RANKING = Table(
    ["rank", "proteins", "score", "genes", "inner_weights"],
    [
        [1, "YA1 YB2 YC3", 2.5, "ONE TWO YC3", "0.9 0 0.7"],
        [4, "YB2 YD4", 0.5, "TWO FOUR", "0.4"],
    ],
)
SETS = [{"YA1", "YB2", "YC3"}, {"YB2", "YD4"}]
FASTA = ">YA1\nMKV\nLLW*\n>YB2 a protein\nmde\n\n>YC3\nMUF\n>YD4\nMHH\n"


def fold(folder, fasta, to="colabfold", **options):
    return export(RANKING, to, sequences=save(folder, fasta, "proteins.fasta"), **options)


@pytest.mark.parametrize("to", ["clusters", "gmt"])
def test_lists_are_read_back(tmp_path, to):
    assert read_complexes(save(tmp_path, export(RANKING, to).text)) == SETS


def test_gmt_has_a_name_a_description_and_members():
    lines = [line.split("\t") for line in export(RANKING, "gmt").text.splitlines()]
    assert lines[1] == [job_name(["YB2", "YD4"]), "rank 4", "YB2", "YD4"]


def test_cytoscape_has_the_edges_and_every_member(tmp_path):
    text = export(RANKING, "cytoscape").text
    edges = {("YA1", "YB2"): 0.9, ("YB2", "YC3"): 0.7, ("YB2", "YD4"): 0.4}
    assert named_edges(read_network(save(tmp_path, text))) == edges
    last = list(csv.DictReader(io.StringIO(text), delimiter="\t"))[-1]
    assert (last["rank"], last["source_gene"], last["target_gene"]) == ("4", "TWO", "FOUR")
    loose = export(Table(["proteins", "inner_weights"], [["A B C", "1 0 0"]]), "cytoscape").text
    assert [line.split("\t")[1] for line in loose.splitlines()[1:]] == ["pp", *["same candidate"] * 2]


def test_every_form_of_the_table_gives_the_same(tmp_path):
    rows = [RANKING.columns, *([str(cell) for cell in row] for row in RANKING.rows)]
    expected = export(RANKING, "cytoscape").text
    found = {form: export(save(tmp_path, FORMS[form](rows)), "cytoscape").text for form in FORMS}
    assert found == dict.fromkeys(FORMS, expected)


def test_odd_ids_stay_text(tmp_path):
    ids = ["=SUM(A1)", "071", "<b>", "l(3)mbt", "../x"]
    path = save(tmp_path, Table(["rank", "proteins"], [[1, " ".join(ids)]]).to_tsv())
    assert export(path, "clusters").text == "\t".join(ids) + "\n"
    assert "\n'=SUM(A1)\t" in export(path, "cytoscape").text


def test_colabfold(tmp_path):
    names = list(map(job_name, SETS))
    assert fold(tmp_path, FASTA).text == f">{names[0]}\nMKVLLW:MDE:MCF\n>{names[1]}\nMDE:MHH\n"
    assert fold(tmp_path, gzip.compress(FASTA.replace("\n", "\r\n").encode("utf-16")), top=1).written == 1


def test_alphafold3(tmp_path):
    assert json.loads(fold(tmp_path, FASTA, "alphafold3").text)[1] == {
        "name": job_name(SETS[1]),
        "modelSeeds": ["1"],
        "sequences": [{"proteinChain": {"sequence": s, "count": 1}} for s in ("MDE", "MHH")],
        "dialect": "alphafoldserver",
        "version": 1,
    }


@pytest.mark.parametrize(
    "records",
    [
        ">4932.YD4\nMHH",
        ">sp|P12345|FOUR_YEAST Four OS=Yeast OX=1 GN=FOUR PE=1\nMHH",
        ">tr|A0A000|X GN=FOUR\nMHHHH\n>sp|P12345-2|X GN=FOUR\nMHHH\n>sp|P12345|X GN=FOUR\nMHH",
        ">ENSP1.1 pep gene:YD4 transcript:T1\nMH\n>ENSP2.1 pep gene:YD4 transcript:T2\nMHH",
        ">lcl|NC_1 [gene=four] [locus_tag=YD4]\nMHH",
        ">YOTHER FOUR SGDID:S000000001, Chr I\nMHH*",
        ">YD4\nMHH\n>YD4\nMHH\n>other GN=FOUR\nMWWWW",
    ],
)
def test_headers_of_each_database(tmp_path, records):
    assert fold(tmp_path, f">YB2\nMDE\n{records}\n").text.endswith("\nMDE:MHH\n")


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ("", "has no sequence"),
        (">YD4\nMHH\n>YD4\nMWW", "has several sequences"),
        (">a OX=1 GN=FOUR\nMHH\n>b OX=2 GN=FOUR\nMWW", "has several sequences"),
        (">YD4\nMH*H", "has a gap, a stop"),
        (">YD4\nMH:H", "has a gap, a stop"),
        (">YD4\nMXH", "has the residue X"),
    ],
)
def test_a_candidate_that_cannot_be_folded_is_named(tmp_path, capsys, records, cause):
    fasta = save(tmp_path, FASTA.partition(">YD4")[0] + records, "proteins.fasta")
    parser = ArgumentParser()
    command.add_arguments(parser)
    words = [save(tmp_path, RANKING.to_tsv()), "--to", "alphafold3", "--sequences", fasta]
    assert command.run(parser.parse_args(list(map(str, words)))) == 1
    out, err = capsys.readouterr()
    assert len(json.loads(out)) == 1
    assert f"rank 4: YD4 {cause}" in err


def test_other_ids_are_refused_and_then_linked(tmp_path):
    fasta = ">sp|P00002|B\nMDE\n>sp|P00004|D\nMHH\n"
    with pytest.raises(InputError, match=r"YA1 has no sequence.*'sp\|P00002\|B'.*--names"):
        fold(tmp_path, fasta)
    names = save(tmp_path, "YB2\tP00002\nYD4\tP00004\n")
    assert fold(tmp_path, fasta, names=names).text.endswith("\nMDE:MHH\n")


def test_refusals(tmp_path):
    for fasta, message in (("MKV\n", "line 1: is not FASTA"), (">YA1\n" + "ACGT" * 9, "DNA or RNA")):
        with pytest.raises(InputError, match=message):
            fold(tmp_path, fasta)
    for ranking, to, message in (
        (RANKING, "colabfold", "--sequences"),
        (RANKING, "gtm", "Did you mean 'gmt'"),
        (save(tmp_path, "a\tb\tweight\nA\tB\t1\n"), "gmt", "no column 'proteins'"),
        (Table(["proteins", "size"], [["heat shock B", 2]]), "gmt", "if an id holds a space"),
        (Table(["proteins", "inner_weights"], [["A B C", "1"]]), "gmt", "one number for each pair"),
    ):
        with pytest.raises(InputError, match=message):
            export(ranking, to)


@given(st.lists(st.text(st.characters(codec="utf-8"), min_size=1), min_size=2, max_size=40, unique=True))
def test_a_job_is_found_again_under_any_predictors_file_name(ids):
    name = job_name(ids)
    assert re.fullmatch("[a-z0-9_]{1,60}", name)
    assert name == job_name(ids[::-1])
    files = (f"{name}_unrelaxed_rank_001_model_1.pdb", f"fold_{name}_model_0.cif", f"{name}_20250101_120000")
    assert {job_key(file) for file in files} == {job_key(name)} != {job_key(job_name(ids[1:]))}
    assert job_key("model_20250101_120000") is None
