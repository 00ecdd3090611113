"""A legitimacy history as a picture."""

import io

from bot.court.types import History
from pipeline.types import NEUTRAL

_INK, _PAPER = "#b5bac1", "#2b2d31"


def draw(history: History) -> bytes:
    """A PNG of the score over the posts that made it. It takes a while: call it in a thread."""
    from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
    from matplotlib.figure import Figure

    # A bare Figure, because pyplot's global state is not safe across threads.
    figure = Figure(figsize=(6.4, 3), dpi=110, facecolor=_PAPER, layout="constrained")
    axes = figure.subplots(subplot_kw={"facecolor": _PAPER, "ylim": (-4, 104)})
    days = date2num([time for time, _ in history.curve])
    scores = [score for _, score in history.curve]
    axes.axhline(NEUTRAL, color=_INK, linewidth=0.5, linestyle=":")
    axes.plot(
        date2num([entry.time for entry in history.entries]),
        [entry.confidence for entry in history.entries],
        "o",
        color=_INK,
        markersize=3,
        label="Each claim",
    )
    axes.step(days, scores, ".-", where="post", color="#7983f5", linewidth=2, label="Legitimacy")
    margin = max((days[-1] - days[0]) / 30, 1)
    axes.set_xlim(days[0] - margin, days[-1] + margin)
    axes.xaxis.set_major_locator(dates := AutoDateLocator(minticks=2, maxticks=7))
    axes.xaxis.set_major_formatter(ConciseDateFormatter(dates))
    axes.tick_params(colors=_INK)
    axes.spines[:].set_visible(False)
    figure.legend(loc="outside upper right", ncols=2, frameon=False, labelcolor=_INK)
    figure.savefig(picture := io.BytesIO(), format="png")
    return picture.getvalue()
