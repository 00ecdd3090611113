"""Ex-Entity on "X said…" claims, judged with official posts as the only evidence."""

from collections.abc import Sequence

from scipy.stats import binomtest

from pipeline.evaluation.replay import paper_points
from pipeline.exfake.statements import gist
from pipeline.judge import judge
from pipeline.models import Models
from pipeline.training.sayings import Saying
from pipeline.training.table import Table
from pipeline.types import NEUTRAL, Evidence, Verdict

_Answer = tuple[Saying, bool | None]
"""Whether the claim was called true; None with no verdict."""


def table(sayings: Sequence[Saying], models: Models) -> Table:
    ours = [(saying, _claimcourt(saying, models)) for saying in sayings]
    kinds = sorted({saying.kind for saying in sayings})
    groups = {kind: [answer for answer in ours if answer[0].kind == kind] for kind in kinds}
    groups["All"] = ours
    groups["All, paper's rule"] = [(saying, _literal(saying, models)) for saying in sayings]
    return Table(
        f"Ex-Entity on {len(sayings)} held-out claims",
        ["Claims", "Count", "Given a verdict", "Right", "Coverage", "Precision", "95% interval"],
        [[name, *_figures(answers)] for name, answers in groups.items()],
        "A post can show only that something was said, so altered and invented claims should get "
        "no verdict. The paper's rule calls a claim true above 50 and false below it.",
    )


def _claimcourt(saying: Saying, models: Models) -> bool | None:
    verdict = judge(saying.claim, Evidence(posts=saying.posts), NEUTRAL, models).verdict
    return None if verdict is Verdict.UNVERIFIED else verdict is Verdict.TRUE


def _literal(saying: Saying, models: Models) -> bool | None:
    posts = {gist(post.text): gist(post.text) for post in saying.posts}
    score = paper_points(gist(saying.claim.text), posts, models)
    return None if score == NEUTRAL else score > NEUTRAL


def _figures(answers: Sequence[_Answer]) -> list[str | float]:
    given = sum(called is not None for _, called in answers)
    right = sum(called is saying.true for saying, called in answers)
    counts: list[str | float] = [str(len(answers)), str(given), str(right), given / len(answers)]
    if not given:
        return [*counts, "–", "–"]
    low, high = binomtest(right, given).proportion_ci(method="wilson")
    return [*counts, right / given, f"{low:.2f}–{high:.2f}"]
