"""The English words that instructions are made of."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


PLAIN_VERBS = word_set("""
accept acknowledge activate adapt add adjust aggregate align allocate allow analyse analyze
annotate announce append apply approve argue arrange ask assemble assert assess assign attach
authenticate begin bring broaden calculate categorise categorize choose cite clarify classify
collect combine compare compile compose compute configure confirm connect consolidate construct
consult continue convert create cross-check cross-reference decide declare decompose deduplicate
define delegate delete deliver demonstrate deploy derive describe detect determine develop diagnose
disable discard discover discuss distill distinguish divide do double-check draw drop eliminate
embed emit enable encode encrypt enforce ensure enter enumerate escalate establish evaluate examine
exclude execute expand explain explore expose extend extract fetch fill finalize find finish follow
gather generate get give go grep hardcode hide highlight identify ignore implement include
incorporate indicate infer inform initialize inject insert inspect install integrate introduce
invent investigate invoke isolate iterate justify keep launch leave let locate look maintain make
mention migrate minimize modify narrow navigate normalize notify obtain offer omit optimize
organize overwrite parse paste pause perform persist pick populate prefer prepare prepend present
preserve prevent prioritize proceed produce propose provide publish put recommend recurse redact
reduce refactor refer refine refuse regenerate register reject rely remind remove rename render
reorder repeat rephrase replace reproduce require rerun reselect reserve resolve respect respond
restart restate restore restrict retain retrieve reuse revert revise rewrite rotate sanitize save
say select send separate serve show simplify skim skip solve specify stay submit substitute suggest
summarise summarize surface take tell transform translate treat trim try uninstall use validate
verify wait warn wrap write
""")
"""Verbs that seldom open a noun phrase."""

NOUN_VERBS = word_set("""
address anchor answer archive audit back backup base batch block branch break build bump cache call
cap capture catch change check clean clear click clone close cluster comment commit complete copy
count cover cut debug default design diff dispatch display document download draft dump edit end
escape estimate exit export fail fall filter fix flag fork format group guess guide halt hand
handle hold import label lead limit link lint list load log loop map mark match measure merge mock
monitor move name note open order outline output paginate pass patch pin pipe place plan point poll
post preview print process prompt pull push query quote raise rank rate read rebase record
reference release reply report request research reset resume retry return review route run sample
scaffold scale scan schedule scope score search set share sketch sort spawn split stage start state
step stop store strip structure supply switch sync tag target test throw trace track trigger turn
update upgrade upload view visit walk watch work
""")
"""Verbs that are nouns as well: "Test the parser", but "Test results"."""

INNER_VERBS = word_set("""
aim assume be bear believe beware consider embrace envision expect feel focus forget hesitate
imagine internalize know learn notice ponder realize reason recall recognize reflect remember
strive think trust understand weigh worry
""")
"""What these ask for happens in the agent's head."""

VERBS = PLAIN_VERBS | NOUN_VERBS | INNER_VERBS
DETERMINERS = word_set("the a an all each every any your its their both only it them this these")
FINITE_VERBS = word_set("""
allows are becomes can cannot contains could does exists fails had has have includes is may means
might needs provides requires returns runs shows supports uses was were will works would
""")
CLOSED_WORDS = word_set("""
about above across after against all along also always among and around as at because before behind
below between both but by can could despite during each either even every first for from given here
how however if in inside into is it just like maybe near neither never not now of often on once
only or otherwise outside over per perhaps since so sometimes such that then there therefore this
though through throughout thus today toward under unless unlike until upon via what when where
whether which while who why will with within without yes yet
""")
PROGRAMS = word_set("""
apt apt-get aws az bash black brew bun bundle cargo cat cmake composer conda curl deno docker
dotnet eslint ffmpeg find flutter gcloud gh git go gradle grep helm java jest jq kubectl ls make
markitdown mkdir mvn mypy node npm npx pandoc php pip pip3 pnpm poetry prettier psql pwsh pytest
python python3 rake rg rm ruby ruff sed sh ssh sudo swift terraform tox tsc uv uvx vitest wget yarn
""")
