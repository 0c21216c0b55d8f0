"""A Parquet file."""

from itertools import accumulate
from pathlib import Path

from evaluation.data.files.formats.limits import NUMBER_BYTES, check_bytes, check_shape, parsing
from evaluation.data.files.formats.tables import Cells, numbered_rows

_ROWS_AT_ONCE = 256


def read_parquet(path: Path) -> Cells:
    with parsing("a Parquet file"):
        from pyarrow import parquet, schema, string, types

        about = parquet.read_metadata(path)
        check_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        chunks = [(group.column(place), column) for group in groups for place, column in enumerate(about.schema)]
        # A run of equal values takes no room in the file, even before compression.
        in_memory = sum(chunk.num_values * max(NUMBER_BYTES, column.length) for chunk, column in chunks)
        check_bytes(max(in_memory, sum(chunk.total_uncompressed_size for chunk, _ in chunks)))
        # Text is read as a dictionary, which holds a long word on many rows once. Text that is stored as differences
        # cannot be, so it is measured first.
        deltas = {column.path for chunk, column in chunks if any("_BYTE_ARRAY" in each for each in chunk.encodings)}
        with parquet.ParquetFile(path, read_dictionary=[*{column.path for column in about.schema} - deltas]) as file:
            for size in accumulate(batch.nbytes for batch in file.iter_batches(_ROWS_AT_ONCE, columns=[*deltas])):
                check_bytes(size)
            table = file.read()
        # Python has no object for some dates, and they are only ever read as names.
        fields = [each.with_type(string()) if types.is_date(each.type) else each for each in table.schema]
        # Without pandas' own metadata, an index becomes columns.
        return Cells(numbered_rows(table.cast(schema(fields)).to_pandas(ignore_metadata=True)))
