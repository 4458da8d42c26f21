"""Write the shipped tables and the bundled model again: `python tools/refit_interface_model.py`."""

import argparse
import gzip
import io

import numpy as np

from reportgen.core.cache import Cache
from reportgen.core.files import bundled, write_atomic
from reportgen.core.workers import Workers, available_cores
from reportgen.structure.classification import classifier, labelled

CONTACTS, ENERGIES = "interface_contacts.tsv.gz", "interfaces.tsv.gz"


def write_table(name: str, rows: labelled.Labelled) -> None:
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as stream:
        stream.write(rows.table().to_tsv().encode())
    write_atomic(bundled(name), packed.getvalue())


def interfaces(rows: labelled.Labelled) -> list[tuple[str, str]]:
    return list(zip(rows.about["file"], rows.about["chains"]))


def write_tables(labels: str, folder: str) -> None:
    """The table with energies keeps its interfaces, which are some of the label table's."""
    with Workers(available_cores()) as workers:
        rows = labelled.from_structures(labels, folder, workers, Cache.default())
    write_table(CONTACTS, rows._replace(features=None))
    row_of = {interface: row for row, interface in enumerate(interfaces(rows))}
    kept = rows.take(np.array([row_of[one] for one in interfaces(labelled.from_features(bundled(ENERGIES)))]))
    write_table(
        ENERGIES, kept._replace(about={name: kept.about[name] for name in kept.about if name != "split"})
    )


def fit_to_develop(rows: labelled.Labelled) -> classifier.Model:
    return classifier.fit(*rows.take(np.array(rows.about["split"]) == "develop").training_set())


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Fit the bundled model to the develop rows of the shipped table."
    )
    parser.add_argument(
        "--measure", nargs=2, metavar=("LABELS", "FOLDER"), help="first write the tables again"
    )
    if source := parser.parse_args().measure:
        write_tables(*source)
    classifier.save(fit_to_develop(labelled.from_features(bundled(CONTACTS))), bundled(classifier.BUNDLED))


if __name__ == "__main__":
    main()
