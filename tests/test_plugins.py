import ast
import json
import os
import sys

import pytest

import swatkit
from swatkit import ConfigError, Engine, PluginError
from swatkit.extension.registry import Registry
from swatkit.testing import fake, plugin
from toys import ROOT, lemmas, without

GOOD = """
import swatkit

class Pirate:
    "Says arr."
    def __init__(self, word: str = "arr"):
        self.word = word
    async def lookup(self, word):
        return [self.word]

@swatkit.hookimpl
def register_dictionaries(register):
    register("pirate", Pirate)
"""


@pytest.fixture
def installed(tmp_path):
    """An environment with one good plugin and four broken ones."""
    modules = {
        "a_crash": "raise RuntimeError('boom')",
        "b_typo": GOOD.replace("register_dictionaries", "register_dictionarys"),
        "c_argument": GOOD.replace("(register)", "(registry)"),
        "d_thief": GOOD.replace('"pirate"', '"lexicon"'),
        "e_good": GOOD,
    }
    site = tmp_path / "site"
    (site / "toys-1.dist-info").mkdir(parents=True)
    (site / "toys-1.dist-info/METADATA").write_text("Name: toys\nVersion: 1\n")
    points = "".join(f"{name} = {name}\n" for name in modules)
    (site / "toys-1.dist-info/entry_points.txt").write_text(f"[swatkit]\n{points}")
    for name, source in modules.items():
        (site / f"{name}.py").write_text(source)
    return os.environ | {"PYTHONPATH": str(site)}


def test_broken_plugins_are_named_and_the_rest_work(program, installed, tmp_path):
    listed = json.loads(program("plugins", "--json", env=installed).stdout)
    problems = "\n".join(listed["problems"])
    for part in ("a_crash", "boom", "b_typo", "'register_dictionaries'?", "c_argument", "d_thief"):
        assert part in problems
    assert {"name": "pirate", "plugin": "e_good", "summary": "Says arr.", "options": ["word"]} in (
        listed["dictionaries"]
    )
    (tmp_path / "c.toml").write_text('[dictionaries.pirate]\nword = "yo ho"')
    ran = program(
        "run", "a [dog]", "--system=dict", "--config=c.toml", "--format=oot", env=installed
    )
    assert ran.returncode == 0
    assert "::: yo ho;perro" in ran.stdout
    assert "a_crash" in ran.stderr


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"dictionaries": {"x": {"plugin": "glosary"}}}, "did you mean 'glossary'"),
        ({"dictionaries": {"x": {"plugin": "glossary"}}}, "dictionaries.x.*'path' is required"),
        ({"dictionaries": {"glossary": {"pth": "a"}}}, "dictionaries.glossary.*mean 'path'"),
        ({"dictionaries": {"glossary": {"path": 3}}}, "dictionaries.glossary: path: Expected"),
        ({"dictionaries": {"glossary": {"path": "gone.csv"}}}, "glossary.*gone.csv"),
        ({"dictionaries": {"lexicon": {"concurrency": 0}}}, "dictionaries.lexicon.*concurrency"),
        ({"dictionaries": {"plugin": "glossary"}}, r"\[dictionaries.NAME\]"),
        ({"dictionary": {}}, "did you mean 'dictionaries'"),
        ({"system": "swat"}, "Known: dict, dictcorp, fusion"),
        ({"thesauri": {"lexicon": {"weight": 2}}}, "thesauri.lexicon: only dictionaries"),
        ({"to": "tlh"}, "Supported: .*es"),
    ],
)
async def test_a_bad_config_names_its_fault(config, cause):
    with pytest.raises(ConfigError, match=cause):
        async with Engine(config=config):
            pass


@pytest.mark.parametrize("system", ["fusion", "dict"])
async def test_renaming_every_table_changes_no_answer(system):
    builtins = Registry().find("systems", system).load().builtins
    config = {
        kind: {name: {"enabled": False} for name in own}
        | {
            f"my-{name}": {"plugin": name}
            for name in reversed(own)
            if own[name].get("enabled", True)
        }
        for kind, own in builtins.items()
    }
    texts = "She [plays] the violin.", "The [coach] told the team to rest."
    answers = []
    for each in {}, config:
        async with Engine(system, config=each) as engine:
            answers.append(
                [[(s.lemma, s.score) for s in r.substitutes] async for r in engine.stream(texts)]
            )
    assert answers[0] == answers[1]


async def test_a_users_dictionary_is_not_taken_for_the_built_in_one(tmp_path):
    (tmp_path / "terms.csv").write_text("source,target\ndog,perro; chucho\n")
    answers = []
    for name in "mine", "lexicon":
        table = {"plugin": "glossary", "path": "terms.csv", "mode": "add"}
        config = {"dictionaries": {"lexicon": {"enabled": False}} | {name: table}}
        async with Engine(config=config) as engine:
            answers.append(
                [each.score for each in (await engine.substitute("a [dog]")).substitutes]
            )
    assert answers[0] == answers[1]


async def test_a_weight_on_the_built_in_dictionary_tells():
    text = "We took the night [coach] to Leeds."
    async with (
        Engine(config={"dictionaries": {"lexicon": {"weight": 50}}}) as heavy,
        Engine() as usual,
    ):
        assert (await heavy.substitute(text)).substitutes != (
            await usual.substitute(text)
        ).substitutes


