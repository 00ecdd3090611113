"""The words around a claim that say how the writer holds it: "I heard that", "is this true?"."""

import re
from dataclasses import dataclass

from spacy.lang.en.stop_words import STOP_WORDS

from pipeline.claims.lexicon import WORD, word_set
from pipeline.limits import CLAIM_CHARS

_TRUE = r"(?:really |actually |even )?(?:true|real|legit|correct|accurate|right|false|fake|a hoax)"
_UNTRUE = (
    r"(?:(?:just|simply|totally|completely|complete|total|utter|all|so|pure|absolutely|100%) )?"
    r"(?:not (?:true|real|correct)|false|fake(?: news)?|untrue|wrong|nonsense|rubbish|bs|bullshit|"
    r"lies|misinformation|disinformation|made up|debunked|"
    r"an? (?:\w+ )?(?:lie|myth|hoax|fake|fabrication))"
)
_CHECK = r"(?:fact[- ]?check|check|verify|confirm|debunk|look into)"
_PLEASE = r"(?:please|pls|plz)"
_ASIDE = (
    r"(?:hey|hi|hello|yo|lol|lmao|lmfao|rofl|omg|omfg|wtf|wow|whoa|btw|fyi|tbh|ngl|smh|fr|bro|bruh|"
    r"um+|uh+|hm+|ugh|yikes|ha(?:ha)+|icymi|psa)(?: (?:guys|all|everyone|there|bot|folks))?"
)
_LABEL = (
    r"(?:so|well|wait|ok|okay|oh|look|listen|no|nope|yes|yeah|actually|also|guys|dude|folks|people|"
    r"honestly|seriously|claimcourt|bot|(?:quick )?question|breaking(?: news)?|just in|update|new|"
    r"reality|correction|example|"
    r"urgent|alert|exclusive|watch|video|thread|(?:fun )?fact|"
    r"(?:just )?(?:a )?(?:friendly )?reminder|"
    r"good (?:morning|afternoon|evening)(?: all| everyone)?|sorry|thanks)"
)
_OPENER = re.compile(
    rf"(?:{_ASIDE} @[\w.]+[,:]? (?=the |an? |did (?:you|u) |is it |(?-i:[A-Z]))"
    rf"|{_ASIDE}(?:[,:.!]+ ?| )(?:- )?|{_LABEL}(?:[,:!] | [-–—] |\.{{3}} ?)|(?-i:BREAKING )"
    r"|breaking news |(?:just )?(?:a )?(?:friendly )?reminder that |did (?:you|u) know,? (?:that )?"
    r"|(?-i:TIL )(?:that )?"
    rf"|(?:\w+ ){{0,3}}\w+[:,] (?!is \w+ {_TRUE}\?$)"
    r"(?=(?:is|are|was|were|did|does|has|have) .*\?$)"
    r"|(?:i )?can'?t believe (?:that )?|(?:so|ok|okay|wait|guys)(?: but)? "
    r"(?=(?:is|are|was|were|did|does|do|has|have|can|apparently|so|the|i|my)\b))",
    re.I,
)
_CLOSER = re.compile(
    rf",? (?:lol|lmao|lmfao|rofl|omg|wtf|btw|fyi|tbh|ngl|smh|fr|bro|bruh|ha(?:ha)+|{_PLEASE}|thx"
    r"|let'?s goo+)(?=[.!?]?$)",
    re.I,
)
_SOMEONE = (
    r"(?:someone|somebody|(?:some |many )?people(?: online)?|everyone|they|"
    r"(?:my|a|this|some) (?:friend|mate|uncle|aunt|mom|mum|mother|dad|father|brother|sister|cousin|"
    r"grand\w+|neighbou?r|co-?worker|colleague|teacher|boss|wife|husband|guy))"
    r"(?: (?:on|at|from) \w+)?"
)
_DOUBTING = re.compile(
    rf"(?:(?:{_PLEASE} )?(?:(?:can|could|would|will) (?:you|u|someone|somebody|anyone) )"
    rf"(?:{_PLEASE} )?(?:{_CHECK}|tell me)"
    rf"(?: (?:this|that|the)(?: claim)?(?: out| for me)?(?=[:,?.]| -)"
    r"| the claim that| if| whether| that)?"
    rf"|(?:{_PLEASE} )?(?:fact[- ]?check(?: this| that| if| whether)?|{_CHECK}"
    rf"(?: (?:this|that)(?: claim)?(?: out| for me)?(?=[:,]| -)|(?=:)| if| whether| that))"
    rf"|(?:not sure|idk|dunno|i don'?t know) if (?:\w+(?:'s| is) )?{_TRUE},? but|no way"
    r"|(?:has|did) (?:any|some)(?:one|body) (?:check|verifi?y?|confirm)(?:ed)? (?:that|if|whether)"
    r"|am i (?:right|wrong)(?: in thinking)? that|is it (?:just )?me,? or|what about the \w+ that"
    rf"|(?:(?:does )?any(?:one|body) know|do (?:you|u) know|i wonder|i'?m wondering|not sure) "
    rf"(?:if|whether)"
    rf"|(?:is there )?any truth (?:to|in) (?:the \w+ that|this(?=:))"
    rf"|(?:is(?:n'?t)? it|it'?s|it is(?= {_TRUE} that.*\?$)) (?:really |actually )?"
    rf"(?:true|correct|a fact|the case)(?: that)?"
    rf"|is (?:this|that|it)(?: claim)? {_TRUE}(?: or (?:not|false|fake))?(?: that)?"
    rf"|true or (?:false|not)|real or fake|(?:claim|myth|rumou?r|false|fake news|debunked)(?=:)"
    rf"|(?:(?:i|i'?ve|i have|we) (?:just )?(?:heard|read|saw|keep (?:hearing|seeing))"
    r"|just heard|(?-i:heard)|heard(?= that))"
    rf"(?: (?:somewhere|online|today|on \w+|a (?:post|tweet|video) (?:saying|claiming)))?"
    rf"(?: that|(?! (?:it|this|him|her|them|you|about|of|from|a|an|my|your)\b))"
    rf"|(?:did|have) (?:you|u) (?:(?:hear|heard)(?: that)?|seen? that)"
    rf"|{_SOMEONE} (?:just |keeps? |is |are )?(?:says?|said|saying|claims?|claiming|"
    r"told me|tells me|"
    rf"telling me|posted|thinks?|swears|insists)(?: that)?"
    rf"|(?:this|that)(?:'?s| is) {_UNTRUE}(?=:)"
    rf"|i (?:think|believe|reckon)(?: that(?! is| was|'s))?|(?:i'?m )?pretty sure(?: that)?"
    rf"|(?:{_PLEASE} )?(?:stop|quit) (?:saying|claiming|spreading|sharing"
    r"|posting)(?: the \w+ that| that)?"
    rf"|(?:don'?t|do not) (?:believe|fall for) the \w+ that"
    rf"|apparently|supposedly|rumou?r has it(?: that)?|word is(?: that)?"
    rf")(?:[:,?.]* |[:,?])(?:[-–—] )?",
    re.I,
)
_ASKING = (
    rf"(?:is (?:this|that|it)(?: claim)? {_TRUE}(?: or (?:not|false|fake))?|true or (?:false|not)|"
    rf"real or fake|(?:can|could) (?:you|u|someone|anyone) {_CHECK}(?: this| that| it)?|"
    rf"(?:{_PLEASE} )?{_CHECK} (?:this|that|it)|fact[- ]?check)"
)
_TAG_QUESTION = re.compile(
    rf"(?:,? or (?:is|was) (?:this|that|it) (?:an? myth|made up|{_TRUE})\??"
    rf"|(?:,| [-–—]|\")? {_ASKING}[.?!]?|(?:,| [-–—]) (?:right|true|correct|legit|yes|no|really|"
    r"(?:\w{2,5}n'?t|is|are|was|were|does|do|did|has|have) (?:it|he|she|they|there))\?"
    r"| or (?:not|what|nah)\?)$",
    re.I,
)
_ENDS_ITS_QUESTION = re.compile(r"(?:is|are|was|were) [^,]+,[^,]+, \w+\?", re.I)
"""In "Is the total, 40, right?" the last word is no tag."""
_REPORTED = re.compile(
    rf"(?:is|was) th(?:e|is|at) (?:claim|rumou?r|story|idea|report|news) that (.+) {_TRUE}\??", re.I
)
_ABOUT_TRUTH = word_set(
    "true real really right legit correct accurate false fake hoax misinformation check factcheck "
    "verify confirm debunk source sources thoughts believe"
)
_POINTING = word_set(
    "can't isn't that's it's way tell know fact claim claims story post tweet article photo "
    "picture video numbers figures stats out pls plz u bot"
)
_REJOINDER = (
    rf"(?:(?:but|and|no|nope|sorry|spoiler|lol)[,:]? )?(?:(?:this|that|it|which)(?: \w+)?"
    rf"(?:'?s| is| was| has been|'s been) {_UNTRUE}|(?:this|that|it|which) isn'?t true|"
    rf"(?:what )?{_UNTRUE}|nope|yeah,? right|(?:this|that|it) never happened|"
    r"don'?t (?:believe|fall for) (?:it|this)|"
    r"no,? (?:it|he|she|they) (?:\w{2,5}n'?t|\w{2,4} not))"
)
_ONLY_REJOINDER = re.compile(rf"(?:{_REJOINDER}|no)(?:,? (?:lol|btw|people|folks))?[.!]?", re.I)
_TRAILING_REJOINDER = re.compile(
    rf"(?:(?:,(?= but| which)| <?[-–—]+|(?<=\")[,.]?) {_REJOINDER}|(?<=\") is {_UNTRUE})"
    r"(?:[.!]?$|[,;] .*)",
    re.I,
)
_DEBUNKING = re.compile(
    rf"#(?:fakenews|debunked|false|misinformation|myth)\b|(?<!\S)/s\b|pants on fire|"
    rf"\b(?:this|that)(?: claim| story| post| rumou?r)?(?:['’]?s| is) (?:{_UNTRUE}|incorrect)\b",
    re.I,
)
_MOST_FRAMES = 6


