"""The word lists behind the rubric. Any inflection of a word matches."""

# Beyond the usual stop words.
GRAMMAR = """
above across again against along already although always among another anyone anything anywhere aren
around away behind below beside besides between beyond cannot d despite didn doesn don e each eg
either else elsewhere etc even ever every everyone everything everywhere few first furthermore g
hence however ie indeed instead isn itself last least less let ll lot m many may maybe might
moreover much must myself neither never nevertheless next none nonetheless nothing now off often one
ones onto otherwise per perhaps quite rather re regardless second several shall shouldn since
somehow someone something sometimes somewhat still themselves therefore third though three
throughout thus together toward towards two unless unlike upon usually ve via vs well whatever
whenever whereas wherever whether whichever whoever whose within without won yes yet yourself
"""

# What advertising says.
PRAISE = """
accuracy accurate advanced amazing art attention awesome beautiful beneficial benefit best better
brilliant capable care careful carefully choice commitment committed competitive comprehensive
confidence confident consistency consistent convenience convenient countless craft critical crucial
cutting dedicated delight delightful dependable diligent ease easily easy effective effectiveness
efficiency efficient effort effortless elegant elevate empower engineer enhance enjoy enterprise
essential exceed excel excellence excellent exceptional expectation experience expert extensive
extraordinary extreme fantastic fast flawless flexibility flexible friendly functionality glad good
graceful grade great handy happy hassle helpful high highly holistic ideal impressive improve
incredible indispensable industry innovation innovative intelligent intuitive invaluable journey
leading leverage love meaningful meticulous mind modern nice optimal outstanding paradigm peace
perfect performance performant pleasant pleasure polished popular power powerful precise premium
pride productive productivity professional proud proven quality quick reliability reliable
remarkable responsible rich rigorous robust satisfaction scalability scalable seamless simple simply
smart smooth solid solution sophisticated speed stable stakeholder straightforward streamline strive
strong superb superior synergy tailor terrific thank thorough thoughtful tremendous trust
trustworthy ultimate unlock unmatched unparalleled useful utmost valuable versatile versatility
vital welcome wise wonderful world worth
"""

# True of any tool. The rubric's own markers are here, so naming a component earns none of it.
GENERAL = """
ability able absolute accept accomplish accord accordingly achieve act action activity actual
actually adapt addition additional adequate adipiscing adjust advice advisable advise affect agent
ai aim alike aliqua aliquip allow alternative amet amount answer anticipate appear applicability
applicable application apply appreciate approach appropriate arbitrary arg argument arise array ask
aspect assist assistance assistant assume attempt atypical aute available avoid aware back bar based
basic basically basis baz become begin beginner behalf behave behavior behaviour believe big bit
blah bool boolean bound boundary bring broad build built call caller came capability carefully carry
case cause caution caveat certain challenge change check choose chosen cillum circumstance class
clear come commodo common compatible complete complex component conceivable concern condition
configurable configuration configure consectetur consequat consequence consider consideration
consist constraint consult contain context contingency continue continuous control convention core
correct corresponding course cover create criteria criterion current custom customizable customize
daily data day deal decide decision deem default define definitely deliver demand depend describe
description design desire detail determine develop developer development dict dictionary differ
difference different direct disallow disclaimer discretion diverse documentation dolor dolore done
due duis ea edge effect eiusmod element elit employ enable encounter encourage end enim enough
ensure entire environment equal error especially esse essentially et eu eventuality evolve ex exact
example except exception exclude execute execution exercitation exist expect explain explanation
explicit extent extra facilitate fact factor fail failure fair false familiar far fashion feature
feedback feel field filler final find fine fit float follow foo forget form format forward found
free frequent fugiat fulfil fulfill full fully function functional fundamental further future gave
general generally generic get give given go goal goes got guarantee guidance guide guideline hand
handle happen hard help hope idea imaginable implement implementation implicit importance important
inappropriate incididunt include incorrect indicate individual influence info inform information
input insight instance instruction int integer integrate integration intend intent interact interest
invalid invocation invoke involve ipsum irregular irrelevant irure item json judgement judgment keep
kept key kind know known labore laboris large later learn level life like likely limit limitation
list little long look lorem made magna main maintain major make mandatory manner matter max maximum
mcp mean meaning meant meet mention method min minim minimal minimum miscellaneous model moment
multiple nature necessarily necessary need new nisi nominal normal nostrud notable note notice
novice nulla number numerous object objective obtain obvious occasion occasional occur offer ok okay
operate operation opportunity optimize option optional ordinary outcome output outside overall
overview padding param parameter pariatur part particular pass people perform person pertain
pertinent place placeholder play point possibility possible possibly potential practical practice
precaution predictable prefer preference prerequisite present pretty previous primarily primary
principle prior problem procedure proceed process produce proper provide provider prudent purpose
put question quis range rare read ready real really reason reasonable receive recommend refer
reference regard regular relate relevant rely remain remember reprehenderit represent request
require requirement resort respect respective respectively respond response restrict restriction
result return right role routine run safe said sample satisfy say scenario schema scope section sed
see seek seem sense sensible sentence serve server service set setting short show side significant
similar single sit situation small sort special specific specification specify standard start state
stay step str string structure stuff subject success successful sufficient suit suitable supply
support suppose sure system take taken task tbd team technical technique technology tell tempor tend
term test text thing think thought time timely tip today todo tool toolkit toolset total true truly
try type typical ullamco unavailable uncommon undefined understand understood unexpected unforeseen
unknown unlimited unnecessary unneeded unrelated unrestricted unspecified unsuitable unsupported
unusual usable usage use used user using usual ut utility utilize valid value variable variety
various vary velit veniam verify view voluptate want warning warrant way went whatsoever whole wide
wish word work workflow worry worthwhile written wrong yield
"""

