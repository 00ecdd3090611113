"""The command line's shape. Building it imports no model library."""

import argparse
import datetime as dt
from importlib.metadata import version
from pathlib import Path

from bot.cli.training import arguments as training
from bot.cli.verdict_arguments import add_acts
from bot.files.dates import parse_time

_EXAMPLES = """\
examples:
  claimcourt run
  claimcourt check "Climate change is a hoax."
  claimcourt check "The mayor signed Bill 12." --report minutes.txt --no-web
  claimcourt check --batch claims.csv --format json > answers.jsonl
  claimcourt check --batch claims.xlsx --format csv > answers.csv
  claimcourt check --all speech.pdf --speaker "Ana Ruiz" --save
  claimcourt import factchecks rulings.jsonl

environment:
  CLAIMCOURT_DATA_DIR       where the database and index are kept
  CLAIMCOURT_NO_WEB=1       use no outside source of evidence
  CLAIMCOURT_DISCORD_TOKEN  the Discord bot's token
  CLAIMCOURT_X_API_KEY, CLAIMCOURT_X_API_SECRET, CLAIMCOURT_X_ACCESS_TOKEN,
  CLAIMCOURT_X_ACCESS_SECRET
                            the keys of the bot's account on X
  CLAIMCOURT_GOOGLE_KEY, CLAIMCOURT_OPENAI_KEY
                            for Google's Fact Check API and the "openai" writer
"""


def build() -> argparse.ArgumentParser:
    """Each command sets `handler`, the "module:coroutine" that runs it, imported only then."""
    parser = argparse.ArgumentParser(
        prog="claimcourt",
        description="A fact-checking bot for Discord and X that cites its evidence.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        parents=[_common()],
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('claimcourt')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")

    def command(name: str, handler: str, purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose, parents=[_common()])
        added.set_defaults(handler=f"bot.cli.{handler}")
        return added

    command("run", "run:run", "run on Discord and X, or with no token as a chat in the terminal")
    _check(
        command(
            "check", "check:check", "check a claim, a link, a screenshot, a batch or a whole speech"
        )
    )
    _import(
        command(
            "import", "importing:import_file", "add fact-checks, official accounts or their posts"
        )
    )
    command("doctor", "doctor:doctor", "say what is wrong with this set-up")
    command("pause", "operate:pause", "stop taking requests on every platform")
    command("resume", "operate:resume", "take requests again")
    _drafts(command("drafts", "operate:drafts", "list, edit, approve or reject drafts for X"))
    acts = command("verdict", "verdict:verdict", "approve, correct or withdraw a stored check")
    add_acts(acts, _common)
    _export(command("export", "archive:export", "write stored checks to a file"))
    _serve(command("serve", "pages:serve", "serve the checks as web pages, to read and share"))
    unpublish = command("unpublish", "pages:unpublish", "remove a page; a saved check goes with it")
    unpublish.add_argument("check", metavar="CHECK", help="its number, or its page's address")
    backup = command("backup", "archive:backup", "copy the database, even while the bot runs")
    backup.add_argument("target", type=Path, metavar="PATH", help="a new file, or a folder")
    training.add_commands(commands)
    return parser


def _common() -> argparse.ArgumentParser:
    """Options taken before or after the command. With a default, the later would reset them."""
    parser = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="settings (default: ./config.toml, if any)"
    )
    parser.add_argument("--no-web", action="store_true", help="use no outside source of evidence")
    return parser


def _check(parser: argparse.ArgumentParser) -> None:
    subject = parser.add_mutually_exclusive_group(required=True)
    subject.add_argument("text", nargs="?", metavar="TEXT_OR_URL", help="- reads standard input")
    subject.add_argument(
        "--batch",
        type=Path,
        metavar="FILE",
        help="JSON Lines, CSV, TSV or .xlsx with a claim in each row",
    )
    subject.add_argument("--image", type=Path, metavar="FILE", help="a screenshot to read")
    parser.add_argument(
        "--all",
        action="store_true",
        help="answer every claim in the text, the link, or the file of that name: a speech, "
        "transcript or article as text, subtitles, HTML, PDF or .docx",
    )
    parser.add_argument(
        "--speaker",
        type=_speaker,
        action="append",
        default=[],
        metavar="[LABEL=]NAME",
        help="who speaks where nobody is named or, with --all, who a label stands for; may be "
        "repeated",
    )
    parser.add_argument("--date", type=_date, help="when it was said (default: today)")
    parser.add_argument("--save", action="store_true", help="keep each answer, with a page")
    parser.add_argument(
        "--report",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="evidence: text, HTML, PDF, .docx, or a table of text, url, title and date; may be "
        "repeated",
    )
    parser.add_argument(
        "--format", choices=("text", "json", "csv", "x"), default="text", help="default: text"
    )
    parser.add_argument("--as-of", type=_date, metavar="DATE", help="hide later evidence")
    _date_order(parser)


