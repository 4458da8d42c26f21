"""The one reader of delimited text."""

import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from study_forms import FORMS, delimited, save, table

from reportgen.core.errors import InputError
from reportgen.core.files import decode
from reportgen.core.tables import lines
from reportgen.core.tables.reader import HEAD_ROWS, open_table, read_table

ROWS = table("""
file | Chain IDs | area
a b.pdb | A,B:C | 1250.5
007 | NA | 0.125
é.cif | 1e96 | 3
d.pdb | A:B | 17.25
""")


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_cells(tmp_path, form):
    sheet = read_table(save(tmp_path, FORMS[form](ROWS)))
    assert sheet.text(sheet.need("file")) == ["a b.pdb", "007", "é.cif", "d.pdb"]
    assert sheet.text(sheet.need("chain_ids")) == ["A,B:C", "NA", "1e96", "A:B"]
    assert sheet.numbers(sheet.need("AREA")).tolist() == [1250.5, 0.125, 3, 17.25]
    assert len(sheet.header) == 3 + (form == "extra column")


cell = st.text('ab1 ,;"é=', min_size=1, max_size=6).map(lambda text: f"x{text}x")


@given(
    st.lists(st.tuples(cell, cell), min_size=1, max_size=30),
    st.sampled_from("\t,;"),
    st.sampled_from([64, 4096]),
)
def test_what_the_csv_module_writes_is_read_back_in_blocks_of_any_size(
    tmp_path_factory, rows, separator, block
):
    content = delimited([("name", "label", "weight"), *((*row, n) for n, row in enumerate(rows))], separator)
    path = save(tmp_path_factory.mktemp("table"), content.encode("utf-16"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BLOCK", block + 1)
        sheet = read_table(path)
    assert list(zip(sheet.text(0), sheet.text(1))) == rows
    assert list(sheet.lines) == list(range(2, len(rows) + 2))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "12"], [1234.5, 12]),
        (["1.234,5", "12"], [1234.5, 12]),
        (["1 234,5", "1'000"], [1234.5, 1000]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234", "5"], [1.234, 5]),
        (["1,5E-03", "−2", "１２"], [0.0015, -2, 12]),
        (["1,234", "12"], "line 2: the comma of '1,234' .* decimals or thousands"),
        (["0.5", "0,5"], "line 3: .* mixes decimal points and commas"),
        *(
            (["1", bad], "line 3: .* not a finite number")
            for bad in ("", "NaN", "inf", "1_0", "#DIV/0!", "1e999")
        ),
    ],
)
def test_numbers(tmp_path, cells, expected):
    sheet = read_table(save(tmp_path, delimited([["id", "x"], *(["p", cell] for cell in cells)])))
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            sheet.numbers(1)
    else:
        assert sheet.numbers(1).tolist() == expected


def test_the_decimal_mark_of_one_column_settles_another(tmp_path):
    assert read_table(save(tmp_path, "id;n;x\np;1.539;0,5\n")).numbers(1).tolist() == [1539]
    assert read_table(save(tmp_path, "id;n;x\np;1.539;0.5\n")).numbers(1).tolist() == [1.539]


def test_a_bad_byte_matters_only_in_a_cell_that_is_used(tmp_path):
    sheet = read_table(save(tmp_path, 'id\tnote\na\t"two\nlines"\nb\tcaf\xe9\n'.encode("latin-1")))
    assert (sheet.text(0), list(sheet.lines)) == (["a", "b"], [2, 4])
    with pytest.raises(InputError, match="line 2: .* line break"):
        sheet.text(1)
    with pytest.raises(InputError, match="line 2: .* not UTF-8"):
        read_table(save(tmp_path, "id,x\ncaf\xe9,1\n".encode("latin-1"))).text(0)


def test_a_stray_quote_is_text(tmp_path):
    sheet = read_table(save(tmp_path, 'id\tnote\na\t"open\nb\t5" wide\nc\t"so" called\nd\tx\n'))
    assert sheet.text(0) == ["a", "b", "c", "d"]


def test_a_missing_column_gets_the_nearest(tmp_path):
    with pytest.raises(InputError, match="no column 'lable'. Did you mean 'label'"):
        read_table(save(tmp_path, "id,label\na,b\n")).need("lable")


def workbook():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (workbook(), "workbook.*Save the sheet as text"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "workbook.*Save the sheet as text"),
        (gzip.compress(b"a,b\n1,2\n" * 99)[:-9], "truncated or damaged"),
        ("<!DOCTYPE html><p>Not found", "web page"),
        ("", "no rows"),
        ("# only a comment\n,,\n", "no rows"),
        ("id,label\n", "header but no rows"),
        ("id,x\na,1\nb,2\nc,0,5\nd,3\n", "line 4: has 3 cells, and the header 2"),
    ],
    ids=range(8),
)
def test_what_is_no_table_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_table(save(tmp_path, content))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_decode(encoding):
    assert decode("title: α\r\nb\rc".encode(encoding)) == "title: α\nb\nc"


@pytest.mark.parametrize("block", [7, 64, 4096])
def test_a_quoted_cell_keeps_its_comments_and_empty_lines(tmp_path, monkeypatch, block):
    monkeypatch.setattr(lines, "BLOCK", block)
    rows = [[f"r{i}", "one\n# two\n\nthree" if i % 50 == 7 else "plain", i] for i in range(300)]
    sheet = read_table(save(tmp_path, delimited([["id", "note", "x"], *rows])))
    assert sheet.raw(1) == [row[1] for row in rows]
    assert (sheet.numbers(2).tolist(), sheet.lines[-1]) == (list(range(300)), 301 + 6 * 3)


def test_an_open_quote_in_the_first_rows(tmp_path):
    content = "id\tnote\n" + "".join(f"r{i}\t{chr(34) * (i == 100)}open\n" for i in range(130))
    assert len(open_table(save(tmp_path, content)).sample()) == HEAD_ROWS - 1


@pytest.mark.parametrize("form", FORMS)
def test_columns_of_numbers_are_read_as_one_array(tmp_path, form):
    body = open_table(save(tmp_path, FORMS[form](ROWS)))
    file, area = body.sample().need("file"), body.sample().need("area")
    sheet, values = body.read([file], [area, area], max_rows=4)
    assert sheet.text(file) == ["a b.pdb", "007", "é.cif", "d.pdb"]
    assert values.T.tolist() == [[1250.5, 0.125, 3, 17.25]] * 2


def test_a_wide_table_takes_about_the_memory_of_its_array(tmp_path):
    values = np.random.default_rng(0).integers(0, 999, (1500, 500))
    path = save(tmp_path, delimited([[f"g{c}" for c in range(500)], *values.tolist()]))
    body = open_table(path)
    tracemalloc.start()
    found = body.read([0], range(500), max_rows=1500)[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(found, values)
    assert peak < 2 * found.nbytes
    with pytest.raises(InputError, match="limit of 10 rows"):
        open_table(path).read([], [0], max_rows=10)


def test_a_last_column_may_be_empty_in_most_rows(tmp_path):
    content = "structure,ddG (kJ/mol),tool\na,1.5,2\nb,2,\nc,n.b.,\nd,3,\ne,4,\n"
    assert read_table(save(tmp_path, content)).header == ["structure", "ddG (kJ/mol)", "tool"]
