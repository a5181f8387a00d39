"""Cross-lingual lexical substitution: which words of another language fit this word, here?"""

from swatkit.blocking import BlockingEngine
from swatkit.components import (
    Aligner,
    Analyser,
    Dictionary,
    Inflector,
    Lemmatiser,
    Limits,
    NgramCounts,
    Ranker,
    Stemmer,
    Thesaurus,
    Translator,
)
from swatkit.config import data_folder, language_code
from swatkit.engine import Engine
from swatkit.errors import (
    ComponentError,
    ConfigError,
    InputError,
    PluginError,
    RefusedError,
    SwatkitError,
    TemporaryError,
)
from swatkit.formats.readers import read_queries
from swatkit.hooks import Register, hookimpl
from swatkit.job import Job, System
from swatkit.query import Query, Unreadable, part_of_speech
from swatkit.remote.http import Http, Rejection
from swatkit.results import Alignment, Answer, Failure, Result, Substitute
from swatkit.runtime.plan import Builtins
from swatkit.values import (
    LONGEST_NGRAM,
    Analysis,
    Bitext,
    Choice,
    Entry,
    Form,
    Gap,
    Match,
    Message,
    Passage,
    Reading,
    Scores,
    Slot,
    Span,
    Translation,
    Word,
)

__all__ = [
    "LONGEST_NGRAM",
    "Aligner",
    "Alignment",
    "Analyser",
    "Analysis",
    "Answer",
    "Bitext",
    "BlockingEngine",
    "Builtins",
    "Choice",
    "ComponentError",
    "ConfigError",
    "Dictionary",
    "Engine",
    "Entry",
    "Failure",
    "Form",
    "Gap",
    "Http",
    "Inflector",
    "InputError",
    "Job",
    "Lemmatiser",
    "Limits",
    "Match",
    "Message",
    "NgramCounts",
    "Passage",
    "PluginError",
    "Query",
    "Ranker",
    "Reading",
    "RefusedError",
    "Register",
    "Rejection",
    "Result",
    "Scores",
    "Slot",
    "Span",
    "Stemmer",
    "Substitute",
    "SwatkitError",
    "System",
    "TemporaryError",
    "Thesaurus",
    "Translation",
    "Translator",
    "Unreadable",
    "Word",
    "data_folder",
    "hookimpl",
    "language_code",
    "part_of_speech",
    "read_queries",
]
