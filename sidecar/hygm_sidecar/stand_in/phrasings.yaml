# Statements that hold facts, and near misses that hold none. grammar.py describes the notation.
# To teach a relation, write its predicates, list them under `predicate` and give it a type in vocabularies.yaml.
fact: |
  <me> <predicates>|<me> <predicates>|<me> <predicates>|<me> <predicates>|<me> <predicates>|<me> <predicates>
  <named> <predicates>|<named> <predicates>|<named> <predicates>|<unnamed_subject> <predicates>
  <described> <predicates>|<described> <predicates>|<named> <predicate>(.|.|, and) <he_or_she> <predicate>
  <me> <predicate>(, and|, but|, while|;|.| and) <named> <predicate>
  <named> <predicate>(, and|, but|, while|;|.| and) (<me>|<named>) <predicate>
  <named> <predicate>|<me> <predicate>
  (<named>, who <predicate>,|<me> <knows>, who) <predicate>
  <same_relation_twice>|<same_relation_twice>|<me> <predicate>(,|) and <predicate>
  <possessive_fact>|<possessive_fact>|<impersonal_fact>|<impersonal_fact>|<impersonal_fact>|<impersonal_fact>
  (<me>|<me>|<named>) <near_miss>|(<me>|<me>|<named>) <near_miss>|<when>(,|) (<me>|<me>|<named>) <predicate>
same_relation_twice: |
  <anyone> <works_for><and> <anyone> <works_for>|<anyone> <lives_in><and> <anyone> <lives_in>
  <anyone> <visited><and> <anyone> <visited>|<anyone> <studied><and> <anyone> <studied>
  <anyone> <uses><and> <anyone> <uses>|<anyone> <bought><and> <anyone> <bought>
  <anyone> <likes><and> <anyone> <likes>|<anyone> <attended><and> <anyone> <attended>
and: ", and|, but|, whereas|.|.| and"

me: "{user=I *}|{user=I *}|{user=I *}|{user=I *}|{user=I *}|({user=we *}|{user=we *}|{person *} and {user=I +})"
my: "{user=my|my|my|our *}"
named: |
  {person *}|{person *}|{person *}|{person *}|{person *}
  <my> <companion> {person knows *}|<my> <relative> {person knows has_relative *}
  <my> (<companion>, {person knows *}|<relative>, {person knows has_relative *}),
# Mentions cannot overlap. So "my sister" is one mention where she has no name, and "my" is the user's where she has.
described: "{person=<my_someone> *}|<he_or_she>"
parents: my (parents|grandparents)
he_or_she: "{person=he|she *}"
my_someone: (my|my|my|our) (<relative>|<someone>)
anyone: <me>|<me>|<me>|<named>|<named>|<described>
unnamed_subject: "(the|a) {unnamed=<someone> *}|{unnamed=someone|everyone *}"
someone: <companion>|<relative>
relative: |
  sister|brother|cousin|wife|husband|mom|dad|aunt|uncle|daughter|son|niece|grandmother|father|mother|nephew|stepson
  grandpa|(little|older) (sister|brother)
companion: |
  friend|friend|friend|colleague|coworker|neighbor|boss|manager|partner|roommate|mentor|teammate|best friend|old friend
  girlfriend|landlord|classmate|tutor|housemate|fiance|buddy|supervisor|neighbour|coach|<any_noun> partner
introduced: "<companion> {person knows}|<relative> {person knows has_relative}"
be: "[am/are/is]|['m/'re/is]"
have: "[have/has]|['ve/has]"
a: a|a|a|an|the|a new|this|some
adverb: "||||||just |recently |finally |also |actually |even "
often: "|||||still |now |currently |mostly |also |usually |actually "
when: "{date=<past>}|{date=<past>}|on {date=<day>}|(in|back in) {date=<period>}"
then: "||| <when>| <when>| (recently|again|the other day|a while back|for the first time)| with <company_kept>"
since: |
  ||| for {duration}| for (about|over|almost) {duration}( now|)| since {date=<period>}| (now|these days|at the moment)
company_kept: "{person=<my_someone>}|(a <someone>|some friends|my family|the kids)|{person knows}|<my> <introduced>"
purpose: |
  ||| for (work|my <noun>|<nouns>|everything|the <noun>)| to <verb_phrase>| (every day|a lot|at work|at home|daily)

