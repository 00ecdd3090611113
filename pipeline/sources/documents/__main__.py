"""The parser's process: a file on standard input, and JSON on standard output."""

import json
import resource
import sys
from dataclasses import asdict
from importlib import import_module

from pipeline.limits import DOCUMENT_MEMORY
from pipeline.sources.documents.types import DAMAGED, BadFile, Format, too_large

_PARSERS = {Format.PDF: "pdf", Format.WORD: "word", Format.WORKBOOK: "workbook"}


def main(form: Format) -> None:
    parser = import_module(f"{__package__}.{_PARSERS[form]}")
    resource.setrlimit(resource.RLIMIT_DATA, (DOCUMENT_MEMORY, DOCUMENT_MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        answer = json.dumps({"read": parser.parse(sys.stdin.buffer.read())}, default=asdict)
    except BadFile as fault:
        answer = json.dumps({"fault": str(fault)})
    except MemoryError:
        answer = json.dumps({"fault": str(too_large("in memory, it is", DOCUMENT_MEMORY))})
    except Exception:  # The libraries raise whatever a broken part happens to cause.
        answer = json.dumps({"fault": DAMAGED})
    sys.stdout.write(answer)


if __name__ == "__main__":
    main(Format(sys.argv[1]))
