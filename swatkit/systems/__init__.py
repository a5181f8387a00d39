"""The built-in systems, registered like any plugin's."""

from swatkit.extension.hooks import Register, hookimpl


@hookimpl
def register_systems(register: Register) -> None:
    register("fusion", "swatkit.systems.fusion:Fusion")
    register("swat-e", "swatkit.systems.swat_e:SwatE")
    register("swat-s", "swatkit.systems.swat_s:SwatS")
    register("dict", "swatkit.systems.baselines:Dict")
    register("dictcorp", "swatkit.systems.baselines:DictCorp")
