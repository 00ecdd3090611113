import datetime as dt

from bot.cli.training.exfake import lookups
from pipeline.training import checkthat, perturbations, replay
from pipeline.types import Claim, FactCheck, Post, Rating, Relation

NOON = dt.datetime(2016, 5, 2, 12, tzinfo=dt.UTC)
TEXT = "Donald Trump bought 40 lighthouses in Maine."


def test_a_replay_sees_nothing_that_is_dated_after_its_step(models, monkeypatch, tmp_path):
    check = FactCheck("u", TEXT, Rating.FALSE, "false", "A rival", NOON.date(), NOON.date())
    denial = "I did not buy 40 lighthouses in Maine."
    post = Post("x", "realDonaldTrump", "1", denial, NOON + dt.timedelta(minutes=30))
    monkeypatch.setattr(checkthat, "politifact", lambda data: {"u": check})
    monkeypatch.setattr(replay, "official_posts", lambda data: [post])
    event = replay.Event(replay.STATEMENTS, Claim(TEXT), NOON, Rating.FALSE, training=True)

    snapshots = replay.snapshots([event], tmp_path, models, lookups(models))

    scores = {snapshot.step: replay.scores(snapshot, models) for snapshot in snapshots}
    assert [(s.fact, s.entity) for s in scores.values()] == [(50, 50), (50, 0), *[(28.5, 0)] * 2]


def test_generated_pairs_are_seeded_and_differ_from_their_statement():
    texts = [
        TEXT,
        "Rosa Quintero raised taxes 12 times in Ohio.",
        "The harbour is closed.",
    ]
    checks = [FactCheck(text, text, Rating.FALSE) for text in texts]
    pairs = list(perturbations.from_statements(checks, 2, seed=0))
    assert pairs == list(perturbations.from_statements(checks, 2, seed=0))
    assert {pair.relation for pair in pairs} == set(Relation)
    assert all(pair.claim != pair.check.statement for pair in pairs)
