"""For the tests of plugins and applications: fakes, and the contract that components must keep."""

from swatkit.testing.contract import ContractError, check_contract
from swatkit.testing.fakes import fake, fake_counts, fake_service, plugin

__all__ = ["ContractError", "check_contract", "fake", "fake_counts", "fake_service", "plugin"]
