"""Which language a text is in, and what is exact about those in which evidence is weighed."""

import re
from dataclasses import dataclass
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

_SAMPLE = 1_000
_ODDS, _WEIGHED_ODDS = 100, 15
"""Over English. Less is asked of the languages that people are expected to write in."""
_NEIGHBOURS = ("an", "eo", "ext", "gl", "la", "lb", "lij", "oc", "wa")
"""Small languages for which the identifier takes short Spanish, French, German or Portuguese."""
_ORDINAL = re.compile(r"(?<!\bI )\b(?:[ai]m|vom|zu[mr]|de[mnrs]|das|bis|seit|ab) \d{1,3}\.$", re.I)


@dataclass(frozen=True, slots=True)
class Language:
    code: str
    region: str
    """As search engines name its largest country."""
    openers: str
    """A pattern for "is it true that" and "they say that", which are no part of a claim."""
    affirmation: str
    """ "It is true that"."""
    negation: str
    """A pattern."""
    but: str
    days: dict[int, str]
    """Patterns for "today", "last week" and the like, by how many days back they reach."""
    verb_last: bool = False
    """What follows an opener is then no sentence by itself."""


SPANISH = Language(
    "es",
    "es-es",
    r"(?:es|ser[aá]) (?:verdad|cierto|real)(?: eso de| lo de)? que|"
    r"dicen que|se dice que|me (?:dijeron|han dicho) que|(?:le[ií]|o[ií]|escuch[eé]) que|"
    r"he (?:le[ií]do|o[ií]do) que",
    "Es verdad que",
    r"no|nunca|jam[aá]s",
    "pero",
    {
        3: r"hoy(?! en d[ií]a)|esta (?:mañana|tarde|noche)|(?<!la )mañana",
        4: r"ayer|anoche",
        14: r"ahora mismo|en este momento|esta semana|este fin de semana|la pr[oó]xima semana",
        21: r"la semana pasada",
        45: r"este mes|el pr[oó]ximo mes",
        70: r"el mes pasado",
        366: r"este año|actualmente",
        731: r"el año pasado",
    },
)
FRENCH = Language(
    "fr",
    "fr-fr",
    r"(?:est[- ]ce(?: que c'?est)?|est[- ]il|c'?est) vrai qu(?:e|')|est[- ]ce qu(?:e|')|"
    r"(?:il )?para[iî]t qu(?:e|')|on (?:m'a )?dit qu(?:e|')|"
    r"j'?ai (?:lu|entendu(?: dire)?) qu(?:e|')",
    "Il est vrai que",
    r"pas|jamais",
    "mais",
    {
        3: r"aujourd'?hui|demain|ce (?:matin|soir)|cet apr[eè]s-midi|cette nuit",
        4: r"hier",
        14: r"en ce moment|cette semaine|ce week-?end|la semaine prochaine",
        21: r"la semaine derni[eè]re",
        45: r"ce mois-ci|le mois prochain",
        70: r"le mois dernier",
        366: r"cette ann[eé]e|actuellement",
        731: r"l'an dernier|l'ann[eé]e derni[eè]re",
    },
)
GERMAN = Language(
    "de",
    "de-de",
    r"(?:stimmt (?:es|das)|stimmt'?s|ist es wahr|es hei(?:ß|ss)t|man sagt|"
    r"(?:ich )?habe? (?:gehört|gelesen))(?: wirklich| eigentlich)?,? dass?",
    "Es stimmt, dass",
    r"nicht|nie|kein\w*",
    "aber",
    {
        3: r"heute|(?<!am )morgen",
        4: r"gestern",
        14: r"im moment|(?:diese[rs]?|nächste[rs]?) woche(?:nende)?",
        21: r"(?:letzte|vergangene)[ns]? woche(?:nende)?",
        45: r"(?:diese|nächste)[mn] monat",
        70: r"(?:letzte|vergangene)n monat",
        366: r"diese[ms] jahr|derzeit|zurzeit",
        731: r"(?:letzte|vergangene)[ns] jahr",
    },
    verb_last=True,
)
PORTUGUESE = Language(
    "pt",
    "br-pt",
    r"(?:[eé]h?|ser[aá]) verdade(?: mesmo)? que|ser[aá] que|dizem que|(?:me )?disseram que|"
    r"(?:li|ouvi(?: dizer| falar)?) que",
    "É verdade que",
    r"n[aã]o|nunca",
    "mas",
    {
        3: r"hoje(?! em dia)|amanh[aã]|n?esta (?:manh[aã]|tarde|noite)",
        4: r"ontem",
        14: r"agora mesmo|neste momento|n?es[st]a semana|n?es[st]e fim de semana|semana que vem",
        21: r"semana passada",
        45: r"n?es[st]e m[eê]s|m[eê]s que vem",
        70: r"m[eê]s passado",
        366: r"n?es[st]e ano|atualmente",
        731: r"ano passado",
    },
)
WEIGHED = {language.code: language for language in (SPANISH, FRENCH, GERMAN, PORTUGUESE)}
"""Besides English, the languages in which the judge has been measured."""


def ends_in_ordinal(text: str) -> bool:
    """German writes "on the 15th" as "am 15.", which ends no sentence."""
    return bool(_ORDINAL.search(text[-12:]))


def identified(text: str) -> str:
    """A language's code: English, unless another is far likelier. It misreads short English."""
    text = text[:_SAMPLE]
    chances = dict(_identifier().rank(text.lower() if text.isupper() else text))
    best: str = next(code for code in chances if code not in _NEIGHBOURS)
    odds = _WEIGHED_ODDS if best in WEIGHED else _ODDS
    return best if chances[best] > odds * chances["en"] else "en"


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
