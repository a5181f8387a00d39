"""The layout of the two English tables, which training/ writes.

meanings.sqlite is compiled from dictionary/. wordnet.sqlite has the words that are not there, and
the thesaurus. Lists of synsets are arrays of little-endian 32-bit numbers.
"""

from swatkit_lexicon.storage import DATA

FORMAT = 2
MEANINGS, WORDNET = DATA / "meanings.sqlite", DATA / "wordnet.sqlite"
MEANINGS_SCHEMA = """
CREATE TABLE sources (path PRIMARY KEY, digest) WITHOUT ROWID;
-- pos is n, v, a, r or ''.
-- meanings: JSON, a list of [id after the lemma, share, cue, senses, labels].
CREATE TABLE headwords (lemma, pos, meanings, PRIMARY KEY (lemma, pos)) WITHOUT ROWID;
-- form is in lower case, and lemma is '' where it is the form itself.
CREATE TABLE forms (form, lemma, pos, weight, PRIMARY KEY (form, lemma, pos)) WITHOUT ROWID;
-- patterns: JSON, a list of the Phrases that can start with this word.
CREATE TABLE phrases (first PRIMARY KEY, patterns) WITHOUT ROWID;
"""
WORDNET_SCHEMA = """
-- A packed prior, and WordNet's own number, for each of the senses.
CREATE TABLE headwords (lemma, pos, senses, priors, numbers, PRIMARY KEY (lemma, pos))
    WITHOUT ROWID;
CREATE TABLE forms (form, lemma, pos, weight, PRIMARY KEY (form, lemma, pos)) WITHOUT ROWID;
CREATE TABLE synsets (id INTEGER PRIMARY KEY, lemmas, related);
CREATE TABLE stems (stem, word PRIMARY KEY) WITHOUT ROWID;
CREATE INDEX families ON stems (stem);
"""
