"""`claimcourt doctor`: one line for each part of a set-up, with the remedy where it is wrong."""

import shutil
from argparse import Namespace
from collections.abc import AsyncIterator
from contextlib import suppress
from importlib.util import find_spec

import aiohttp

from bot.cli.opening import (
    ENOUGH_RULINGS,
    database_to_read,
    how_to_fill,
    missing_models,
    ready_court,
)
from bot.court.pause import Pause
from bot.discord.invite import TokenProblem, check_token, invite_url
from bot.evidence.probes import Probe, probe
from bot.ops.instance import is_running
from bot.ops.logs import redacted
from bot.settings import DEFAULT_PATH, Secrets, Settings
from bot.wording import counted
from bot.x.doctor import check_keys
from bot.x.transport import Keys
from bot.x.trouble import XTrouble
from pipeline.exfake.shipped import shipped_accounts, shipped_rulings
from pipeline.limits import Refused
from pipeline.models import TAGGER
from pipeline.text.printing import printable
from pipeline.types import Account
from storage import integrity
from storage.accounts import Accounts
from storage.database import StorageError
from storage.factchecks import FactChecks
from storage.feed import FeedPages
from storage.readonly import is_read_only

_MARKS = {True: "ok", None: "note", False: "FAIL"}
_LEAST_DISK = 200 * 2**20


async def doctor(args: Namespace, settings: Settings) -> int:
    """The exit status is 1 if anything fails. What is merely turned off is a note."""
    failures = 0
    async for finding in _findings(args, settings):
        failures += finding.ok is False
        print(f"{_MARKS[finding.ok]:5}{finding.source:18} {printable(redacted(finding.detail))}")
    print(f"\n{counted(failures, 'problem')} to put right." if failures else "\nNothing is wrong.")
    return 1 if failures else 0


async def _findings(args: Namespace, settings: Settings) -> AsyncIterator[Probe]:
    secrets = Secrets.from_environment()
    path = args.config or DEFAULT_PATH
    yield Probe("settings", True, str(path.resolve()) if path.exists() else "defaults: no file")
    async for finding in _storage(settings):
        yield finding
    yield (models := await _models(settings))
    yield await _language_model(settings, models)
    yield _tagger()
    async for finding in _discord(settings, secrets.discord_token):
        yield finding
    yield await _x(settings)
    for finding in await probe(settings.sources, secrets.google_key, await _accounts(settings)):
        yield finding


async def _storage(settings: Settings) -> AsyncIterator[Probe]:
    folder, path = settings.storage.directory, settings.storage.database
    try:
        async with database_to_read(settings) as db:
            rebuilt = await integrity.rebuild_corrupt_indexes(db.path)
            problems = await db.problems()
            async with db.transaction():
                rulings, paused = await FactChecks(db).count(), await Pause(db).get()
                waiting = await FeedPages(db).waiting()
    except StorageError as error:
        yield Probe("database", False, str(error))
        return
    read_only = is_read_only(path)
    if problems:
        yield Probe("database", False, f"{path} is damaged ({problems[0]}). Restore a backup.")
    elif read_only:
        remedy = "Check its owner and permissions; `export` and `backup` work meanwhile"
        yield Probe("database", False, f"{path} is whole, but read-only. {remedy}.")
    else:
        running = "a bot is running on it" if is_running(folder) else "no bot is running on it"
        yield Probe("database", True, f"{path} is sound; {running}")
    if rebuilt and read_only:
        remedy = "`doctor` rebuilds it once the folder can be written"
        yield Probe("full-text index", False, f"it is corrupt; {remedy}")
    elif rebuilt:
        yield Probe("full-text index", None, "it was corrupt, and is rebuilt with nothing lost")
    if (free := shutil.disk_usage(folder).free) < _LEAST_DISK:
        yield Probe("disk", False, f"only {free // 2**20} MB is free in {folder}. Free some space.")
    if paused:
        yield Probe("pause", None, "the bot is paused; `claimcourt resume` ends that")
    queued = f", and {counted(waiting, 'article')} still to be indexed" if waiting else ""
    if rulings >= ENOUGH_RULINGS:
        yield Probe("fact-checks", True, f"{rulings:,} in the index{queued}")
    else:
        yield Probe("fact-checks", None, f"few in the index{queued}; {how_to_fill(settings)}")


async def _accounts(settings: Settings) -> list[Account]:
    """The database's own line has already said why the imported ones may be missing."""
    accounts = list(shipped_accounts())
    if settings.sources.online:
        with suppress(StorageError):
            async with database_to_read(settings) as db:
                accounts += await Accounts(db).all()
    return accounts


async def _models(settings: Settings) -> Probe:
    """Loading them and judging a claim is the only proof that they work."""
    if missing := missing_models():
        names = ", ".join(missing)
        return Probe("models", None, f"not here yet, and will download on first use: {names}")
    try:
        async with ready_court(settings, load=True) as court:
            await court.check(shipped_rulings()[0].statement)
    except StorageError:
        return Probe("models", None, "downloaded, but not tried, since the database is in trouble")
    except Refused as error:
        return Probe("models", False, str(error))
    except Exception as error:
        remedy = "Delete them from hub/ and assets/ in Hugging Face's cache, to get them again"
        return Probe("models", False, f"{type(error).__name__}: {error}. {remedy}.")
    return Probe(
        "models", True, f"they load and judge a claim ({settings.workers.backend} workers)"
    )


async def _language_model(settings: Settings, models: Probe) -> Probe:
    if settings.judge.reader != "openai":
        return Probe("language model", None, "off; the built-in judge decides (judge.reader)")
    if not models.ok:
        return Probe("language model", None, "not tried, since the models must check its replies")
    from bot.cli.trials import examined

    async with ready_court(settings) as court:
        return await examined(court)


def _tagger() -> Probe:
    if find_spec(TAGGER):
        return Probe("spaCy's model", True, f"{TAGGER} is installed")
    return Probe(
        "spaCy's model",
        None,
        f"{TAGGER} is missing, so only names in the directory are linked to accounts. "
        f"To add it: python -m spacy download {TAGGER}",
    )


async def _discord(settings: Settings, token: str | None) -> AsyncIterator[Probe]:
    if not token:
        yield Probe("Discord", None, "off; set CLAIMCOURT_DISCORD_TOKEN, and get the invite here")
        return
    try:
        application = await check_token(token)
    except TokenProblem as problem:
        yield Probe("Discord", False, str(problem))
        return
    yield Probe("Discord", True, f"the token is {application.name}'s")
    yield Probe("invite", True, invite_url(application.id))
    if not application.reads_messages:
        yield Probe(
            "message content",
            None,
            "off in the developer portal, so a mention in a reply and a link to a message cannot "
            "be read; right-clicking a message works without it",
        )
    if not settings.discord.privacy_url:
        yield Probe("privacy policy", None, "Discord requires one; set discord.privacy_url")


async def _x(settings: Settings) -> Probe:
    try:
        if (keys := Keys.from_environment()) is None:
            return Probe("X", None, "off; set the four CLAIMCOURT_X_ keys to use it")
        async with aiohttp.ClientSession() as session:
            handle = await check_keys(keys, session, settings.x.api_url)
    except XTrouble as trouble:
        return Probe("X", False, str(trouble))
    return Probe("X", True, f"the keys are @{handle}'s; {settings.x.mode} mode")
