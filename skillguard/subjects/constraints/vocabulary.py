"""The English words that instructions are made of."""

from skillguard.text.words import word_set

PLAIN_VERBS = word_set("""
abort accept achieve acknowledge acquire activate adapt add adjust advise aggregate align allocate
allow alter amend analyse analyze annotate announce anonymize append apply approve argue arrange
ask assemble assert assess assign attach authenticate backfill begin bind bring broaden calculate
cancel categorise categorize choose cite clarify classify collect combine compare compile compose
compress compute conclude condense conduct configure confirm connect consolidate construct consult
continue convert correlate craft create critique cross-check cross-reference customize decide
declare decline decode decompose decrease deduplicate defer define delegate delete deliver
demonstrate depend deploy derive describe detect determine develop diagnose differentiate disable
discard disclose discover discuss distill distinguish distribute divide do double-check draw drop
echo elaborate eliminate embed emit emphasize employ enable encode encourage encrypt enforce
enhance ensure enter enumerate escalate establish evaluate examine exclude execute expand explain
explore expose extend extract fetch fill finalize find finish follow gather generate get give go
grep hardcode hide highlight honor honour identify ignore illustrate implement improve include
incorporate increase indicate infer inform inherit initialize inject insert inspect install
instantiate instruct integrate interpret introduce invent investigate invoke isolate iterate
justify keep launch leave let leverage locate look maintain make manage maximize mention migrate
minimize modify narrow navigate normalize notify observe obtain offer omit optimize organize
override overwrite paraphrase parse paste pause perform persist pick polish populate prefer prepare
prepend present preserve prevent prioritize proceed produce propose prove provide prune publish put
reach rebuild recalculate recheck recommend recompute reconcile recover recreate recurse redact
redo reduce refactor refer refine refresh refuse regenerate register reject reload rely remind
remove rename render reorder repair repeat rephrase replace reproduce require rerun reselect
reserve resolve respect respond restart restate restore restrict retain retrieve reuse revert
revise reword rewrite rotate sanitize save say seek select send separate serve show simplify skim
skip solve specify standardize stay submit substitute suggest summarise summarize suppress surface
swap synthesize tailor take teach tell tighten transcribe transform translate treat triage trim
truncate try tune undo unify uninstall unpack use utilize validate vary verify visualize wait warn
widen wrap write
""")
"""Verbs that seldom open a noun phrase."""

NOUN_VERBS = word_set("""
address alert anchor answer archive audit back backup base batch block branch break build bump
bundle cache call cap capture cast catch center challenge change check clean clear click clone
close cluster comment commit complete contact copy correct count cover cut debug default design
detail diff dispatch display document download draft dump edit end escape estimate exit export fail
fall filter fix flag fork format ground group guess guide halt hand handle hold import join label
lead limit link lint list load log loop lower map mark match measure merge mirror mock monitor move
name note open order outline output paginate pair partition pass patch pin pipe place plan point
poll post press preview print probe process prompt pull push query quote raise rank rate read
rebase record reference release reply report request research reset resume retry return review
route run sample scaffold scale scan schedule scope score scroll search set share sign sketch sort
spawn split stage start state step stop store strip structure study supply switch sync tag target
test throw toggle trace track trigger turn update upgrade upload view visit walk watch work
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
