"""Fill `${NAME}` from the environment, and keep what it holds out of every message."""

import os
import re
from urllib.parse import quote, quote_plus, unquote

from pipeline.config.schema import Config
from pipeline.errors import ConfigError, Key

VARIABLE = re.compile(r"\$\{(\w+)\}")
# A password may hold any character, so it runs to the address's last `@`.
CREDENTIALS = re.compile(r"(?<=://)[^\s/:@]*:\S*(?=@)|(?<=://)[^\s/]+(?=@)")
URL_QUERY = re.compile(r"(://[^\s?]*)\?([^\s'\"`]*)")
SECRET_NAME = re.compile("pass|pwd|token|key|secret|sig|auth|cred", re.IGNORECASE)
LIKE_A_TOKEN = re.compile(r"(?=.*\d)(?=.*[a-zA-Z])\S{12,}|\S{20,}")
HIDDEN, CUT = "***", "…"
# Anything shorter is hidden only where it stands as a word, or messages would be unreadable.
SHORTEST_UNMISTAKABLE = 6


def expand(text: str, key: Key = ()) -> str:
    def value(match: re.Match[str]) -> str:
        if match[1] not in os.environ:
            raise ConfigError(
                f"the environment variable `{match[1]}` is not set; set it where the command "
                "runs (cron does not read your shell's profile)",
                key,
            )
        return os.environ[match[1]]

    return VARIABLE.sub(value, text)


def without_credentials(address: str) -> str:
    """Hide the user, password and query of any URL in the text."""
    return URL_QUERY.sub(rf"\1?{HIDDEN}", CREDENTIALS.sub(HIDDEN, address))


def redact(text: str, config: Config) -> str:
    """Hide the config's passwords and tokens, and whatever it takes from the environment."""
    return hidden(text, secrets_of(config))


def hidden(text: str, secrets: dict[str, str]) -> str:
    for secret, shown in secrets.items():
        pattern = re.escape(secret)
        if len(secret) < SHORTEST_UNMISTAKABLE:
            pattern = rf"(?<![\w{{]){pattern}(?!\w)"
        text = re.sub(pattern, shown, text)
        if CUT in text:  # a long line is quoted only in part, and may end inside the secret
            for length in range(len(secret) - 1, 2, -1):
                text = text.replace(secret[:length] + CUT, shown + CUT)
    return without_credentials(text)


def secrets_in_data(config: Config) -> dict[str, str]:
    """Those that no cell holds by chance, as one may hold the `north` of `${REGION}`."""
    return {
        secret: shown
        for secret, shown in secrets_of(config).items()
        if len(secret) >= SHORTEST_UNMISTAKABLE
        and (shown == HIDDEN or SECRET_NAME.search(shown) or LIKE_A_TOKEN.fullmatch(secret))
    }


def secrets_of(config: Config) -> dict[str, str]:
    """Each secret, longest first, in each way that a library may spell it, with what to show."""
    written = [text for s in config.dataset for text in (s.path, s.database, s.query) if text]
    found: dict[str, str] = {}
    if isinstance(config.predict, str):
        written.append(config.predict)
    if mail := config.email:
        written += filter(None, [mail.server, mail.user, mail.password])
        found[mail.password or ""] = HIDDEN
    for text in written:
        filled = VARIABLE.sub(lambda match: os.environ.get(match[1], ""), text)
        for credentials in CREDENTIALS.findall(filled):
            user, colon, password = credentials.partition(":")
            found[password if colon else user] = HIDDEN
        for _, query in URL_QUERY.findall(filled):
            found[query] = HIDDEN
            for name, _, value in (pair.partition("=") for pair in query.split("&")):
                if SECRET_NAME.search(name):
                    found[value] = HIDDEN
        found |= {os.environ.get(name, ""): f"${{{name}}}" for name in VARIABLE.findall(text)}
    return {
        spelling: shown
        for secret, shown in sorted(found.items(), key=lambda pair: -len(pair[0]))
        for spelling in (secret, unquote(secret), quote(secret, safe=""), quote_plus(secret))
        if spelling.strip()
    }
