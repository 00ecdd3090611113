"""Whether a request is let in. It reads a few counts and never waits for a model."""

import math
from dataclasses import replace

from bot.court.pause import Pause
from bot.court.types import Clock, Request, ServerRules, Viewer
from pipeline.limits import TEXT_CHARS, Refused, require_within
from storage.database import Database
from storage.requests import Requests, Traffic
from storage.servers import Servers

PER_MINUTE = 30
"""One person's requests, across all servers. No more than this may be waiting, either."""


class Busy(Refused):
    """A refusal that will pass: the same request can be made again later."""


class Admission:
    def __init__(self, db: Database, capacity: int, clock: Clock) -> None:
        self._requests = Requests(db)
        self._servers = Servers(db)
        self._pause = Pause(db)
        self._capacity = capacity
        self._clock = clock

    async def admit(self, request: Request) -> Request:
        """The request as the server's rules will have it, or a refusal that says why not."""
        texts = request.text, request.context, request.remark
        require_within(max(map(len, texts)), TEXT_CHARS, "That text")
        rules = await self.permit(request)
        traffic = await self._requests.traffic(request.asker, self._clock())
        self._apply(rules, request, traffic)
        if traffic.last_minute >= PER_MINUTE:
            raise Refused(f"That is over {PER_MINUTE} requests in a minute. Please wait a moment.")
        if traffic.waiting_own >= PER_MINUTE:
            raise Refused(f"{PER_MINUTE} requests of yours are already waiting. Let those finish.")
        # Dynamic thresholds (Choudhury and Hahne): no server holds more places than remain free,
        # so one alone takes half at most, and a raid leaves room for everybody else.
        if traffic.waiting_here >= self._capacity - traffic.waiting:
            raise Busy("I am busy with other checks. Please ask again in a few minutes.")
        private = request.private or rules.private or request.asker.server is None
        # Half a surrogate pair can arrive in JSON, but cannot be stored.
        text, context, remark = (t.encode(errors="ignore").decode() for t in texts)
        return replace(request, private=private, text=text, context=context, remark=remark)

    async def permit(self, request: Request) -> ServerRules:
        """Whether the bot may speak to this person here at all, however little it costs."""
        if await self._pause.get():
            raise Busy("I am paused by my operator, and am not checking claims just now.")
        rules = await self._servers.rules(request.asker.place)
        if rules.paused:
            raise Refused("A moderator has paused me in this server.")
        if rules.channels and not {request.channel, request.parent_channel} & {*rules.channels}:
            raise Refused("This server's moderators allow checks only in certain channels.")
        if rules.roles and not (request.asker.moderator or {*request.roles} & {*rules.roles}):
            raise Refused("This server's moderators allow only certain roles to ask for checks.")
        return rules

    async def quota_left(self, asker: Viewer) -> float:
        quota = (await self._servers.rules(asker.place)).quota or math.inf
        return quota - (await self._requests.traffic(asker, self._clock())).today_here

    def _apply(self, rules: ServerRules, request: Request, traffic: Traffic) -> None:
        if rules.quota and traffic.today_here >= rules.quota:
            raise Refused(
                f"This server has used its daily quota of {rules.quota:,}. It renews at 00:00 UTC."
            )
        if request.asker.moderator:
            return
        if traffic.latest and rules.cooldown:
            wait = rules.cooldown - (self._clock() - traffic.latest).total_seconds()
            if wait > 0:
                raise Refused(f"This server has a cooldown. Ask again in {math.ceil(wait)} s.")
