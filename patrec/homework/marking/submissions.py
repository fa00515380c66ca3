"""The files that were handed in: in folders or zip files, at any depth. Nothing is unpacked."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO

from patrec.data.table_files import decoded
from patrec.errors import InputError
from patrec.homework.marking.answer_cells import Contents, Damaged, read_notebook, stamps_in

MOST_BYTES, MOST_FILES, MOST_ZIP_DEPTH = 50_000_000, 50_000, 3
MOST_INNER_FILES = 1000  # of a zip file within a zip file
MOST_SWELLING = 200  # how many times its packed size a file may be; a notebook is under 20
LITTER = re.compile(
    r"\.ipynb_checkpoints|\.virtual_documents|\.git|\.venv|__pycache__|patrec-answers"
    r"|__MACOSX|\.DS_Store|\._.*|\.?~.*|Thumbs\.db|desktop\.ini"
)
NOT_A_NOTEBOOK = "it is not a notebook"

Opener = Callable[[], IO[bytes]]


@dataclass(eq=False)
class File:
    name: str  # its path within the submissions
    modified: tuple[int, ...] = ()
    contents: Contents | None = None
    trouble: str = ""  # why there are no contents
    stamps: set[tuple[int, str]] = field(default_factory=set)
    outcome: str = ""


def files_in(source: Path, skipped: Collection[Path] = ()) -> Iterator[File]:
    """Every file in a folder or a zip file, other than those in the `skipped` folders."""
    if not source.exists():
        raise InputError(f"{source} was not found")
    paths = [source] if source.is_file() else _paths(source, {p.resolve() for p in skipped})
    for path in paths:
        name = path.name if path == source else path.relative_to(source).as_posix()
        name = name.encode("utf-8", "replace").decode("utf-8")
        if path != source and (path.is_symlink() or not path.is_file()):
            yield File(name, trouble="it is a link, or cannot be opened")
        else:
            modified = datetime.fromtimestamp(max(path.stat().st_mtime, 86400)).timetuple()[:6]
            yield from _read(name, modified, partial(io.FileIO, path), 0, 1)


def _paths(source: Path, skipped: set[Path]) -> list[Path]:
    found: list[Path] = []

    def unopened(error: OSError) -> None:
        found.append(Path(error.filename))

    for root, folders, names in os.walk(source, onerror=unopened):
        names += [name for name in folders if Path(root, name).is_symlink()]
        folders[:] = [
            name
            for name in folders
            if not LITTER.fullmatch(name) and Path(root, name).resolve() not in skipped
        ]
        found += [Path(root, name) for name in names if not LITTER.fullmatch(name)]
        if len(found) > MOST_FILES:
            raise InputError(f"{source} holds over {MOST_FILES:,} files; is it the right folder?")
    return sorted(found)


def _read(
    name: str, modified: tuple[int, ...], opener: Opener, depth: int, swelling: float
) -> Iterator[File]:
    file = File(name, modified)
    try:
        with opener() as stream:
            if name.lower().endswith(".zip") and depth < MOST_ZIP_DEPTH:
                yield from _unzipped(
                    name, io.BytesIO(_whole(stream)) if depth else stream, depth, swelling
                )
                return
            start = stream.read(64)
            if not name.lower().endswith(".ipynb") and not re.match(rb'\W*{\s*"', start):
                raise Damaged(NOT_A_NOTEBOOK)
            raw = start + _whole(stream)
        file.stamps = stamps_in(raw[:100_000].decode("latin-1"))  # even a torn file has an owner
        file.contents = read_notebook(raw)
        file.stamps = file.contents.stamps
    except Damaged as error:
        file.trouble = str(error)
    except Exception:  # zipfile passes on whatever a damaged archive causes
        file.trouble = "it is damaged, locked, or protected by a password"
    yield file


def _whole(stream: IO[bytes]) -> bytes:
    blocks = []
    while block := stream.read(100_000):
        blocks.append(block)
        if 100_000 * len(blocks) > MOST_BYTES:
            raise Damaged(f"it is over {MOST_BYTES // 10**6} MB")
    return b"".join(blocks)


def _unzipped(name: str, stream: IO[bytes], depth: int, swelling: float) -> Iterator[File]:
    with zipfile.ZipFile(stream) as archive:
        members = [
            member
            for member in archive.infolist()
            if not member.is_dir() and not any(map(LITTER.fullmatch, member.filename.split("/")))
        ]
        if len(members) > (MOST_INNER_FILES if depth else MOST_FILES):
            raise Damaged("it holds too many files")
        for member in members:
            inner = f"{name}/{_member_name(member)}"
            swollen = swelling * max(1, member.file_size / max(1, member.compress_size))
            if swollen > MOST_SWELLING:
                yield File(inner, trouble="it unpacks to too much")
            else:
                opener = partial(archive.open, member)
                yield from _read(inner, member.date_time, opener, depth + 1, swollen)


def _member_name(member: zipfile.ZipInfo) -> str:
    """Chinese Windows writes names in its own encoding, which zipfile takes for cp437."""
    if not member.flag_bits & 0x800 and not member.filename.isascii():
        with suppress(InputError, UnicodeError):
            return decoded("", member.filename.encode("cp437"))
    return member.filename
