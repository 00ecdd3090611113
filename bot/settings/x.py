"""The `[x]` section of config.toml. The keys to the account come from the environment."""

import datetime as dt
from typing import Literal

from pydantic import Field, field_validator

from bot.settings.section import Duration, Section, web_address

API_URL = "https://api.twitter.com"


class Prices(Section):
    """What X charges, in US dollars. Reads are billed for each item returned, once a UTC day."""

    mention: float = Field(
        default=0.001,
        ge=0,
        description="A mention read. Use the price of a post if another account owns the app.",
    )
    post_read: float = Field(default=0.005, ge=0, description="Any other post read.")
    user_read: float = Field(default=0.01, ge=0, description="An account looked up.")
    dm_read: float = Field(default=0.01, ge=0, description="A direct message read.")
    reply: float = Field(default=0.01, ge=0, description="A reply to a mention, link or no link.")
    post: float = Field(default=0.015, ge=0, description="A post on the bot's own timeline.")
    post_with_link: float = Field(default=0.2, ge=0, description="Such a post with a link in it.")
    dm: float = Field(default=0.015, ge=0, description="A direct message sent.")


class XSettings(Section):
    """The bot on X."""

    mode: Literal["review", "auto", "dry-run"] = Field(
        default="review",
        description='"review": a person approves each verdict before it is sent. "auto": sent at'
        ' once, which needs X\'s approval. "dry-run": logged, never sent.',
    )
    poll: Duration = Field(
        default=dt.timedelta(minutes=1),
        ge=dt.timedelta(seconds=5),
        description="How often to look for mentions. Direct messages are read every 90 s at most.",
    )
    daily_cap: float = Field(
        default=2.0, ge=0, description="The most to spend on X in one UTC day, in US dollars."
    )
    replies_per_post: int = Field(
        default=3, ge=1, description="The most replies a day about one post, however many ask."
    )
    replies_per_person: int = Field(
        default=10, ge=1, description="The most replies a day to one person."
    )
    timeline: Literal["off", "corrections", "updates"] = Field(
        default="off",
        description='What to post on the bot\'s own timeline after a later look: "off",'
        ' "corrections" (changed verdicts) or "updates" (every look).',
    )
    keep: Duration = Field(
        default=dt.timedelta(days=7),
        ge=dt.timedelta(days=2),
        description="How long to keep the text of a checked post. Each is read again daily, at a"
        " price, to learn whether it was deleted.",
    )
    api_url: str = Field(
        default=API_URL, description="The address of X's API. Calls are signed for this address."
    )
    prices: Prices = Prices()

    @field_validator("api_url")
    @classmethod
    def _web_address(cls, text: str) -> str:
        return web_address(text, "https://api.x.com")
