from dataclasses import dataclass
from typing import Literal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reportgen.core.errors import InputError
from reportgen.spec.inputs import Folders
from reportgen.spec.loader import Loader, as_text
from reportgen.spec.schema import Settings, Source, key


@dataclass(frozen=True, kw_only=True)
class Toy(Settings):
    network: Source = key("The network")
    C: float = key("", 1.0, low=0)
    chain: str = key("", "A")
    folds: int = key("", 10, low=2, high=100)
    min_weight: float | None = key("", None)
    negatives: int | Literal["all"] = key("", 100)
    methods: tuple[Literal["svm", "svm+rvm"], ...] = key("", ("svm",))
    size: Literal[2, 3] = key("", 3)


HEAD = "experiments:\n  one:\n    kind: toy\n    network: net.tsv\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spec")
    (folder / "net.tsv").touch()
    return folder


@pytest.fixture(scope="module")
def loader(folder):
    return Loader(["toy"], lambda kind: Toy, Folders([folder]))


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("C: 1e-3", "C", 0.001),
        ("c: 1E96", "C", 1e96),
        ("chain: 1e96", "chain", "1e96"),
        ("chain: NO", "chain", "NO"),
        ("chain: 010", "chain", "010"),
        ("chain: 'null'", "chain", "null"),
        ("folds: 010", "folds", 10),
        ("Folds: '5'", "folds", 5),
        ("folds:", "folds", 10),
        ("min-weight: .5", "min_weight", 0.5),
        ("negatives: ALL", "negatives", "all"),
        ("negatives: 1e3", "negatives", 1000),
        ("methods: SVM + RVM", "methods", ("svm+rvm",)),
        ("size:\N{NO-BREAK SPACE}2", "size", 2),
        ("simulated: Yes", "simulated", True),
    ],
)
def test_values_take_their_fields_type(loader, line, name, value):
    found = getattr(loader.parse(f"{HEAD}    {line}\n", "s.yaml").experiments[0].settings, name)
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (HEAD + "    fold: 5", 5, "Did you mean 'folds'"),
        (HEAD + "    folds: 5\n    folds: 6", 6, "repeated (first on line 5)"),
        (HEAD + "    folds: 1", 5, "at least 2"),
        (HEAD + "    folds: 2.5", 5, "a whole number"),
        (HEAD + "    folds: [1, 2]", 5, "one value"),
        (HEAD + "    C: 0,5", 5, "decimals with a point"),
        (HEAD + "    C: .nan", 5, "a number"),
        (HEAD + "    C: 1e999", 5, "a number"),
        (HEAD + "    methods: []", 5, "empty list"),
        (HEAD + "    methods:\n      - svm\n      - svm+rmv", 7, "Did you mean 'svm+rvm'"),
        (HEAD + "    methods: [svm, svm]", 5, "twice"),
        (HEAD + "\tfolds: 5", 5, "not tabs"),
        (HEAD + "    chain: \x07", 5, "control character"),
        (HEAD + "    chain: !!python/object/apply:os.getcwd []", 5, "tags"),
        (HEAD + "    chain: &a [*a]", 5, "no finished anchor"),
        (HEAD + "    chain: " + "[" * 100_000, 5, "nested deeper"),
        (HEAD + "  ONE:\n    kind: toy", 5, "taken"),
        (HEAD.replace("net.tsv", "gone.tsv"), 4, "no such file"),
        (HEAD.replace("net.tsv", "bundled:../README.md"), 4, "no bundled file"),
        (HEAD.replace("toy", "tyo"), 3, "Did you mean 'toy'"),
        (HEAD.replace("kind", "knid"), 3, "Did you mean 'kind'"),
        (HEAD.replace("    network: net.tsv\n", ""), 2, "has no 'network'"),
        (HEAD.replace("one", "../one"), 2, "cannot name a folder"),
        (HEAD.replace("one", "methods"), 2, "taken"),
        ("experiment:\n  a: 1", 1, "Did you mean 'experiments'"),
        ("title: x", 1, "no experiments"),
        ("- a", 1, "key: value"),
        ("# nothing", None, "empty"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_errors_name_the_line_and_the_remedy(loader, text, line, words):
    with pytest.raises(InputError) as caught:
        loader.parse(text, "s.yaml")
    assert (caught.value.path, caught.value.line) == ("s.yaml", line)
    assert words in str(caught.value)


def test_alias_bombs_and_huge_files_are_refused(loader, tmp_path):
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}, *a{i - 1}]\n" for i in range(1, 90))
    with pytest.raises(InputError, match="expands past"):
        loader.parse(bomb, "s.yaml")
    (tmp_path / "big.yaml").write_text(HEAD + "# padding\n" * 200_000)
    with pytest.raises(InputError, match="larger than the limit"):
        loader.load(tmp_path / "big.yaml")


def test_merge_keys_share_settings(loader):
    text = HEAD.replace("one:", "one: &base") + "    folds: 4\n  two:\n    <<: *base\n    folds: 5\n"
    assert [e.settings.folds for e in loader.parse(text, "s").experiments] == [4, 5]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_usual_saved_form_is_the_same_spec(loader, tmp_path, encoding, ending):
    text = "title: Café\n" + HEAD
    (tmp_path / "s.yaml").write_bytes(text.replace("\n", ending).encode(encoding))
    assert loader.load(tmp_path / "s.yaml") == loader.parse(text, "s")


def test_a_legacy_byte_is_refused_only_where_it_is_used(loader, tmp_path):
    (tmp_path / "s.yaml").write_bytes(f"# café\n{HEAD}".encode("cp1252"))
    assert loader.load(tmp_path / "s.yaml") == loader.parse(f"\n{HEAD}", "s")
    (tmp_path / "s.yaml").write_bytes(f"{HEAD}title: café".encode("cp1252"))
    with pytest.raises(InputError, match="line 5.*UTF-8"):
        loader.load(tmp_path / "s.yaml")


def test_the_published_spec_loads_the_same_and_hides_local_paths(loader, folder):
    text = (
        HEAD.replace("net.tsv", str(folder / "net.tsv"))
        + "    chain: 'null'\n    C: 1e-7\n    negatives: all"
    )
    spec = loader.parse(text, "s")
    assert str(folder) not in as_text(spec)
    assert loader.parse(as_text(spec), "s").experiments[0].settings == spec.experiments[0].settings


@dataclass(frozen=True, kw_only=True)
class WholeDefaults(Settings):
    cost: float = key("A cost", 1)
    shares: tuple[float, ...] = key("Some shares", (0, 0.5))


def test_the_published_spec_is_published_again_as_the_same_text(tmp_path):
    loader = Loader(["toy"], lambda kind: WholeDefaults, Folders([tmp_path]))
    published = as_text(loader.parse("experiments: {a: {kind: toy}}", "s"))
    assert as_text(loader.parse(published, "s")) == published


@given(st.integers(0, len(HEAD)), st.text(alphabet=" \n\t:-[]{},&*!|>'\"#<?%@\\a0.", max_size=12))
def test_any_damage_gives_a_spec_or_an_input_error(loader, position, insert):
    try:
        spec = loader.parse(HEAD[:position] + insert + HEAD[position:], "s")
    except InputError as error:
        assert error.path == "s"
    else:
        assert spec.experiments[0].kind == "toy"
