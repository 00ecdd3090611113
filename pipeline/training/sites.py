"""Builds the shipped table of sites from Wikipedia's source lists and CRED-1."""

import csv
import re
from pathlib import Path

from pipeline.defense.sites import Reliability

# Wikipedia discards much that is merely unfit to cite, so that alone makes a site contested.
_WIKIPEDIA = {"boost": Reliability.RELIABLE}
_CRED = {
    "reliable": Reliability.RELIABLE,
    "mixed": Reliability.CONTESTED,
    "satire": Reliability.SATIRE,
}
_WHOLE_SITE = re.compile(r"^\$(\w+)(?:=\d)?,site=(?:www\.)?(\S+)$", re.MULTILINE)


def write_ratings(data: Path, out: Path) -> None:
    """Rules for one section of a site are left out. Where the lists disagree, it is contested."""
    lists = data / "reliability/wikipedia-perennial/wikipedia-reliable-sources.goggle"
    rules = _WHOLE_SITE.findall(lists.read_text(encoding="utf-8"))
    rated = {site: _WIKIPEDIA.get(rule, Reliability.CONTESTED) for rule, site in rules}
    with (data / "reliability/cred-1/cred1_current.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            site = row["domain"].lower().removeprefix("www.").rstrip("/")
            rating = _CRED.get(row["category"], Reliability.UNRELIABLE)
            disputed = rated.get(site) is Reliability.RELIABLE and rating is not rated[site]
            if "/" not in site:
                rated[site] = Reliability.CONTESTED if disputed else rating
    with out.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [("site", "rating"), *sorted(rated.items())]
        )
