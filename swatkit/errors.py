"""Every error that swatkit raises.

SwatkitError
├── InputError          a query or a file cannot be read
├── ConfigError         a setting, a name or an option is wrong
│   └── PluginError     a plugin cannot be loaded or opened
└── ComponentError      a component could not answer
    ├── TemporaryError  ... and asking again may help
    ├── LanguageError   ... and will answer nothing else between these two languages
    └── RefusedError    ... and will answer nothing else either: a bad key, a spent quota
"""


class SwatkitError(Exception):
    """The root of the tree."""


class InputError(SwatkitError):
    """A query or a file cannot be read."""


class ConfigError(SwatkitError):
    """A setting, a name or an option is wrong."""


class PluginError(ConfigError):
    """A plugin cannot be loaded or opened."""


class ComponentError(SwatkitError):
    """A component could not answer."""


class TemporaryError(ComponentError):
    """A failure worth retrying, after at least `wait` seconds."""

    def __init__(self, message: str, wait: float = 0.0) -> None:
        super().__init__(message)
        self.wait = wait


class LanguageError(ComponentError):
    """A service lacks the language pair. It is not asked for that pair again."""


class RefusedError(ComponentError):
    """A failure that stops a service for as long as the engine is open."""


def describe(error: BaseException) -> str:
    """Return an error's message. Ours explain themselves; anyone else's need their type."""
    if isinstance(error, SwatkitError):
        return str(error)
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
