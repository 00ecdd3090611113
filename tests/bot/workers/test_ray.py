import asyncio
import ipaddress
import os
import signal
from importlib.util import find_spec
from unittest.mock import Mock

import pytest

from bot.court.types import Answer
from bot.workers import TimedOut
from bot.workers.ray import RayWorkers
from pipeline.limits import Refused
from pipeline.types import Report
from tests.bot.court.scene import BRIDGE, SIGNED, reports_that_it_was_signed, request, rule


@pytest.mark.skipif(not find_spec("ray"), reason="the ray extra is not installed")
async def test_ray_gives_the_same_verdicts_and_a_killed_actor_loses_nothing(make_court, inbox):
    """One test, because each start of an actor loads the models again."""
    reports = [Report(each["content"], each["url"]) for each in reports_that_it_was_signed()]
    claims = (SIGNED, SIGNED.replace("signed", "did not sign"), BRIDGE)

    async def verdicts(court):
        judged = [(await court.check(claim, reports=reports)).judgements[0] for claim in claims]
        return [(j.verdict, j.basis, j.whats_true, j.whats_false) for j in judged]

    async with make_court() as court:
        await rule(court)
        expected = await verdicts(court)

    async with make_court(workers={"backend": "ray", "actors": 1}) as court:
        import ray

        [node] = ray.nodes()
        assert ipaddress.ip_address(node["NodeManagerAddress"]).is_loopback
        assert "dashboard" not in ray._private.worker._global_node.all_processes

        court.attach("chat", inbox)
        pid = await court.workers.run(lambda models: os.getpid())
        # Frozen first, so that the check is certain to be in its hands when it dies.
        os.kill(pid, signal.SIGSTOP)
        await court.submit(request(BRIDGE))
        while not court.workers._idle.empty():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        os.kill(pid, signal.SIGKILL)
        await court.drain()
        [answer] = inbox.bodies(Answer)
        assert answer.cards[0].judgement.verdict == "false"
        assert await court.workers.run(lambda models: os.getpid()) != pid

        assert await verdicts(court) == expected
        with pytest.raises(Refused, match=r"^That claim has"):
            await court.check("Elmtown has " + "very " * 300 + "many buses.")


async def test_a_call_that_hangs_costs_its_actor_and_is_not_made_again(monkeypatch):
    monkeypatch.setattr("bot.workers.ray.CALL_SECONDS", 0.01)
    ray, actor = Mock(), Mock()
    ray.exceptions.RayTaskError = ray.exceptions.RayActorError = LookupError
    actor.run.remote.side_effect = lambda *call: asyncio.Event().wait()
    with pytest.raises(TimedOut):
        await RayWorkers(ray, [actor], Mock()).run(print)
    assert actor.run.remote.call_count == ray.kill.call_count == 1
