"""The one service that every platform calls. Its front is `bot.court.service.Court`."""
