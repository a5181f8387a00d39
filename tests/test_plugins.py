import ast
import json
import os
import sys
from pathlib import Path

import pytest

import swatkit
from swatkit import ConfigError, Engine, PluginError
from swatkit.testing import fake, plugin
from toys import lemmas

ROOT = Path(__file__).parent.parent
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
        ({"to": "tlh"}, "Supported: .*es"),
    ],
)
async def test_a_bad_config_names_its_fault(config, cause):
    with pytest.raises(ConfigError, match=cause):
        async with Engine(config=config):
            pass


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
    own = swatkit.config.config_file()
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
                yield from ((path, node.module, alias.name) for alias in node.names)


def test_the_core_imports_no_plugin():
    found = list(imports(ROOT / "swatkit"))
    assert found
    assert [each for each in found if each[1].startswith("swatkit_")] == []


def test_built_in_plugins_use_only_the_public_api():
    import swatkit.systems.fusion  # noqa: F401

    used = [each for each in imports(ROOT / "plugins") if each[1].split(".")[0] == "swatkit"]
    assert used
    for path, module, name in used:
        public = getattr(sys.modules[module], "__all__", [])
        assert name in public or (module, name) == ("swatkit", None), f"{path}: {module}.{name}"


def test_registering_imports_nothing_heavy(tmp_path):
    import subprocess

    code = "import sys, swatkit.registry as r; r.Registry(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "swatkit_large" in loaded
    assert not {"numpy", "torch", "aiohttp", "onnxruntime", "duckdb"} & set(loaded)
