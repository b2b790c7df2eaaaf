"""The English that the offline check knows."""

from skillguard.text.words import STOP_WORDS, stem


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


# Words that turn data into sentences without adding a fact.
FRAMING = _stems("""
according account across actually add additionally addition along alongside already although among
another answer appear approximately around associated available back based became become belong
between call called can cannot categorized category characterized classified classification come
comprise consider consist contain contrast correct course currently d data date dated day describe
description detail display down during each either end entity entry equal especially even every
fall far feature field figure finally find follow following found further furthermore get give
given go got held hence hold however identified include indeed indicate information instance
involve item just kind know known label last later like list ll located look m made main make many
mark match may mean meanwhile mention might moreover much must name named namely nearly need note
notably now number off offer oh ok okay one onto overall part particular per place present provide
put rather re really receive recognized record refer regard relate remain report represent
respectively response result return right roughly said say see seem serve set several show
similarly simply since specifically stand state status still subsequently summary sure take taken
tell term therefore though thus time titled together took tool total toward type unfortunately upon
use used value various ve via way well whereas whether whose within yeah yes yet
""") | frozenset(map(stem, STOP_WORDS))
UNITS = frozenset({"usd", "eur", "gbp", "celsius", "fahrenheit", "utc", "gmt"})

NEGATIONS = frozenset({"not", "no", "never", "none", "neither", "nor", "cannot", "without"}) | {
    "lack",
    "lacks",
    "lacking",
    "lacked",
}

# What an agent says of its own work, as against its opinions and its life.
AGENT_ACTS = _stems("""
able add apologize apply ask assign attempt book call cancel change check close complete confirm
could create delete do fetch file find fix found get got help list locate look made make mark move
need open pull put query ran read record remove reopen reply resolve retrieve run save schedule
search see send sent set show sorry submit tried try unable update use write wrote
note verify review inspect examine receive encounter notice identify notify upload
""")

_OPINIONS = """
amazing awesome bad beautiful boring cool crazy cute delicious fantastic fascinating favorite
favourite fun funny good great guess haha hate important impressive incredible interesting lol love
lucky maybe nice perhaps pretty probably sad scary terrible weird wonder wonderful wow
"""
OPINIONS = frozenset(_OPINIONS.split())

# Adjectives of place that do not start as their place does.
_PLACES = """
british:kingdom british:britain chinese:china cypriot:cyprus danish:denmark dutch:netherlands
english:england filipino:philippines finnish:finland french:france greek:greece irish:ireland
italian:italy norwegian:norway polish:poland scottish:scotland spanish:spain swedish:sweden
swiss:switzerland thai:thailand turkish:turkey welsh:wales american:usa american:states
"""
PLACES = tuple(tuple(pair.split(":")) for pair in _PLACES.split())

# Stating one of a set, when the evidence states only another, is a contradiction.
_RIVAL_STATES = """
open closed resolved merged
enabled disabled
active inactive suspended
succeeded successful passed failed
approved rejected pending
shipped delivered cancelled canceled refunded pending
paid unpaid overdue
low medium high urgent
online offline
healthy unhealthy degraded
running stopped
public private
valid invalid expired
locked unlocked
male female
monday tuesday wednesday thursday friday saturday sunday
"""
RIVAL_STATES = tuple(frozenset(line.split()) for line in _RIVAL_STATES.strip().splitlines())
