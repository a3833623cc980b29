"""The fixtures of tests/cli as a plugin, since pytest 7 confines a conftest.py to its folder."""

from conftest import cli, tiny, tiny_folder

__all__ = ["cli", "tiny", "tiny_folder"]
