"""A Parquet file."""

from pathlib import Path

from evaluation.data.files.formats.limits import check_bytes, check_shape, parsing
from evaluation.data.files.formats.tables import Cells, numbered_rows


def read_parquet(path: Path) -> Cells:
    with parsing("a Parquet file"):
        from pyarrow import parquet

        about = parquet.read_metadata(path)
        check_shape(about.num_rows, about.num_columns)
        check_bytes(sum(about.row_group(number).total_byte_size for number in range(about.num_row_groups)))
        # Text stays a dictionary, so a long word on many rows is held once. An index becomes columns.
        with parquet.ParquetFile(path, read_dictionary=about.schema.names) as file:
            return Cells(numbered_rows(file.read().to_pandas(ignore_metadata=True)))
