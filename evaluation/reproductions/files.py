"""Reading a file of choices for a reproduction, which takes none of the reader's options."""

from typing import Any

from evaluation.data.dataset import Dataset
from evaluation.data.files.choices import read_choices
from evaluation.data.files.sources import Source
from limited_info_envs import InputError

_NO_OPTIONS = (
    "A reproduction takes no options for reading, though, so change the file itself until "
    "limited-info check reads it with no option but --game"
)


def read_as_it_is(source: Source, game: object, **fixed: Any) -> Dataset:
    try:
        return read_choices(source, game, **fixed)
    except InputError as error:
        raise InputError(f"{error}. {_NO_OPTIONS}" if " --" in str(error) else str(error)) from None
