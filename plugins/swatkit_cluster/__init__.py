"""`swatkit run --cluster`, on Dask. It needs the `cluster` extra."""

from importlib.util import find_spec

import swatkit


def dask(address: str, config: swatkit.Config, top: int, offline: bool) -> swatkit.Engine:
    """An engine whose streams are spread over the Dask cluster at `address`."""
    if not find_spec("distributed"):
        raise swatkit.ConfigError(
            '--cluster needs Dask: in swatkit\'s folder, pip install ".[cluster]"'
        )
    from swatkit_cluster.engine import ClusterEngine

    return ClusterEngine(address, config, top, offline)


@swatkit.hookimpl
def register_clusters(register: swatkit.Register) -> None:
    register("dask", dask)