predicates: |
  <predicate>|<predicate>|<predicate>|<predicate>(,|) and <predicate>|<predicate> and <verb_past> <noun_phrase>
predicate: |
  <works_for>|<works_for>|<works_for>|<works_for>|<lives_in>|<lives_in>|<lives_in>|<visited>|<visited>|<visited>|<knows>|<knows>
  <studied>|<studied>|<uses>|<uses>|<uses>|<bought>|<bought>|<bought>|<likes>|<likes>|<likes>
  <attended>|<attended>|<attended>|<has_quantity>|<practices>|<read_or_watched>|(<cooked>|<cooked>|<made>)
  <has_pet>|<owns>|<suffers_from>|<works_as>|<member_of>|<speaks>|<allergic_to>|<follows_diet>|<dislikes>
  <has_habit>|<has_goal>|(<achieved>|<achieved>|<personal_best>)

employer: |
  {company works_for}|{company works_for}|{company works_for}|(the |){school works_for}
  {company works_for} in {city company:located_in}|(a (company|startup|firm) called |the |){company works_for}
works_for: |
  <often>[work/works] (at|for) <employer><since>|<often>[work/works] (at|for) <employer><since>
  <often>[work/works] (at|for) {company works_for}<since>|[work/works] (at|for) {company works_for}
  [work/works] (at|for) {company works_for}
  <often>[work/works] as (a|an) {job works_as} (at|for|with) <employer>
  <be> (a|an|the) ({job works_as}|{job works_as}|<any_noun> (lead|officer|specialist)) (at|with|for) <employer>
  <have> been (working (at|for)|with|at|employed (at|by)) <employer><since>
  <adverb>(joined|started at|started working (at|for)|got hired (at|by)|signed on with|transferred to) <employer>( <when>| as a {job works_as}|)
  <adverb>(started|landed|accepted|took|got|began) (a|a new|an) (job|role|position|internship|offer) (at|with) <employer>( <when>|)
  <be> <often>(working (at|for)|employed by|interning at|on the <noun> team at) <employer>
  ([do/does]|[run/runs]|[lead/leads]|[manage/manages]|[handle/handles]) (the <noun> team|<any_abstract>|<nouns>) (at|for) <employer>
  (left|quit) {company} (for|to join|and joined) <employer>|(switched|moved) (jobs |)from {company} to <employer>
  <often>[work/works] (remotely|part-time|full-time|nights|in <any_abstract>) (at|for) <employer>

home: |
  {city lives_in}|{city lives_in}|{city lives_in}|{city lives_in}
  (downtown|central|the north of|a suburb of) {city lives_in}
lives_in: |
  <often>[live/lives] in <home><since>|<often>[live/lives] (in|in|near|just outside) <home>( with {person=<my_someone>}| with a <someone>||)
  <have> (lived|been living) in <home><since>|<be> <often>(living|based|settled|settling) in <home><since>
  <adverb>(moved|relocated|moved back|emigrated) to <home>( <when>| for work|)
  <have> <adverb>(moved|relocated) to <home>
  <adverb>(moved|relocated) (from {city} to <home>|to <home> from {city})( <when>|)
  ([rent/rents]|[share/shares]|[have/has]|found) (a|a small|an old) (house|apartment|flat|room|place|studio) in <home>
  left {city} (and settled in|and now [live/lives] in|for a new home in) <home>
  ([call/calls] {city lives_in} home|[reside/resides] in <home>|settled down in <home>)

place: |
  {city visited}|{city visited}|{city visited}|(the |){venue visited}|the {venue visited} in {city visited}
  {city visited} and {city visited}
visited: |
  <adverb>visited <place><then>|<adverb>visited <place><then>
  <adverb>(went|traveled|travelled|flew|drove|took the train) to <place><then>
  <adverb>(got back|came back|returned|came home) from (a (trip|holiday|vacation|weekend) (to|in) |)<place>
  spent ({duration}|{duration}|the (weekend|summer|holidays|day)|{date=<past>}) (in|exploring) <place>
  <have> (been to|visited|seen) <place>( twice| before| a few times|)
  <adverb>(took|had|did|went on) a (<adjective> |road |day |business |)(trip|vacation|visit) to <place><then>
  [was/were/was] in <place> (<when>|for {duration}|on holiday|for work)
  (took|brought|drove) ({person=<my_someone>}|the kids|{person=<parents>}) to <place><then>
  <adverb>(explored|toured|stopped in|stayed in|hiked in|walked around|backpacked through|checked out) <place><then>

