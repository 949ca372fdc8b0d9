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
HIDDEN = "***"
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
    for secret, shown in sorted(_secrets(config).items(), key=lambda pair: -len(pair[0])):
        pattern = re.escape(secret)
        if len(secret) < SHORTEST_UNMISTAKABLE:
            pattern = rf"(?<![\w{{]){pattern}(?!\w)"
        text = re.sub(pattern, shown, text)
    return without_credentials(text)


def _secrets(config: Config) -> dict[str, str]:
    """Each secret, in each way that a library may spell it, with what to show instead."""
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
                if re.search("pass|pwd|token|key|secret|sig|auth", name, re.IGNORECASE):
                    found[value] = HIDDEN
        found |= {os.environ.get(name, ""): f"${{{name}}}" for name in VARIABLE.findall(text)}
    return {
        spelling: shown
        for secret, shown in found.items()
        for spelling in (secret, unquote(secret), quote(secret, safe=""), quote_plus(secret))
        if spelling.strip()
    }