def _import(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("kind", choices=("factchecks", "accounts", "posts"))
    parser.add_argument(
        "file",
        type=_file_or_address,
        metavar="FILE",
        help="JSON Lines, CSV, TSV or .xlsx. factchecks: url, statement, ruling. accounts: name, "
        "handle. posts: handle, id, time, text. factchecks may also be ClaimReview JSON, or its "
        "address",
    )
    _date_order(parser)


def _drafts(parser: argparse.ArgumentParser) -> None:
    decisions = parser.add_subparsers(dest="decision")
    for name, purpose in (("approve", "send these drafts"), ("reject", "never send these drafts")):
        decision = decisions.add_parser(name, help=purpose, parents=[_common()])
        decision.add_argument("ids", type=_id, nargs="+", metavar="ID")
    edit = decisions.add_parser("edit", help="reword a reply or a post", parents=[_common()])
    edit.add_argument("id", type=_id, metavar="ID")
    edit.add_argument(
        "text", nargs="?", metavar="TEXT", help="- reads standard input; default: open $EDITOR"
    )


def _export(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, nargs="?", metavar="FILE", help="default: standard output"
    )
    parser.add_argument(
        "--format",
        choices=("csv", "jsonl", "claimreview", "html"),
        help="default: as the file's name ends, with claimreview for .jsonld or .json; else csv",
    )
    parser.add_argument("--since", type=_date, metavar="DATE", help="leave out earlier checks")
    parser.add_argument("--server", metavar="ID", help='a Discord server, "x", "terminal" or "cli"')
    parser.add_argument("--private", action="store_true", help="include private checks and DMs")
    parser.add_argument(
        "--person",
        type=_person,
        metavar="PLATFORM:ID",
        help="write instead, as JSON, everything held about one person, such as x:12345",
    )
    parser.add_argument(
        "--publisher", metavar="NAME", help="whose checks these are (default: pages.publisher)"
    )


def _serve(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", metavar="ADDRESS", help="default: pages.host, this machine only")
    parser.add_argument("--port", type=_port, help="default: pages.port")


def _date_order(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--date-order", choices=("mdy", "dmy"), help="how to read a date like 01/02/2024 in a file"
    )


def _file_or_address(text: str) -> Path | str:
    return text if text.lower().startswith(("http://", "https://")) else Path(text)


def _date(text: str) -> dt.date:
    try:
        return parse_time(text).date()
    except ValueError as error:
        cause = str(error).partition(". ")[0]
        raise argparse.ArgumentTypeError(f"{text!r} {cause}. Write it as 2024-05-31") from None


def _speaker(text: str) -> tuple[str, str]:
    label, _, name = (" ".join(part.split()) for part in text.rpartition("="))
    if not name or len(name) > 100 or not name.isprintable():
        raise argparse.ArgumentTypeError('give a name, as in "Ana Ruiz" or "THE MAYOR=Ana Ruiz"')
    return label.removesuffix(":"), name


def _person(text: str) -> tuple[str, str]:
    platform, _, number = text.lower().partition(":")
    if platform not in ("discord", "x") or not number.isdecimal():
        raise argparse.ArgumentTypeError("give discord: or x: and the account's numeric id")
    return platform, number


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**16):
        raise argparse.ArgumentTypeError("give a number from 1 to 65535")
    return int(text)


def _id(text: str) -> int:
    number = text.removeprefix("#")
    if not number.isdecimal() or len(number) > 18:
        raise argparse.ArgumentTypeError(f"{text!r} is not a draft's number")
    return int(number)