@dataclass(frozen=True, slots=True)
class Framed:
    text: str
    """The sentence without its frames; empty where it was nothing else."""
    doubted: bool = False


def unframed(sentence: str) -> Framed:
    """A denial such as "It is false that ..." is itself the claim, and is left whole."""
    doubted = False
    for _ in range(_MOST_FRAMES):
        before = sentence
        sentence = _CLOSER.sub("", unquoted(sentence))
        if _only_points(sentence):
            return Framed("", doubted=True)
        if frame := _OPENER.match(sentence):
            sentence = sentence[frame.end() :]
        elif frame := _REPORTED.fullmatch(sentence):
            sentence, doubted = frame[1], True
        elif frame := _DOUBTING.match(sentence):
            sentence, doubted = sentence[frame.end() :], True
        elif _ENDS_ITS_QUESTION.fullmatch(sentence):
            break
        elif frame := _TAG_QUESTION.search(sentence) or _TRAILING_REJOINDER.search(sentence):
            sentence, doubted = sentence[: frame.start() + frame[0].startswith('"')], True
        if sentence == before:
            break
    return Framed(sentence, doubted)


def without_opener(sentence: str) -> str:
    """Without a first "Breaking:" or "Wow,", which says nothing of whether it is true."""
    return sentence[opener.end() :] if (opener := _OPENER.match(sentence)) else sentence


def _only_points(sentence: str) -> bool:
    """Whether it asks about something else and states nothing: "no way this is real"."""
    words = set(WORD.findall(sentence.lower()))
    return bool(words & _ABOUT_TRUTH) and words - _ABOUT_TRUTH - _POINTING <= STOP_WORDS


def is_rejoinder(sentence: str) -> bool:
    """Whether a sentence rejects the one beside it: "That's a myth."."""
    return bool(_ONLY_REJOINDER.fullmatch(sentence))


def debunks(message: str) -> bool:
    """Whether a message that is about one thing says, anywhere, that the thing is untrue."""
    return len(message) <= CLAIM_CHARS and bool(_DEBUNKING.search(message))


def unquoted(text: str) -> str:
    """Without quotation marks that enclose the whole of it."""
    text = text.strip()
    if whole := re.fullmatch(r"\"([^\"]*)\"([.?!]?)|'((?:[^']|\b'\b)*)'([.?!]?)|«(.*)»()", text):
        inside, mark = (group for group in whole.groups() if group is not None)
        return (inside.rstrip(".,!? ") + mark if mark else inside).strip()
    return text
