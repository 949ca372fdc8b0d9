"""Fetch a URL whole, or not at all."""

import time
from collections.abc import Iterator
from http import HTTPStatus

import requests
import urllib3

from pipeline.data.cells import Origin
from pipeline.data.io.packing import collected, size_text

MAX_DOWNLOAD_BYTES = 10**9
STALL_SECONDS = 30.0
TOTAL_SECONDS = 600.0
PAUSES = (1.0, 3.0)  # before each new try
RETRY_WITHIN_SECONDS = 45.0
PASSING_FAULTS = (408, 429, 500, 502, 503, 504)


def download(url: str, origin: Origin) -> bytes:
    """Messages give the cause in our words: those of the libraries quote the URL and its token."""
    started = time.monotonic()
    for pause in (*PAUSES, None):
        try:
            with requests.get(url, stream=True, timeout=STALL_SECONDS) as response:
                if response.ok:
                    return _body(response, origin, started)
                cause = f"the server answered {_status(response.status_code)}"
                if response.status_code not in PASSING_FAULTS:
                    raise origin.fault(f"{cause}; check the address, and any token in it")
        except requests.exceptions.SSLError:
            raise origin.fault(
                "the server's certificate is not trusted; for a private authority, set "
                "REQUESTS_CA_BUNDLE to its file"
            ) from None
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            cause = f"timed out: the server sent nothing for {STALL_SECONDS:g} seconds"
        except urllib3.exceptions.HTTPError:
            cause = "the download was cut off before its end"
        except requests.ConnectionError:
            cause = "could not connect to the server"
        except requests.RequestException as error:
            raise origin.fault(f"it cannot be fetched ({type(error).__name__})") from None
        if pause is None or time.monotonic() - started > RETRY_WITHIN_SECONDS:
            break
        time.sleep(pause)
    raise origin.fault(f"{cause}; check the address, or try again later")


def _body(response: requests.Response, origin: Origin, started: float) -> bytes:
    def chunks() -> Iterator[bytes]:
        while chunk := response.raw.read1(2**20, decode_content=True):
            if time.monotonic() - started > TOTAL_SECONDS:
                raise origin.fault(f"timed out: the download took over {TOTAL_SECONDS:g} seconds")
            yield chunk

    too_large = origin.fault(
        f"the download is over the limit of {size_text(MAX_DOWNLOAD_BYTES)}; ask for less of it"
    )
    promised = response.headers.get("Content-Length", "")
    if promised.isdecimal() and int(promised) > MAX_DOWNLOAD_BYTES:
        raise too_large
    return collected(chunks(), MAX_DOWNLOAD_BYTES, too_large)


def _status(code: int) -> str:
    phrases = {status.value: status.phrase for status in HTTPStatus}
    return f"{code} {phrases.get(code, '')}".strip()
