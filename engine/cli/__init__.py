"""The `topicscope` command. Only argparse loads until a command needs more."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from engine.base.errors import TopicscopeError
from engine.cli.arguments import parser
lazy from engine.fitting.cluster import Cluster
lazy from engine.fitting.jobs import explain
lazy from engine.fitting.run import use_workers

BAD_INPUT = 2
INTERRUPTED = 130
OUTPUT_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack Chinese
    # Our own tasks fill the cores; BLAS threads on top of them only fight.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = parser().parse_args(argv)
    try:
        if "scheduler" in arguments:
            _join_cluster(arguments.scheduler)
        import_module(f"engine.cli.{arguments.module}").run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # as with `| head`, which has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the flush at exit
        return OUTPUT_CLOSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except (TopicscopeError, OSError, MemoryError) as error:
        print(f"topicscope: {_cause(error)}", file=sys.stderr)
        return BAD_INPUT
    return 0


def _join_cluster(scheduler: str) -> None:
    use_workers(Cluster(scheduler).map)


def _cause(error: Exception) -> object:
    if isinstance(error, OSError):
        where = error.filename2 or error.filename
        return f"{where}: {error.strerror}" if where else error
    return explain(error)
