"""Fetch a URL whole, or not at all."""

import gzip
import io
import re
import ssl
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message as MimeHeaders
from http import HTTPStatus

import requests
import urllib3

from pipeline.data.cells import Origin
from pipeline.data.io.packing import collected, size_text

MAX_DOWNLOAD_BYTES = 10**9
STALL_SECONDS = 30.0
TOTAL_SECONDS = 600.0
PAUSES = (1.0, 3.0)  # before each new try, unless the server asks for longer
RETRY_WITHIN_SECONDS = 90.0
WHOLE = (200, 203)
PASSING_FAULTS = (202, 408, 429, 500, 502, 503, 504)


def download(url: str, origin: Origin) -> tuple[bytes, str]:
    """The body, and any charset that the server states.

    Messages give the cause in our words: those of the libraries quote the URL and its token.
    """
    started, headers = time.monotonic(), {"Accept-Encoding": "gzip"}
    for pause in (*PAUSES, None):
        asked_to_wait = 0.0
        try:
            with requests.get(url, headers=headers, stream=True, timeout=STALL_SECONDS) as response:
                _refuse_part(response, origin)
                if response.status_code in WHOLE:
                    return _body(response, origin, started), _charset(response)
                cause = f"the server answered {_status(response.status_code)}"
                if response.status_code not in PASSING_FAULTS:
                    raise origin.fault(f"{cause}; check the address, and any token in it")
                if asked_to_wait := _retry_after(response):
                    cause += f", and asks for a wait of {asked_to_wait:,.0f} seconds"
        except requests.exceptions.SSLError as error:
            if _is_about_certificate(error):
                raise origin.fault(
                    "the server's certificate is not trusted; for a private authority, set "
                    "REQUESTS_CA_BUNDLE to its file"
                ) from None
            cause = "a secure connection could not be set up"
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            cause = f"timed out: the server sent nothing for {STALL_SECONDS:g} seconds"
        except (ValueError, requests.TooManyRedirects):
            raise origin.fault(
                "its address, or one that the server redirects to, is malformed or leads in a "
                "circle; check the address"
            ) from None
        except (urllib3.exceptions.HTTPError, EOFError, zlib.error, gzip.BadGzipFile):
            cause = "the download was cut off before its end"
        except requests.ConnectionError:
            cause = "could not connect to the server"
        except OSError as error:  # requests raises a bare one for a file of certificates
            cause = error.strerror or (
                "the file that REQUESTS_CA_BUNDLE or CURL_CA_BUNDLE names is not there"
                if type(error) is OSError
                else type(error).__name__
            )
            raise origin.fault(f"it cannot be fetched: {cause}") from None
        if pause is None or time.monotonic() - started + asked_to_wait > RETRY_WITHIN_SECONDS:
            break
        time.sleep(max(pause, asked_to_wait))
    raise origin.fault(f"{cause}; check the address, or try again later")


def _refuse_part(response: requests.Response, origin: Origin) -> None:
    span = re.search(r"(\d{1,18})-(\d{1,18})/(\d{1,18})", response.headers.get("Content-Range", ""))
    in_part = span and int(span[2]) - int(span[1]) + 1 < int(span[3])
    relations = (link.get("rel", "").lower().split() for link in response.links.values())
    if response.status_code == HTTPStatus.PARTIAL_CONTENT or (
        response.ok and (in_part or any("next" in each for each in relations))
    ):
        raise origin.fault(
            "the server sent only a part or a first page of the data; ask for all rows at once, "
            "as with a larger `per_page` or `limit`"
        )


def _body(response: requests.Response, origin: Origin, started: float) -> bytes:
    # urllib3 would unpack gzip too, but does not notice that its end is lacking.
    is_gzip = response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip")

    def chunks() -> Iterator[bytes]:
        while chunk := response.raw.read1(2**20, decode_content=not is_gzip):
            if time.monotonic() - started > TOTAL_SECONDS:
                raise origin.fault(f"timed out: the download took over {TOTAL_SECONDS:g} seconds")
            yield chunk

    too_large = origin.fault(
        f"the download is over the limit of {size_text(MAX_DOWNLOAD_BYTES)}; ask for less of it"
    )
    promised = response.headers.get("Content-Length", "")
    if promised.isdecimal() and int(promised) > MAX_DOWNLOAD_BYTES:
        raise too_large
    body = collected(chunks(), MAX_DOWNLOAD_BYTES, too_large)
    if not is_gzip:
        return body
    with gzip.open(io.BytesIO(body)) as packed:
        return collected(iter(lambda: packed.read(2**20), b""), MAX_DOWNLOAD_BYTES, too_large)


def _charset(response: requests.Response) -> str:
    """`response.encoding` would claim Latin-1 wherever the server states nothing."""
    headers = MimeHeaders()
    headers["Content-Type"] = response.headers.get("Content-Type", "")
    return headers.get_content_charset("")


def _retry_after(response: requests.Response) -> float:
    with suppress(urllib3.exceptions.InvalidHeader, OverflowError):
        return urllib3.Retry().get_retry_after(response.raw) or 0
    return 0


def _is_about_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        if isinstance(error, urllib3.util.ssl_match_hostname.CertificateError):
            break
        error = error.__context__
    return error is not None


def _status(code: int) -> str:
    phrases = {status.value: status.phrase for status in HTTPStatus}
    return f"{code} {phrases.get(code, '')}".strip()
