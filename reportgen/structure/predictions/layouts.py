"""Which structure files are models of one prediction job, and where their scores lie. Only names are read."""

import os
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from pathlib import PurePath
from typing import Literal, NamedTuple

from reportgen.structure.io.archives import names_in
from reportgen.structure.io.folders import stem

Role = Literal["iptm", "pae", "plddt"]


class Layout(NamedTuple):
    """How one predictor names its files.

    `model` matches a structure's name without its endings. Its groups fill in the names of the side files:
    `job` names the job, if the folder does not; `key` names the model; and `rank` orders the models.
    """

    predictor: str
    model: str
    side_files: dict[Role, tuple[str, ...]]  # the usual name first
    unmistakable: str  # a pattern for paths that are this predictor's even with no side file beside them


_COLABFOLD_SCORES = ("{job}_scores_{key}.json", "{job}_unrelaxed_{key}_scores.json")
LAYOUTS = (
    Layout(
        "ColabFold",
        r"(?P<job>.+?)_(un)?relaxed_(?P<key>(rank_(?P<rank>\d+)_)?\w*model_\d\w*)(\.r\d+)?",
        {"iptm": _COLABFOLD_SCORES, "pae": _COLABFOLD_SCORES},
        r"relaxed_rank_\d+_[^/]*$",
    ),
    Layout(
        "AlphaFold-Multimer",
        r"(un)?relaxed_(?P<key>model_\d\w*)",
        {"iptm": ("ranking_debug.json",), "pae": ("pae_{key}.json",)},
        r"_multimer[^/]*$",
    ),
    Layout("AlphaFold-Multimer", r"(?P<key>ranked_(?P<rank>\d+))", {"iptm": ("ranking_debug.json",)}, "^$"),
    Layout(
        "AlphaFold Server",
        r"(?P<job>.+)_model_(?P<key>(?P<rank>\d+))",
        {"iptm": ("{job}_summary_confidences_{key}.json",), "pae": ("{job}_full_data_{key}.json",)},
        r"(^|/)fold_[^/]*\.cif[^/]*$",
    ),
    Layout(
        "Boltz",
        r"(?P<job>.+)_model_(?P<key>(?P<rank>\d+))",
        {
            "iptm": ("confidence_{job}_model_{key}.json",),
            "pae": ("pae_{job}_model_{key}.npz",),
            "plddt": ("plddt_{job}_model_{key}.npz",),
        },
        r"boltz_results_[^/]*/predictions/",
    ),
    Layout(
        "Chai",
        r"pred\.(?P<key>model_idx_\d+|rank_(?P<rank>\d+))",
        {"iptm": ("scores.{key}.npz", "scores.{key}.json"), "pae": ("pae.{key}.npy", "pae.{key}.npz")},
        "",
    ),
    Layout(
        "AlphaFold 3",
        r"(?P<prefix>((?P<job>.+?)_)??(seed-\d+_sample-\d+_|ranked_(?P<rank>\d+)_)?)model",
        {"iptm": ("{prefix}summary_confidences.json",), "pae": ("{prefix}confidences.json",)},
        r"seed-\d+_sample-\d+",
    ),
)
_SAMPLE = re.compile(r"seed-\d+_sample-\d+")  # AlphaFold 3 keeps each sample in such a folder
# The Server and ColabFold keep the templates that they used among their results.
_TEMPLATE = re.compile(r"(^|/)templates/[^/]*_template_hit_[^/]*$|_env/templates_\d+/")


class SideFile(NamedTuple):
    role: Role
    name: str  # in the model's folder
    present: bool


class Model(NamedTuple):
    path: str
    folder: str  # of its side files: its own or, for a link, perhaps its target's
    key: str  # two files with one key are one model, such as before and after relaxing
    rank: int | None  # where the name tells it; lower is better
    side_files: tuple[SideFile, ...]  # that of the ipTM first

    @property
    def missing(self) -> list[str]:
        """The B-factors hold the pLDDT too, so its file is never missed."""
        absent = (side.name for side in self.side_files if not side.present and side.role != "plddt")
        return list(dict.fromkeys(absent))


