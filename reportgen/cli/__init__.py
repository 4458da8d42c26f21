"""Arguments and exit status. A command is a module here, with `add_arguments(parser)` and `run(args)`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from reportgen import __version__
from reportgen.core.errors import InputError

COMMANDS = {
    "build": "run a spec (a YAML file) and write its site; with no spec, build the demo",
    "check": "check a spec and its inputs, and show what a build would do",
    "render": "redraw a site from its stored results, without the inputs",
    "verify": "recompute a site, and name every input, number or file that differs",
    "init": "start a study: an example spec, simulated inputs and a GitHub Pages workflow",
    "fetch": "download the public yeast data, or a label table's PDB entries",
    "rank": "rank the likely complexes of one network or several",
    "export": "write a ranking as another tool's input",
    "energy": "compute the electrostatic and desolvation energies of interfaces",
    "classify": "say whether interfaces are real, and obligate or transient",
    "hotspots": "estimate how much binding each interface residue would lose as alanine",
}
BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    """Only the chosen command's module is imported."""
    parser = argparse.ArgumentParser(
        prog="reportgen", description="Find protein complexes in networks, and judge their interfaces in 3D."
    )
    parser.add_argument("--version", action="version", version=f"reportgen {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """0 for success, 1 when some inputs of a batch failed, 2 for a wrong call or unusable input."""
    words = list(sys.argv[1:] if argv is None else argv)
    for variable in BLAS_THREADS:  # work is spread over processes, which threads inside them would slow
        os.environ.setdefault(variable, "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        args = _parser(words[0] if words else None).parse_args(words)
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as in `reportgen rank … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except ModuleNotFoundError as error:
        problem = f"this command needs the package '{error.name}'. Install reportgen with its dependencies."
    except MemoryError:
        problem = "out of memory. Use a smaller input, or lower --jobs."
    except (InputError, OSError) as error:
        problem = str(error)
    print(f"reportgen: error: {problem}", file=sys.stderr)
    return 2
