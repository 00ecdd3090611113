"""A case's evidence as a fixed row of numbers. Sites are counted once, so copies add nothing."""

import numpy as np

from pipeline.models.memo import Floats
from pipeline.retired.defense.casefile import CaseFile
from pipeline.retired.defense.signals import Signals, signals
from pipeline.retired.defense.wording import negations, numbers


def summary(case: CaseFile, found: Signals, joint: Floats) -> Floats:
    """`joint` is NLI's reading of the claim against both rationales together."""
    topical, voice = found.on_topic, found.asserted
    near = found.similarity.clip(0) ** 2
    stances = [
        found.support,
        found.refutation,
        found.entails * found.hearsay,
        found.entails_faintly * voice * topical,
        found.contradicts * (1 - topical),
        found.refutation * found.polarity_differs,
        found.refutation * found.numbers_clash,
        found.refutation * found.words_shared,
        found.debunking * topical,
        found.debunking * near,
        found.hearsay * topical,
        found.question * topical,
        topical * voice * (1 - found.contradicts) * found.read,
        found.similarity,
        found.words_shared,
        found.words_in_report,
        found.numbers_shared * topical,
        found.copied * topical,
    ]
    sites = np.array([passage.site or str(id(passage.report)) for passage in case.passages])
    by_site = np.array([[s[sites == site].max() for s in stances] for site in dict.fromkeys(sites)])
    ranked = -np.sort(-np.pad(by_site.reshape(-1, len(stances)), ((0, 2), (0, 0))), axis=0)
    overall = [
        np.log1p(len(by_site)) / 2,
        np.log1p(len(case.passages)) / 4,
        found.read.sum() / 6,
        found.fragment.sum() / max(len(sites), 1),
        found.headline.sum() / max(len(sites), 1),
        np.log1p(len(case.claim.split())) / 3,
        bool(numbers(case.claim)),
        bool(negations(case.claim)),
    ]
    columns = [ranked[0], ranked[1], np.log1p(ranked.clip(0).sum(0)), overall, _by_part(case)]
    return np.concatenate([*columns, joint, 1 + np.log10(joint.clip(1e-4)) / 4]).astype(np.float32)


def _by_part(case: CaseFile) -> list[float]:
    """Whether all parts hold, all fail, or some do each."""
    if not case.parts or not case.passages:
        return [0.0] * 6
    studied = [signals(case, part) for part in case.parts]
    held = np.array([part.support.max() for part in studied])
    failed = np.array([part.refutation.max() for part in studied])
    held, failed = held * (1 - failed), failed * (1 - held)
    return [1.0, held.min(), held.max(), failed.min(), failed.max(), held.max() * failed.max()]
