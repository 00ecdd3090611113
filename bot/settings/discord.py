"""The `[discord]` section. What differs between servers is set there, with `/settings`."""

from pydantic import Field

from bot.settings.section import Section


class DiscordSettings(Section):
    operators: tuple[int, ...] = Field(
        default=(),
        description="Ids of the users who may pause the whole bot, see its errors and approve "
        "replies for X. The application's owner always may.",
    )
    operator_channel: int = Field(
        default=0,
        ge=0,
        description="Id of the channel that gets alerts and the replies for X that await "
        "approval; 0 for none.",
    )
    privacy_url: str = Field(
        default="",
        pattern=r"^(https://\S{1,400})?$",
        description="Your published privacy policy, which Discord requires; /help links it.",
    )
