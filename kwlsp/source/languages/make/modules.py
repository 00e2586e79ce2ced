"""Where an included makefile is."""

from kwlsp.source.languages.shell.modules import ShellModuleSystem


class MakeModuleSystem(ShellModuleSystem):
    """As in a shell script, only what follows the last expansion of a path is known."""
