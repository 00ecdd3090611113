import json

from pipeline.claims.lexicon import load_lexicon
from pipeline.claims.worthiness import assess
from pipeline.evaluation.worthiness import measure
from pipeline.training import worthiness
from pipeline.training.splits import EVERYDAY
from pipeline.training.worthiness import Labelled, train

FACTS = [f"The county spent ${n} million on roads in {1990 + n}." for n in range(20)]
TALK = [f"I am so {'very ' * n}glad to be here." for n in range(20)]


def test_training_makes_weights_that_the_finder_and_the_evaluation_read(
    tmp_path, models, monkeypatch
):
    (tmp_path / "claimbuster").mkdir()
    rows = [f"{int(text in FACTS)},{text}" for text in FACTS + TALK]
    (tmp_path / "claimbuster" / "sentences.csv").write_text("\n".join(["label,text", *rows]))
    (tmp_path / "multifc").mkdir()
    reports = [{"text": f"Then we wrote to the FBI about case {n}."} for n in range(4)]
    row = {"id": "1", "claim": FACTS[0], "label": "true", "reports": reports}
    for name in ("snopes-train", "politifact-train", "snopes-dev", "politifact-dev"):
        (tmp_path / "multifc" / f"{name}.jsonl").write_text(json.dumps(row))
    (tmp_path / "everyday").mkdir()
    for name in EVERYDAY:
        (tmp_path / "everyday" / f"{name}-dev.jsonl").touch()
    monkeypatch.setattr(worthiness, "plain_talk", list)
    monkeypatch.setattr(worthiness, "chat", lambda: [Labelled("Hello.", False, "chat", 1)])

    train(tmp_path, tmp_path / "weights", models)
    monkeypatch.setattr(models, "weights", tmp_path / "weights")

    fact, talk = assess(["The city spent $5 million on parks.", "I am glad."], models).worth
    assert fact > 0.5 > talk
    assert load_lexicon(models.weights).spellings["fbi"] == "FBI"
    assert measure(tmp_path, models).rows[0][2] == 1.0
