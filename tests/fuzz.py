"""Coverage-guided fuzzing of our parsers: python tests/fuzz.py TARGET -max_total_time=120.

Needs atheris. Anything raised but a SwatkitError is a fault. Each target starts from its sample.
"""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(
    include=["swatkit", *(p.name for p in Path(__file__).parent.parent.glob("plugins/*"))]
):
    import swatkit
    from swatkit.files.reading import Skipped, read_lines
    from swatkit.model import query
    from swatkit.runtime.config import load_config
    from swatkit.scoring import keys, scorer
    from swatkit_english.grammar import English
    from swatkit_glossary import Glossary
    from swatkit_lexicon.dictd import freedict
    from swatkit_lexicon.importing import readers
    from swatkit_lexicon.importing.readers.source import Request
    from swatkit_ngram import sources, tallies
    from swatkit_spanish.inflector import Inflector

ENGLISH, INFLECTOR = English(), Inflector()


def queries(path):
    for item in swatkit.read_queries(path):
        with contextlib.suppress(swatkit.InputError):
            if isinstance(item, swatkit.Query):
                target = query.locate(item)
                passage = swatkit.Passage(target.text, target.start, target.end)
                assert passage.word.strip()
                for pos in "nv":
                    ENGLISH.inflection(passage, swatkit.Reading(item.lemma or "be", pos))
                list(ENGLISH.words(item.text))


def gold(path):
    key = keys.Gold.read([path])
    scorer.figures([scorer.mark(item, list(item.votes), "best") for item in key.items.values()])
    keys.read_answers(path)


def counts(path):
    source = sources.opened(path, None, "utf-8", Skipped())
    for tally in tallies.CountReader(Skipped()).tally(source):
        assert (tally.times > 0).all()


def resource(path):
    for form, paths in readers.grouped([path], None):
        list(readers.READERS[form](Request(paths, Skipped(), to="es")).items)


def forms(path):
    lemmas = tuple(line for line in read_lines(path) if line != "\n")
    kinds = ("n", "plural"), ("v", "gerund"), ("v", "participle")
    INFLECTOR.inflect_batch([swatkit.Slot(lemmas, *kind, "es") for kind in kinds])


XML = '<lexelt item="a.n"><instance><context>a <head>b</head>&lt;</context></instance></lexelt>'
TMX = '<tmx><tu><tuv xml:lang="en"><seg>a<ph>x</ph></seg></tuv></tu></tmx>'
TARGETS = {
    "text": (queries, "Mr. X has [given] it up. ‘So’\n<head>dog’s</head> [1] e\u0301\n"),
    "jsonl": (queries, '{"id":1,"text":"a b","start":2,"end":3,"pos":"n","target":"b"}\n'),
    "csv": (queries, 'title\nText;target;start;end\n"a ""b"" c";c;;\n'),
    "xml": (queries, XML),
    "gold": (gold, "a.n.es 1 :: b c 2;d-e 1;\nb.v 2 :: x 3\n"),
    "toml": (load_config, 'to = "es"\n[dictionaries.a]\npath = "x"\n'),
    "glossary": (Glossary, "source,target,pos\ndog,perro,n\n"),
    "counts": (counts, "a b\t3\n<s> c 4.5e1\ndon't 1\n"),
    "google": (counts, "a b\t1999,3,1\t2000,4,1\na_NOUN\t1999\t3\t1\n"),
    "wiktionary": (resource, "# Spanish :: English dictionary\na {n} /x/ (b) :: to c {m}, [d] e\n"),
    "wiktextract": (resource, '{"word":"a","lang_code":"es","senses":[{"glosses":["to b"]}]}\n'),
    "omw": (resource, "# x\tspa\n00001740-a\tspa:lemma\ta_b\n"),
    "mythes": (resource, "UTF-8\na|1\n(noun)|b|c (antonym)\nd|1\n-|e\n"),
    "moby": (resource, "a,b,c d\ne,f,g\n"),
    "tmx": (resource, TMX),
    "freedict": (
        lambda path: freedict.parse("".join(read_lines(path))),
        "a /b/ <n, fem>\n1. c, d 2.\n(x) y\n",
    ),
    "forms": (forms, "joven\ncuenta de banco\nreír\nsentarse\npaís\n"),
}

if __name__ == "__main__":
    name, *options = sys.argv[1:]
    parse, sample = TARGETS[name]
    with tempfile.TemporaryDirectory() as folder:
        (corpus := Path(folder, "corpus")).mkdir()
        (corpus / "sample").write_text(sample, encoding="utf-8")
        path = Path(folder, f"input.{name}")

        def once(content):
            path.write_bytes(content)
            with contextlib.suppress(swatkit.SwatkitError):
                parse(path)

        atheris.Setup([sys.argv[0], str(corpus), "-timeout=2", *options], once)
        atheris.Fuzz()