knows: |
  <adverb>(met|met up with|caught up with|bumped into|spoke (to|with)|called|hung out with|visited) <acquaintance>( <when>|)
  (had|grabbed) (coffee|dinner|lunch|drinks|a call|a chat) with <acquaintance>
  <adverb>met <acquaintance> at (a|the) {event attended}
  [know/knows] {person knows}( from (school|work|college|the gym)| well|)
  <have> (known|been friends with) {person knows}<since>
  <be> (married to {person knows has_relative}|(close to|dating|good friends with) {person knows})
  [have/has] a (<companion> (named|called) {person knows}|<relative> (named|called) {person knows has_relative})
  ([work/works]|grew up|went to school|[share/shares] an office) with <acquaintance>
acquaintance: |
  {person knows}|{person knows}|(Dr.|Mr.|Mrs.|Professor) {person=<surname> knows}|{person knows}
  my <introduced>|(an old|a) <companion> {person knows}|{person=<my_someone>}|{person knows} and {person knows}

course: |
  {field studied}|{field studied}|{field studied}|{field studied}|{activity studied}|{language studied}
  {field studied} and {field studied}
alma_mater: |
  || at (the |){school studied_at}| at (the |){school studied_at}| (in college|at university|at school|online)| in {city}| for {duration}| <preposition> <simple_phrase>
studied: |
  (studied|studied|majored in|minored in|trained in|specialized in) <course><alma_mater>
  <be> <often>(studying|learning|majoring in|teaching myself|reading up on) <course><alma_mater>
  [study/studies] <course><alma_mater>
  <have> been (learning|studying|taking lessons in) <course><since>
  <adverb>(learned|started learning|began studying) <course><then>
  ([have/has]|got|earned|finished|did|completed|<be> doing) a (degree|master's|PhD|bachelor's degree|certificate|diploma) in <course><alma_mater>
  (took|<be> taking|enrolled in|signed up for) (a (course|class) (in|on) <course>|<course> (lessons|classes))
  graduated (from (the |){school studied_at} |)with a degree in <course>
  graduated from (the |){school studied_at}( <when>|)

tool: |
  {software uses}|{software uses}|(a|my|the|an old) {goods uses}|{software uses} and {software uses}
  (the {software uses} app|an app called {software uses})
uses: |
  <often>[use/uses] <tool><purpose>|<often>[use/uses] <tool><purpose>|<have> been using <tool>(<since>|<purpose>)
  <be> <often>(using|running|trying out|working in) <tool><purpose>
  <adverb>(started using|switched to|installed|set up|used) <tool><purpose>
  ([rely/relies] on|[depend/depends] on|[swear/swears] by) <tool><purpose>
  (switched|migrated) from {software} to {software uses}
  ([track/tracks]|[edit/edits]|[keep/keeps]|[write/writes]|[do/does]|[manage/manages]|[build/builds]) (my|all the|most|our) <nouns> (in|with|on|using) <tool>
  ([drive/drives]|[ride/rides]|[wear/wears]|[shoot/shoots] with|[commute/commutes] on) (a|my) {goods uses}

price: "{money goods:costs}|{money goods:costs}|(about|only|around|just) {money goods:costs}"
bought: |
  <adverb><buy> <a> {goods bought}<then>|<adverb><buy> <a> {goods bought}<then>
  <adverb><buy> <a> {goods bought} for <price>( <when>|)
  <adverb><buy> <a> {goods bought} (from|at|on) {company}( for <price>| <when>|)
  <adverb><buy> a (used|second-hand|cheap|brand new|refurbished|nice|pair of) {goods bought}( online| on sale| for {person=<my_someone>}|)
  <adverb>(bought|purchased|ordered) (<a> {goods=<any_noun> bought}|<a> {goods bought} and a {goods bought}|a copy of {media bought})
  (spent|paid) <price> (on|for) <a> {goods bought}|<have> <adverb>(bought|ordered|purchased) <a> {goods bought}
  <adverb><buy> <a> {goods bought}(, which| that|. It|, and it|; it) (cost|cost me|was|set me back|came to) <price>
  (ended up buying|upgraded to|splurged on|invested in|treated myself to) <a> {goods bought}<then>
