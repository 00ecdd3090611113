from pipeline.evaluation import explanations, verdicts
from pipeline.evaluation.plots import draw
from pipeline.training.corpora import Example
from pipeline.types import Claim, Rating, Report

REPORTS = (
    Report("The Corrow footbridge reopened to the public on Saturday.", "https://a.test/"),
    Report("Corrow's footbridge has reopened after repairs.", "https://b.test/"),
)
EXAMPLES = [
    Example("1", Claim("The Corrow footbridge has reopened."), REPORTS, Rating.TRUE),
    Example("2", Claim("The Corrow footbridge has not reopened."), REPORTS, Rating.FALSE),
    Example("3", Claim("The Corrow library has a new roof."), (), Rating.TRUE),
]


def test_the_table_counts_an_unverified_claim_as_unanswered(models, tmp_path):
    results = verdicts.run(EXAMPLES, "examples", models)
    rows = dict(verdicts.headline(results, results, results).rows)
    assert rows["Both sets: claims that get a verdict"].startswith("0.667")
    assert rows["True claims called true"].startswith("0.500")
    draw(results, tmp_path / "errors.png")
    assert (tmp_path / "errors.png").read_bytes().startswith(b"\x89PNG")


def test_a_writer_is_scored_on_what_the_guard_drops_and_by_the_grader(models):
    sample = explanations.sampled(verdicts.run(EXAMPLES, "examples", models), 5)
    text = "The Corrow footbridge has reopened. The footbridge in Corrow cost $9 million."
    table = explanations.compare(sample, {"fixed": lambda brief: text}, lambda _: "A 4.", models)
    scores = dict(zip(table.columns, table.rows[0], strict=True))
    assert scores["Sentences dropped"].startswith("0.500")
    assert scores["Soundness"] == "4.00 (2 marked)"
