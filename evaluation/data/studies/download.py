"""Fetching a study's files from its authors, by the addresses and hashes in ``manifest.csv``."""

import csv
import os
from contextlib import suppress
from importlib import resources
from pathlib import Path

import pooch
import requests
from rich.console import Console
from rich.progress import track

from limited_info_envs import InputError

FOLDER_VARIABLE = "LIMITED_INFO_DATA"


class DataUnavailableError(InputError):
    """A study's files are neither on disk nor to be had from the network."""


def data_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or pooch.os_cache("limited-info-envs")).expanduser().absolute()


def manifest(study: str) -> list[dict[str, str]]:
    lines = resources.files(__package__).joinpath("manifest.csv").read_text("utf-8").splitlines()
    return [entry for entry in csv.DictReader(lines) if entry["dataset"] == study]


def missing(study: str) -> list[dict[str, str]]:
    """The manifest's entries for the files that are not on disk."""
    return [entry for entry in manifest(study) if not (data_folder() / study / entry["file"]).is_file()]


def fetch(study: str) -> list[Path]:
    """The study's files, checked against their hashes, after downloading those that are missing.

    A file takes its name only once it is complete and checked, so after an interruption the rest is fetched.
    One that is there but differs from the published file may hold somebody's edits, and is never replaced.
    """
    entries = manifest(study)
    folder = data_folder() / study
    for entry in entries:
        if (path := folder / entry["file"]).is_file() and _digest(path) != entry["sha256"]:
            raise DataUnavailableError(
                f"{path} differs from the published file. Move it away, and the published one is downloaded; an edited "
                "copy can be read as a file of your own"
            )
    store = pooch.Pooch(
        folder,
        base_url="",
        registry={entry["file"]: f"sha256:{entry['sha256']}" for entry in entries},
        urls={entry["file"]: entry["url"] for entry in entries},
        retry_if_failed=1,
    )
    # The bar, on standard error, takes the place of pooch's line for each file.
    logger, console, level = (
        pooch.get_logger(),
        Console(stderr=True, quiet=not missing(study)),
        pooch.get_logger().level,
    )
    logger.setLevel("WARNING")
    try:
        for entry in track(missing(study), f"Downloading {study}", console=console, disable=console.quiet):
            _share(Path(store.fetch(entry["file"])))
        return [folder / entry["file"] for entry in entries]
    except (OSError, ValueError) as error:
        raise DataUnavailableError(_what_to_put_where(study, folder, entries, error)) from None
    finally:
        logger.setLevel(level)


def _digest(path: Path) -> str:
    try:
        return str(pooch.file_hash(path))
    except OSError as error:
        raise DataUnavailableError(f"cannot read {path}: {error.strerror}") from None


def _share(path: Path) -> None:
    """pooch's temporary file is private. Whoever may read its folder may read the download."""
    with suppress(OSError):  # Some file systems have no permissions.
        path.chmod(path.parent.stat().st_mode & 0o664)


def _cause(error: Exception) -> str:
    if not isinstance(error, requests.RequestException):
        return "a download did not match its hash" if isinstance(error, ValueError) else f"saving failed ({error})"
    address = str(error.request.url) if error.request else "the server"
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"{address} answered {error.response.status_code} {error.response.reason}"
    causes = {
        requests.exceptions.SSLError: f"the certificate of {address} could not be checked",
        requests.exceptions.ProxyError: f"the proxy did not let us reach {address}",
        requests.Timeout: f"{address} did not answer in time",
        requests.ConnectionError: f"there is no connection to {address}",
    }
    return next((cause for kind, cause in causes.items() if isinstance(error, kind)), "the transfer broke off")


def _what_to_put_where(study: str, folder: Path, entries: list[dict[str, str]], error: Exception) -> str:
    lines = [f"could not download the {study} data: {_cause(error)}. Save these files yourself:"]
    for entry in entries:
        path = folder / entry["file"]
        if not path.is_file():
            lines.append(f"  {path}\n    from {entry['url']}")
    lines.append(f"or set {FOLDER_VARIABLE} to a folder that holds them under {study}/.")
    return "\n".join(lines)
