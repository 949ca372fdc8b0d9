"""From a file's bytes to what they hold: unpacked, within limits, and as UTF-8."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

import pyarrow as pa

from pipeline.data.cells import Origin
from pipeline.errors import ConfigError, DataError
from pipeline.results.messages import say

MAX_FILE_BYTES = 2 * 10**9
# Past this size, a file may unpack to no more than MAX_RATIO times its packed size.
ALWAYS_UNPACKED_BYTES = 200 * 10**6
MAX_RATIO = 200
OPENERS: dict[bytes, Callable[[io.BytesIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda packed: pa.CompressedInputStream(packed, "zstd"),
}
ZIP = b"PK\x03\x04"
WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
DAMAGE = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
# A word or two fit several encodings about as well. This one is by far the commonest.
USUAL_ENCODING, USUAL_ODDS = "Windows-1252", 1.25
WORD = re.compile(rb"[\x40-\xff]{3,}|[\x80-\xff]{2}")


def unpacked(data: bytes, origin: Origin) -> bytes:
    """A workbook is a zip archive too; it is checked for size and left as it is."""
    limit = min(MAX_FILE_BYTES, max(ALWAYS_UNPACKED_BYTES, MAX_RATIO * len(data)))
    too_large = origin.fault(
        f"it unpacks to more than {size_text(limit)}, the limit for a file of its size; save "
        "the columns in use as Parquet"
    )
    try:
        if data.startswith(ZIP):
            archive = zipfile.ZipFile(io.BytesIO(data))
            if sum(member.file_size for member in archive.infolist()) > limit:
                raise too_large
            if WORKBOOK_PARTS & set(archive.namelist()):
                return data
            stream = archive.open(_only_member(archive, origin))
        elif opener := next((o for mark, o in OPENERS.items() if data.startswith(mark)), None):
            stream = opener(io.BytesIO(data))
        else:
            return data
        with stream:
            inner = collected(iter(lambda: stream.read(2**20), b""), limit, too_large)
    except DAMAGE as error:
        raise origin.fault(
            f"it is damaged, cut off or locked ({error}); save or fetch it again"
        ) from None
    if inner.startswith(ZIP) and not data.startswith(ZIP):
        return unpacked(inner, origin)
    if inner.startswith(ZIP):
        raise origin.fault("it holds a workbook or another archive; unpack it first")
    return inner


def collected(chunks: Iterable[bytes], limit: int, too_large: DataError) -> bytes:
    """Gathered on disk, so that what turns out too large never fills the memory."""
    with TemporaryFile() as file:
        for chunk in chunks:
            file.write(chunk)
            if file.tell() > limit:
                raise too_large
        file.seek(0)
        return file.read()


def as_utf8(data: bytes, origin: Origin, charset: str = "") -> bytes:
    """`charset` is what a server says. Many say the same of every file, so UTF-8 comes first."""
    encoding = origin.source.encoding
    if not encoding and b"\0" not in data[:4]:
        with suppress(pa.ArrowInvalid):  # checked in place, without a decoded copy
            offsets = pa.array([0, len(data)]).buffers()[1]
            buffers = [None, offsets, pa.py_buffer(data)]
            pa.Array.from_buffers(pa.large_string(), 1, buffers).validate(full=True)
            return data.removeprefix(codecs.BOM_UTF8)
    if charset and not encoding:
        with suppress(LookupError, UnicodeError):
            # As in a browser, Latin-1 stands for Windows-1252.
            charset = "cp1252" if codecs.lookup(charset).name == "iso8859-1" else charset
            return data.decode(charset).removeprefix("\ufeff").encode()
    try:
        return data.decode(encoding or _detected(data, origin)).removeprefix("\ufeff").encode()
    except LookupError:
        raise ConfigError(
            f"`{encoding}` is not an encoding; try utf-8 or windows-1252", (*origin.key, "encoding")
        ) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise origin.fault(
            f"line {line} is not {encoding or 'readable'} text; set `encoding` under `dataset`"
        ) from None


def size_text(size: int) -> str:
    return f"{size / 10**9:.3g} GB" if size >= 10**9 else f"{size / 10**6:.3g} MB"


def _detected(data: bytes, origin: Origin) -> str:
    import chardet

    sample = data
    if b"\0" not in data[:1000]:  # as there is in UTF-16, and in what is not text
        # Only words show an encoding: a lone £ is a letter in others. They may be far down.
        words = dict.fromkeys(word[0] for word in WORD.finditer(data) if not word[0].isascii())
        sample = b" ".join(words)
    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        empty_input_encoding=USUAL_ENCODING,
    )
    odds = {USUAL_ENCODING: USUAL_ODDS}
    encoding = max(guesses, key=lambda g: g["confidence"] * odds.get(g["encoding"] or "", 1))[
        "encoding"
    ]
    if not encoding:
        raise origin.fault(
            "it is not CSV, Excel, Parquet, JSON, Stata or SPSS; save it as one of those"
        )
    origin.note(say("data.encoding", encoding=encoding))
    return encoding


def _only_member(archive: zipfile.ZipFile, origin: Origin) -> str:
    names = [n for n in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", n)]
    if len(names) != 1:
        raise origin.fault(f"the archive holds {len(names)} files; unpack the one to be read")
    return names[0]
