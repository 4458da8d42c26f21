"""Write the shipped feature table and the bundled model again: `python tools/refit_interface_model.py`."""

import argparse
import gzip
import io

from reportgen.core.cache import Cache
from reportgen.core.files import bundled, write_atomic
from reportgen.core.workers import Workers, available_cores
from reportgen.structure.classification import classifier, labelled

TABLE = "interfaces.tsv.gz"


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the bundled model to the shipped feature table.")
    parser.add_argument(
        "--measure", nargs=2, metavar=("LABELS", "FOLDER"), help="first write that table again"
    )
    source = parser.parse_args().measure
    if source:
        with Workers(available_cores()) as workers:
            table = labelled.from_structures(source[0], source[1], workers, Cache.default()).table()
        packed = io.BytesIO()
        with gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as stream:
            stream.write(table.to_tsv().encode())
        write_atomic(bundled(TABLE), packed.getvalue())
    model = classifier.fit(*labelled.from_features(bundled(TABLE)).training_set())
    classifier.save(model, bundled(classifier.BUNDLED))


if __name__ == "__main__":
    main()
