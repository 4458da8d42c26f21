"""Write the shipped alanine scans and the bundled model again: `python tools/refit_hot_spot_model.py`."""

import argparse
import gzip

from reportgen.core.cache import Cache
from reportgen.core.files import bundled, write_atomic
from reportgen.core.tables.reader import read_table
from reportgen.core.workers import Workers
from reportgen.structure.hot_spots import measured, model
from reportgen.structure.hot_spots.mutations import Columns, read_mutations


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the bundled model to the shipped table's develop rows.")
    parser.add_argument(
        "--measure", nargs=2, metavar=("MUTATIONS", "FOLDER"), help="first write that table again"
    )
    if source := parser.parse_args().measure:
        sheet, columns = read_table(source[0]), Columns(compare=measured.SHIPPED_RIVALS)
        mutations, _ = read_mutations(sheet, columns)
        with Workers(1) as workers:
            data, left_out = measured.from_structures(
                sheet, mutations, columns, source[1], workers, Cache.default()
            )
        print(f"Kept {len(data.mutations)} of {len(sheet)} rows. Left out: {dict(left_out) or 'none'}")
        write_atomic(bundled(measured.SHIPPED), gzip.compress(data.table().to_tsv().encode(), mtime=0))
    training = measured.shipped_training_set()
    write_atomic(bundled(model.BUNDLED), model.encode(model.fit(training.terms, training.ddg).model))


if __name__ == "__main__":
    main()
