"""The `[pages]` section of config.toml."""

from pydantic import Field, field_validator

from bot.settings.section import Section, web_address


class PageSettings(Section):
    """The read-only web pages."""

    serve: bool = Field(
        default=False, description="Whether `run` serves them too. `serve` does so in any case."
    )
    host: str = Field(
        default="127.0.0.1",
        min_length=1,
        description="The address to listen on. The default can be reached only from this machine.",
    )
    port: int = Field(default=8350, ge=1, le=65535, description="The port to listen on.")
    public_url: str = Field(
        default="",
        max_length=200,
        description='Where readers reach them, such as "https://checks.example.org". Once it is '
        "set, cards and replies on X link to their pages.",
    )
    publisher: str = Field(
        default="Claimcourt",
        min_length=1,
        description="The name at the head of each page, and the author of each ClaimReview.",
    )

    @field_validator("public_url")
    @classmethod
    def _web_address(cls, text: str) -> str:
        return text.strip() and web_address(text, "https://checks.example.org")

    @property
    def local_url(self) -> str:
        host = "localhost" if self.host in ("0.0.0.0", "::") else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    def url_of(self, page: str) -> str:
        """At the public address, or else at the one that works on this machine."""
        return f"{self.public_url or self.local_url}/checks/{page}"