# What a summary says that a tool does.
ACTIONS = """
add analyse analyze answer append apply approve archive assign book browse build calculate call
cancel capture change check choose clear click close commit compare compute configure connect
convert copy count create delete deploy describe detect discover display download draw edit estimate
evaluate execute explain export extract fetch fill filter find format generate get give import
insert inspect install list load locate look make manage mark merge modify move navigate open parse
perform post provide publish query read record refund register remove rename render replace report
reset resolve retrieve return run save scan schedule scrape search select send set show start stop
store submit summarise summarize switch take translate update upload validate verify view wait write
"""

# Things that software works on and is limited by, whatever the tool is about.
TECHNICAL = """
admin administrator api archive ascending attachment audio auth authenticate authentication
authorization backup batch billing binary branch browser byte cache cascade column container
credential csv currency cursor database dataset delete deletion deprecate descending destination
destructive directory disk dns download duplicate email encode encoding endpoint expire file
filesystem filter folder gif github header html http id idempotent identifier image index
insensitive irreversible jpeg login markdown metadata millisecond namespace null offline offset
overwrite page paginate pagination password path payload pdf permanent permission png prefix query
quota recursive regex remote repository retry row sandbox screenshot sensitive session sku sms
snapshot sorted spreadsheet sql stale subdirectory subscription svg symlink syntax table tenant
timeout timestamp timezone token transaction truncate undo undone upload uri url utc video webhook
webpage wildcard workspace xml yaml zip
"""

# Things that tools work on, but that turn up in any prose.
EVERYDAY = """
account address airline airport album alert appointment article artist assignee attendee balance
bank booking bucket bug bulk calendar cancellation card carrier cart cell channel character chart
chat checkout city cluster command comment commit commodity connection contractor coordinate country
coupon credit crypto cryptocurrency dashboard date delivery deployment deposit discount dividend
document draft employee empty export fare flight forecast graph headline historical host hotel
humidity inbox ingredient insurance inventory invitation invoice itinerary label language lease
ledger loan log lyric mailbox medication meeting merge metric milestone money mortgage movie network
notification notify owner package paper parcel patient payment payroll photo playlist pod podcast
port portfolio postcode prescription price private profile queue receipt recipe recipient record
recurring refund region reminder rental replica reply reservation restaurant salary sender sensor
sheet shipment shipping slide song sprint stock subtask supplier tab tag tax temperature template
thread ticker ticket tracking traffic transcript transfer translation trip vehicle vendor voicemail
wallet warehouse weather website withdrawal
"""

# These add nothing to the name of a parameter.
EMPTY = """
appropriate arg argument array bool boolean default description field given important input int
integer number object option optional param parameter provide relevant required some specify str
string tbd thing todo tool use valid value various
"""
