import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storage.database import MIGRATIONS
from storage.versions import readable

CHANGES = {
    "add": "INSERT OR IGNORE INTO history VALUES (:source, :pool, :post, NULL, 0, :topic, :value)",
    "correct": "UPDATE history SET confidence = :value WHERE post = :post",
    "erase": "DELETE FROM history WHERE source = :source AND pool = :pool",
}
RECOUNT = """
    WITH counted AS (SELECT * FROM history WHERE confidence IS NOT NULL)
    SELECT source, pool, topic, sum(confidence), count(*) FROM counted GROUP BY 1, 2, 3
    UNION SELECT source, pool, '', sum(confidence), count(*) FROM counted GROUP BY 1, 2
    UNION SELECT '', pool, '', sum(confidence), count(*) FROM counted GROUP BY 2"""
ENTRY = st.fixed_dictionaries(
    {name: st.sampled_from("ab") for name in ("source", "pool", "post", "topic")}
    | {"value": st.none() | st.integers(0, 100)}
)


def tables():
    connection = sqlite3.connect(":memory:")
    connection.executescript(readable((MIGRATIONS / "0001_court.sql").read_text()))
    return closing(connection)


@given(st.lists(st.tuples(st.sampled_from(["add", *CHANGES]), ENTRY), max_size=30))
def test_the_running_sums_always_equal_a_recount(changes):
    with tables() as connection:
        for change, entry in changes:
            connection.execute(CHANGES[change], entry)
        kept = connection.execute("SELECT * FROM standings WHERE count > 0")
        assert set(kept) == set(connection.execute(RECOUNT))


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_costs_the_same_however_many_members_there_are(change):
    def instructions(members):
        counted = []
        with tables() as connection:
            entries = [
                {"source": str(n), "pool": "a", "post": str(n), "topic": "a", "value": 10}
                for n in range(members + 1)
            ]
            connection.executemany(CHANGES["add"], entries[change == "add" :])
            connection.set_progress_handler(lambda: counted.append(1), 1)
            connection.execute(CHANGES[change], entries[0] | {"value": 90})
        return len(counted)

    assert instructions(5000) == instructions(50)