class Job(NamedTuple):
    predictor: str
    folder: str
    own_name: str  # empty if the files' names do not hold the job's
    models: tuple[Model, ...] = ()

    @property
    def name(self) -> str:
        return self.own_name or PurePath(os.path.abspath(self.folder)).name.removesuffix(".zip")  # noqa: PTH100 (Path's follows links)


Listing = Callable[[str], dict[str, str]]


def entries(folder: str) -> dict[str, str]:
    """The names in a folder or zip, by what they would be called if they were not compressed."""
    names = sorted(names_in(folder or "."), reverse=True)  # a plain file wins over its compressed twin
    return {re.sub(r"\.(gz|xz|bz2)$", "", name): name for name in names}


def side_file(role: Role, names: Sequence[str], beside: dict[str, str]) -> SideFile:
    """The first of `names` that exists; else the first, marked as missing."""
    found = next((beside[name] for name in names if name in beside), None)
    return SideFile(role, found or names[0], found is not None)


def jobs_among(files: Sequence[str]) -> list[Job | str]:
    """The files in their order, with the models of each job replaced by the job, where its first one stood.

    A name such as `x_model_0.cif` proves nothing. Files are a job if a side file lies beside one of them or,
    failing that, if no other program names its files so.
    """
    listing = lru_cache(4)(entries)
    candidates: dict[Job, list[Model]] = {}
    unmistakable = []
    for path in files:
        places = [path, os.path.realpath(path)] if os.path.islink(path) else [path]  # noqa: PTH114 (Path's can raise)
        for place, layout in product(places, LAYOUTS):
            if match := re.fullmatch(layout.model, stem(place)):
                job, model = _recognise(place, layout, match.groupdict(), listing)
                candidates.setdefault(job, []).append(model._replace(path=path))
                if _is_unmistakable(place, layout, listing(job.folder)):
                    unmistakable.append(job)
    proven = [job for job, models in candidates.items() if any(map(_has_side_file, models))]
    job_of: dict[str, Job] = {}
    for job in [*proven, *unmistakable]:
        for model in candidates[job]:
            job_of.setdefault(model.path, job)
    wanted = [path for path in files if not (job_of and _TEMPLATE.search(PurePath(path).as_posix()))]
    found = dict.fromkeys(job_of.get(path, path) for path in wanted)
    return [one._replace(models=tuple(candidates[one])) if isinstance(one, Job) else one for one in found]


def _is_unmistakable(path: str, layout: Layout, in_job: dict[str, str]) -> bool:
    if layout.predictor == "AlphaFold 3" and any(name.endswith("ranking_scores.csv") for name in in_job):
        return True
    return bool(re.search(layout.unmistakable, PurePath(path).as_posix()))


def _has_side_file(model: Model) -> bool:
    return any(side.present for side in model.side_files)


def _recognise(path: str, layout: Layout, parts: dict[str, str], listing: Listing) -> tuple[Job, Model]:
    folder = beside = os.path.dirname(path)  # noqa: PTH120 (keeps the user's spelling)
    side_files = tuple(
        side_file(role, [name.format(**parts) for name in names], listing(folder))
        for role, names in layout.side_files.items()
    )
    name, rank = parts.get("job") or "", int(parts["rank"]) if parts.get("rank") else None
    if layout.predictor == "AlphaFold 3":
        if _SAMPLE.fullmatch(PurePath(folder).name):
            folder = os.path.dirname(folder)  # noqa: PTH120
            name = name or _name_of_best(layout, listing(folder))
        elif not _SAMPLE.search(parts["prefix"]):
            rank = rank or 0  # the best sample is stored again, above the others
    return Job(layout.predictor, folder, name), Model(path, beside, parts.get("key", path), rank, side_files)


def _name_of_best(layout: Layout, beside: dict[str, str]) -> str:
    """Early AlphaFold 3 calls each sample `model.cif`, and names only its copy of the best."""
    matches = (re.fullmatch(layout.model, stem(name)) for name in beside)
    return next((match["job"] or "" for match in matches if match), "")