buy: bought|bought|bought|purchased|ordered|got|picked up

liked: |
  {activity likes}|{activity likes}|{topic likes}|{field likes}|{food likes}|{media likes}|{city likes}
  ({software likes}|(my|the) {goods likes}|{pet=<animals> likes})|{activity likes} and ({activity likes}|{topic likes})
likes: |
  (really |absolutely |also |still |||)([love/loves]|[like/likes]|[enjoy/enjoys]) <liked>( a lot| so much| more than <simple_phrase>| <preposition> <simple_phrase>||||)
  (really |absolutely |also |||)([love/loves]|[like/likes]|[enjoy/enjoys]|[adore/adores]|loved|enjoyed) <liked>
  <be> (a (big|huge) fan of|really into|fond of|passionate about|crazy about|obsessed with|keen on|interested in|hooked on) <liked>
  (<have> (always loved|been enjoying|gotten into)|fell in love with|can't get enough of|[prefer/prefers]) <liked>

event_detail: |
  ||||{date=<past> event:happened_on}|{date=<past> event:happened_on}|on {date=<day> event:happened_on}
  in {date=<period> event:happened_on}|in {city event:located_in}|at the {venue event:located_in}
  in {city event:located_in} ({date=<past> event:happened_on}|on {date=<day> event:happened_on})
attended: |
  <adverb>(attended|attended|went to|went to|took part in|participated in) (a|the|the|{person=<my_someone>}'s) {event attended} <event_detail>
  <adverb>(volunteered at|spoke at|competed in|ran|ran in|joined|performed at|got back from|finished|hosted) (a|the) {event attended} <event_detail>
  [was/were/was] at (a|the) {event attended} <event_detail>|<adverb>(attended|went to) {event attended} <event_detail>
  (attended|went to|sat through) (a|the) {event attended} <event_detail>(, which| that|. It|, and it) <event_predicate>

has_quantity: |
  <often>([have/has]|[own/owns]|[keep/keeps]) (about |over |||){quantity has_quantity}( at home| now| so far| in total||)
  (<have> (got|collected|finished)|<be> up to|counted) {quantity has_quantity}( already| so far|)
practices: |
  <often>([play/plays]|[do/does]|[practice/practices]|[go/goes]) {activity practices}( every {date=<weekday>}| twice a week| regularly|)
  <have> been (doing|playing|practicing) {activity practices}<since>
  <adverb>(took up|started|got back into) {activity practices}<then>
  ([do/does]|[have/has]|[go/goes] to) {activity practices} at {time activity:starts_at}
personal_best: |
  (set|ran|got|hit) a (new |)(personal best|personal record|best time|personal best time) of {duration=<race_time> personal_best}
  <be> (hoping|trying) to beat <my> (personal best|record|best time|personal best time) of {duration=<race_time> personal_best}
read_or_watched: |
  <adverb>(read|watched|finished|saw|finished reading|started watching|binged|listened to|reread) <title><then>
  (<be>|<have> been) (reading|watching|listening to|playing) <title>( by {person}| lately| on {company}|)
title: '{media read_or_watched}|"{media=<plain_title> read_or_watched}"'
cooked: |
  <adverb>(made|cooked|baked|prepared|tried making|whipped up) (a |some |a batch of ||){food cooked}( for dinner|<then>)
has_pet: |
  ([have/has]|adopted|rescued|got) a (<animal> (named|called) {pet has_pet}|{pet=<animal> has_pet})
  (took|walked|fed) <my> (<animal>(,|) {pet has_pet}|{pet=<animal> has_pet})( to the vet| <when>|)
owns: <often>([own/owns]|[own/owns]|[have/has]|[have/has]|<have> got|inherited) (a|a|an old) {goods owns}<since>
made: <adverb>(made|built|painted|knitted|sewed|designed|carved) (a|a|this|my own) {goods=<thing>|<any_noun> made}<then>
works_as: |
  <often>[work/works] as (a|an) {job works_as}<since>|<be> <often>(a|an) {job works_as}( by trade||)
  (<have> been|became|got a job as|got promoted to) (a|an) {job works_as}<since>
member_of: |
  (<be> <often>(a member of|part of|in)|[belong/belongs] to|<adverb>joined) (a|the|a local) {company=<club> member_of}
  <be> a member of {company member_of}<since>
speaks: |
  <often>[speak/speaks] (|||some |fluent |a little ){language speaks}( and {language speaks}| at home| fluently||)
  (<be> fluent in|can speak|grew up speaking) {language speaks}
suffers_from: |
  ([suffer/suffers] from|[have/has]|[have/has]|[get/gets]|[struggle/struggles] with) {condition suffers_from}<since>
  ([was/were/was] diagnosed with|<have> been dealing with|came down with) {condition suffers_from}( <when>|)
allergen: |
  {food=<ingredient> allergic_to}|{food=<ingredient> allergic_to}|{food=<ingredient> allergic_to}
  {pet=<animals> allergic_to}|{topic=pollen|dust|mold|grass allergic_to}|{goods=penicillin|latex|aspirin allergic_to}
allergic_to: |
  <be> (|||very |severely |also )allergic to <allergen>( and <allergen>||)|<be> allergic to <allergen>
  [have/has] (a (|severe |mild )<allergen> allergy|an allergy to <allergen>)
follows_diet: |
  <be> <often>(a ||){diet follows_diet}|<have> been {diet follows_diet}<since>
  (went|[eat/eats]|turned) {diet follows_diet}|([follow/follows]|<be> on|switched to) a {diet follows_diet} diet<since>
disliked: "{food dislikes}|{food dislikes}|{activity dislikes}|{topic dislikes}|({software dislikes}|{city dislikes})"
dislikes: |
  (really |absolutely |||)([hate/hates]|[hate/hates]|[dislike/dislikes]|can't stand|[detest/detests]) <disliked>
  (([don't/doesn't]|[do/does] not) (like|enjoy)|<be> (tired of|sick of|not a fan of)) <disliked>
daily: every (day|morning|evening|night)|daily|before bed|each morning|most days
has_habit: |
  {activity=<habit> has_habit} <daily>|(usually|always) {activity=<habit> has_habit}( <daily>|)
  ([drink/drinks] {food=coffee|tea|juice has_habit}|[eat/eats] {food has_habit}) <daily>
has_goal: |
  (<be> (aiming|determined|working hard)|[aim/aims]|[have/has] a goal|set a goal|resolved) to {goal has_goal}( this year|)
  <be> training for (a|the) {event has_goal}
achieved: <adverb>(won|won|earned|achieved|[was/were/was] awarded) (a |the |){topic=<honour> achieved}<then>

whose: "<my>|<my>|<my>|<my>|{person *}'s|{person=<my_someone> *}'s"
possessive_fact: |
  <whose> (new |current |)(job|role|work|team|first day|shift) at <employer> <remark>
  <whose> employer(,| is) {company works_for}
  <whose> (new |)(apartment|house|home|flat|place) (in <home> <remark>|is in <home>)
  home (for {user=me *} |)is (now |){city lives_in}
  <whose> (recent |last |)(trip|visit|vacation) to <place> (was <adjective>|went well)
  (during|on|after) <whose> (recent |last |)(trip|visit) to <place>, <clause>
  <whose> (favorite|favourite) (thing|hobby|pastime|place|one|<noun>) is <liked>
  <liked> is <whose> (favorite|favourite|passion)
  <whose> (degree|major|thesis|background) (is|was) in <course>
  <whose> new {goods bought} (arrived|came|<remark>|cost <price>)
  <my> (<animal>(,|) {pet has_pet}|{pet=<animal> has_pet}) <remark>
  <whose> (personal best|best time) is {duration=<race_time> personal_best}
  <whose> (goal|dream|aim|ambition) is to {goal has_goal}|<whose> (native|first) language is {language speaks}
  <whose> ({condition suffers_from}|<allergen> allergy|{company=<club> member_of}) <remark>
  <my> <introduced> (<remark>|<verb_past> <noun_phrase>|(says|thinks|told me) <clause>|recommended {media})
  (my name is|I'm|this is|call me) {person}|{company works_for}(,| is) where <me> [work/works]
  {person knows} is <my> <companion>|{person knows has_relative} is <my> <relative>
  {company works_for} (hired|employs|promoted) ({user=me *}|{person *})
  the {goods bought} (that |)<me> (bought|ordered|got)( <when>|) (<remark>|cost <price>)
  the {event attended} <me> (attended|went to) <event_detail> <remark>|<my> {goods owns} <remark>
  (at work|for <nouns>|at {company}|these days)(,|) <me> <uses>
  as a {job works_as} at <employer>, <me> <verb_past> <noun_phrase>

event_predicate: |
  (is|was|takes place|took place|is scheduled|happened|will be|was held|falls) (on {date=<day> event:happened_on}|on {date=<day> event:happened_on}|in {date=<period> event:happened_on})
  (was {date=<past> event:happened_on}|is {date=<future> event:happened_on})
  (starts|begins|kicks off|started|opens|is|began) at {time event:starts_at}( on {date=<day> event:happened_on}| {date=<future> event:happened_on}| sharp||)
  (starts|is|begins) on {date=<day> event:happened_on} at {time event:starts_at}
  (lasted|lasted|lasts|ran for|went on for|took|runs for) (about |nearly |||){duration event:lasted}
  (is|was|was held|takes place|will be held) (in {city event:located_in}|at the {venue event:located_in})( on {date=<day> event:happened_on}|)
  (costs|cost) {money event:costs}( to enter| per person||)
impersonal_fact: |
  (the|the|my|our) {event} <event_predicate>|the {event} <event_predicate> and <event_predicate>
  (the |){event} in {city event:located_in} <event_predicate>
  (tickets (to|for)|entry to) the {event} (cost|were|are) {money event:costs}
  (there is|there's|I have|we have) a {event} (on {date=<day> event:happened_on}|{date=<future> event:happened_on})( at {time event:starts_at}|)
  {company} (is (based|located|headquartered) in|is in|has (its office|offices|its headquarters) in|is a <noun> (company|firm) in|operates out of) {city company:located_in}
  ({company}, (based in|a firm in|which is in) {city company:located_in}, <remark>|(the |){school} is in {city school:located_in})
  (the|a|that|my) {goods} (costs|cost|cost me|was|is|sells for|is priced at|goes for) <price>
  {company} (uses|runs on|relies on|has adopted|is using|builds on) {software company:uses}<purpose>

any_name: |
  {city}|{city}|the {venue}|{company}|{company}|{person}|{software}|the {goods}|{media}|{field}|{activity}|{topic}
  {food}|the {event}|({language}|{condition}|a {job}|a {pet=<animal>}|the {diet} diet)
hope: |
  <be> (thinking (of|about)|considering) (visiting {city}|moving to {city}|buying a {goods}|getting a {goods}|studying {field}|trying {activity}|using {software}|attending the {event}|applying to {company})
  (<be> planning to|[want/wants] to|would like to|would love to|might|[hope/hopes] to|[need/needs] to|should) <undone>
undone: |
  (visit|go to|move to|live in|travel to) {city}|(buy|get|order) <a> {goods}|(learn|study) {field}|try {activity}
  (use|try) {software}
  (attend|go to) the {event}|(work at|apply to|join) {company}|meet {person}|(read|watch) {media}|(make|cook) {food}
near_miss: |
  <hope>( {date=<future>}| soon| someday||)|<hope>
  <be> (planning|booking) a (trip|vacation|move) to {city}( {date=<future>}| in {date=<period>}|)
  ([don't/doesn't]|[do/does] not|didn't|no longer|can't) (<undone>|<undone>|know {person}|speak {language}|have {condition})
  ([don't/doesn't]|no longer) (live in {city}|work (at|for) {company}|use {software})( anymore| any more| now|)
  <have> never (been to {city}|used {software}|met {person}|tried {activity}|studied {field})
  (heard|read|asked|<be> curious|[was/were/was] wondering|saw a <noun>|[keep/keeps] thinking|wrote) about <any_name>
  (used to (live in {city}|work (at|for) {company})|(left|quit) {company}|(sold|lost|returned|broke) (my|the) {goods}|(missed|skipped) the {event})
  (<be> interested in|would love|[like/likes] the idea of) (hearing|finding out|knowing|learning) more about <any_name>
  (gave up|quit|stopped) ({activity}|{food}|{software}|{field})|(saw|[need/needs]|asked) a ({job}|{pet=<animal>})
  (<be> looking for|[need/needs]) (a {goods}|<nouns> in {city}|a <noun> under {money}|<nouns> about {topic})
  (waited|slept|worked|<verb_past> <noun_phrase>) (for {duration}|until {time}|at {time}|<when>)
  (walked|lost|added) {quantity=<distance>}