async def test_an_unmet_need_names_both_sides():
    class Needy:
        needs = "phonemes"

        async def rank(self, choice):
            return {}

    cases = {
        r"rankers\.needy needs 'phonemes'.*Install a plugin": {
            "plugins": [plugin(rankers={"needy": Needy})]
        },
        r"rankers\.encoder needs .* Add analysers\.encoder": {
            "config": without(analysers=["encoder"])
        },
    }
    for cause, settings in cases.items():
        with pytest.raises(ConfigError, match=cause):
            async with Engine(**settings):
                pass


async def test_a_plugin_analysers_senses_are_kept():
    class Bus:
        async def analyse(self, analysis):
            reading = swatkit.Reading("coach", "n", senses={102924116: 1.0})
            return swatkit.Analysis(analysis.passage, readings=(reading,))

    async with Engine(plugins=[plugin(analysers={"bus": Bus})]) as engine:
        assert lemmas(await engine.substitute("The [coach] told the team to rest."))[0] == "autobús"


@pytest.mark.parametrize("system", ["fusion", "dict"])
async def test_a_strangers_entries_can_be_as_rich_as_ours(system):
    entry = swatkit.Entry(
        "zumbel", gender="f", labels=("informal",), meaning="humming top", plural="zumbelas"
    )
    rich = plugin(dictionaries={"rich": fake("dictionaries", {"blorft": [entry]})})
    async with Engine(system, plugins=[rich]) as engine:
        (only,) = (await engine.substitute("two [blorfts]", lemma="blorft", pos="n")).to_dict()[
            "substitutes"
        ]
    del only["score"]
    assert only == {
        "lemma": "zumbel",
        "form": "zumbelas",
        "gender": "f",
        "meaning": "humming top",
        "labels": ["informal"],
    }


async def test_a_component_without_its_method_is_refused():
    with pytest.raises(PluginError, match=r"dictionaries\.idle.*async def lookup"):
        async with Engine(plugins=[plugin(dictionaries={"idle": type("Idle", (), {})})]):
            pass


async def test_a_plugin_can_add_a_system():
    class Echo:
        builtins = {"dictionaries": {}}

        async def answer(self, job):
            replies = await job.ask(swatkit.kinds.DICTIONARIES, swatkit.Word(job.passage.word))
            found = [swatkit.Substitute(entry.lemma, 1) for entry in replies["one"]]
            return swatkit.Answer(swatkit.Reading("x", None), found)

    toys = plugin(systems={"echo": Echo}, dictionaries={"one": fake("dictionaries", {"a": ["b"]})})
    async with Engine("echo", plugins=[toys]) as engine:
        assert lemmas(await engine.substitute("[a]")) == ["b"]


async def test_config_comes_from_the_users_folder_never_the_working_one(tmp_path):
    for name in ("config.toml", "swatkit.toml"):
        (tmp_path / name).write_text('system = "dict"')
    assert Engine().config.system == "fusion"
    own = swatkit.runtime.config.config_file()
    if not own.is_relative_to(tmp_path):
        pytest.skip("this platform ignores XDG_CONFIG_HOME")
    own.parent.mkdir(parents=True)
    own.write_text('\ufeff[dictionaries.house]\nplugin = "glossary"\npath = "terms.csv"', "utf-8")
    (own.parent / "terms.csv").write_text("source,target\ndog,chucho")
    async with Engine() as engine:
        assert lemmas(await engine.substitute("a [dog]"))[:2] == ["chucho", "perro"]


def imports(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name, None) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{path}: a relative import"
                yield from ((path, node.module, alias.name) for alias in node.names)


def test_the_core_imports_no_plugin():
    found = list(imports(ROOT / "swatkit"))
    assert found
    assert [each for each in found if each[1].startswith("swatkit_")] == []


def crossings(folder):
    """The imports by which one plugin in a folder reaches into another."""
    names = {each.name for each in folder.iterdir()}
    return [
        (path.name, module)
        for path, module, _ in imports(folder)
        if module.split(".")[0] in names - {path.relative_to(folder).parts[0]}
    ]


def test_no_plugin_imports_another(tmp_path):
    assert crossings(ROOT / "plugins") == []
    for name, source in ("one", "import one.own\ndef f():\n from two.inner import x"), ("two", ""):
        (tmp_path / "toys" / name).mkdir(parents=True)
        (tmp_path / "toys" / name / "a.py").write_text(source)
    assert crossings(tmp_path / "toys") == [("a.py", "two.inner")]


def test_every_public_name_has_a_docstring():
    missing = []
    for path in [*(ROOT / "swatkit").rglob("*.py"), *(ROOT / "plugins").rglob("*.py")]:
        owners = [ast.parse(path.read_text("utf-8"))]
        for node in (node for owner in owners for node in owner.body):
            is_definition = isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
            if is_definition and not node.name.startswith(("_", "register_")):
                owners += [node] if isinstance(node, ast.ClassDef) else []
                if not ast.get_docstring(node) and "overload" not in map(
                    ast.unparse, node.decorator_list
                ):
                    missing.append(f"{path.relative_to(ROOT)}:{node.lineno} {node.name}")
    assert missing == []


def test_built_in_plugins_use_only_the_public_api():
    import swatkit.systems.fusion  # noqa: F401

    used = [each for each in imports(ROOT / "plugins") if each[1].split(".")[0] == "swatkit"]
    assert used
    for path, module, name in used:
        public = getattr(sys.modules[module], "__all__", [])
        assert name in public or (module, name) == ("swatkit", None), f"{path}: {module}.{name}"


def test_registering_imports_nothing_heavy(tmp_path):
    import subprocess

    code = "import sys, swatkit.extension.registry as r; r.Registry(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "swatkit_encoder" in loaded
    assert not {"numpy", "torch", "aiohttp", "onnxruntime", "duckdb"} & set(loaded)
