from bot.court.protection import PROTECTED
from bot.x.drafting import NOT_HERE
from tests.bot.x.fakex import BOT


async def test_the_reason_goes_only_to_someone_who_takes_direct_messages(bot, x):
    accusation = f"@{BOT} @corwin_h is a convicted burglar"
    x.post("ana", accusation)
    await bot.after()
    assert not x.dms_to("ana")
    x.post("ana", f"@{BOT} follow")
    await bot.after()
    x.post("ana", accusation)
    await bot.after()
    [reply] = x.replies
    assert NOT_HERE in reply.text and x.dms_to("ana")[-1] == PROTECTED
