# Whole statements, and the talk that surrounds facts. grammar.py describes the notation.
# The any_* rules come from lexicon.py.
user_statement: <told>|<told>|<told>|<told>|<told>|<small_talk>|<question>
rambling_statement: <told>|<small_talk>|<small_talk>|<question>|<prose>
assistant_statement: |
  <prose>|<prose>|<prose>|<list_item>|<list_item>|<list_item>|<courtesy>|<recalled>|<named_prose>|(<markup>|<offer>)

told: <opener><fact><closer><stop>
stop: .|.|.|.|.|.|.|!|!|
opener: "||||||<lead_in>|<lead_in>|<lead_in>|<subordinate>"
lead_in: |
  (by the way|by the way|anyway|oh|so|well|also|actually|honestly|funny thing|for context|in other news|as you know|yes|no|ok|hi|hey|thanks|right|luckily|<any_adverb>), (|||and )
  (good news|big news|quick update|update|one more thing|FYI|correction|<adjective> <noun>)(:|,|!| -) ()
  (I think|I guess|I forgot to say that|did I mention that|it turns out|remember that|I should mention|and|but|then|now|these days|since|speaking of <nouns>,) ()
subordinate: <clause>(, and|, but|, so| because| since|;) ()|(after|before|while) <verb_ing> <noun_phrase>, ()
closer: |
  |||||||(,|) (and|but|so|because) <clause>|(,|) (and|but|so|because) <my_clause>|, (which|and it|and that) <remark>
  (, by the way|, too|, actually|, though| as well| after all| last time| <any_adverb>| <preposition> <noun_phrase>)

noun: <any_noun>|<any_noun>|<any_abstract>|<plain_noun>
nouns: <any_nouns>|<any_nouns>|<plain_nouns>
plain_noun: |
  idea|plan|time|way|day|life|work|home|routine|budget|advice|help|information|space|water|energy|family|health
  schedule|project|list|option|experience|weather|stuff|problem|approach|style|quality|progress|data|content|world
  trip|job|city|company|event|place|team|kitchen|morning|evening|weekend|week|year|food|music|art|app|one|lot|bit
plain_nouns: |
  tips|ideas|options|things|people|suggestions|recommendations|steps|resources|goals|friends|kids|ways|questions
  activities|places|products|events|tools|apps|books|recipes|cities|companies|days|hours|children|others|skills
adjective: <any_adjective>|<any_adjective>|<any_verbed>|<plain_adjective>|<plain_adjective>
plain_adjective: |
  good|great|new|nice|fun|easy|hard|busy|small|big|long|best|better|local|popular|amazing|interesting|healthy|old
  important|different|helpful|simple|few|other|first|next|last|favorite|exciting|tired|happy|own|online|high-quality
verb: <any_verb>|<any_verb>|<plain_verb>
plain_verb: |
  get|make|find|keep|take|use|try|see|know|have|do|give|choose|build|put|set|buy|visit|learn|enjoy|like|go for|look at
verb_past: <any_verbed>|<any_verbed>|(got|made|found|had|took|saw|did|kept|left|thought about|forgot|put off)
verb_ing: <any_verbing>|<any_verbing>|(getting|making|using|doing|having|planning|setting up|working on)
determiner: the|the|the|a|a|an|this|that|your|your|its|their|each|any|some|every|his|her
preposition: of|of|in|in|for|for|with|with|on|to|at|from|about|by|into|without|through|during|like|as|over|between
simple_phrase: |
  <determiner> <noun>|<determiner> <adjective> <noun>|<determiner> <noun> <noun>|<nouns>|<adjective> <nouns>
  <noun> <nouns>|<any_abstract>|(the|your|some|these|more|many|all the|a few|a lot of) <nouns>
  (it|them|this|that|something|yourself)
noun_phrase: |
  <simple_phrase>|<simple_phrase>|<simple_phrase>|<simple_phrase> <preposition> <simple_phrase>
  (<simple_phrase> (and|or) <simple_phrase>|<nouns>, <nouns>, (and|or) <nouns>)
verb_phrase: <verb> <noun_phrase>|<verb> <noun_phrase>|<verb> <preposition> <simple_phrase>|be (more |)<adjective>
remark: |
  (is|was|has been|seems|looks|sounds|feels|'s) (so |really |very |quite |a bit |not |pretty |||)<adjective>
  (is|was) (a|an|the) <adjective> <noun>|(can|will|may|should|could|might|doesn't|won't) <verb_phrase>
  (offers|has|provides|includes|needs|makes|helps with|keeps|means|features|is known for) <noun_phrase>
  <verb_past> <noun_phrase>
clause: |
  <simple_phrase> <remark>|(it|this|that) <remark>
  (you|they|you) (can|should|may want to|could|need to|will|'ll|might) <verb_phrase>
  there (is|are) <noun_phrase>|<nouns> (are|were|can be) <adjective>|it's <adjective> to <verb_phrase>
  <verb_ing> <simple_phrase> <remark>
my_clause: |
  (I|I|we) (need|want|have|would like|'d love|am trying|'m going|'m hoping|forgot|decided|tend|like|can't wait) to <verb_phrase>
  I('m| am| was|'ve been| feel) (so |really |a little |not |||)(<adjective>|<verb_ing> <noun_phrase>)
  I('m| was|'ve been) (thinking (of|about) <verb_ing> <noun_phrase>|looking for <noun_phrase>|wondering if <clause>|having trouble with my <noun>)
  I (think|guess|know|hope|agree|don't think|noticed|feel like|like that|love how) <clause>|my <noun> <remark>
  (I|we) (<verb_past>|'ll (definitely |)<verb>|should <verb>|usually <verb>|don't <verb>) (<noun_phrase>|my <nouns>)
  I (like|love|appreciate) (the idea of <verb_ing> <simple_phrase>|your (<plain_nouns>|<plain_noun>)|it|that|the sound of that)

small_talk: |
  <opener><my_clause><closer><stop>|<opener><my_clause><stop>|<my_clause><stop>|<clause><stop>|<any_name> <remark>.
  (thanks|thank you|thanks a lot|ok|okay|sure|perfect|got it|hello|hi there|good morning|wow|hmm|never mind|bye|yes please|sorry)(.|!|,)
  (that|this) (sounds|is|was|looks) (really |very |)<plain_adjective>(.|!)
  thanks for (the|all the|your) (<plain_nouns>|<plain_noun>)(.|!)
question: |
  (can|could|would) you (please |)(help me <verb_phrase>|(recommend|suggest|give me|explain|list|tell me about) <noun_phrase>)?
  (do you have|are there) any (<plain_nouns>|<plain_noun>) (for|on|about) (<noun_phrase>|<verb_ing> <simple_phrase>|how to <verb_phrase>|<any_name>)?
  (how (do|can|should) I|what's the best way to|should I|is it <adjective> to|where can I) (<verb_phrase>|<verb_phrase>|<undone>)?
  (what|which|who|how|why) (is|are|was|about) (<noun_phrase>|<any_name>)?|(any|got any) <plain_nouns>?
  (tell me (more |)about|what do you (think of|know about)|have you heard of) <any_name>(?|.)
  (please |)(write|rewrite|summarize|translate|describe|<verb>) <noun_phrase>(.|:)
  (where|when|what|how long) (do|did) I (live|work|go|buy|study|say|use)( <when>| again|)?

prose: |
  <clause>.|<clause>(, and|, but|, so| because| while| if| when|, which means|;) <clause>.|<verb_phrase>.
  (however|additionally|for example|overall|in general|remember|also|first|finally|of course|<any_adverb>), <clause>.
  if you('re <verb_ing> <simple_phrase>| <verb_phrase>| (have|like|enjoy|prefer|use) <simple_phrase>), (consider <verb_ing> <simple_phrase>|<verb_phrase>).
  (by|when|after|before) <verb_ing> <noun_phrase>, <clause>.
  (make sure to|try to|don't forget to|be sure to|remember to) <verb_phrase>.
  <clause>, (such as|including|like|especially) <noun_phrase>.
  <noun_phrase> (is|are|was|has been) <any_verbed> (by|in|to|with) <noun_phrase>.
named_prose: |
  <any_name> <remark>.|<any_name> <remark>, and <clause>.
  (you (could|can|might|should)|be sure to|why not|I'd suggest you) <undone>.
  if you (<undone>|(like|love|enjoy) <any_name>|'re in {city}), <clause>.
  I (recommend|suggest|'d recommend) <any_name> for <noun_phrase>.
  <nouns> (like|such as) ({software}(,| or| and) {software}|{company} (and|or) {company}|{city} and {city}) (are <adjective>|can <verb_phrase>).
  <verb_phrase> (for {duration}|by {time}|for (around|under) {money}|with {quantity=<distance>}|<when>).
  <impersonal_fact>.
heading: |
  <noun>|<noun> <nouns>|<adjective> <nouns>|<verb> <simple_phrase>|<noun> and <noun>|<adjective> <noun>|<verb_ing>
bullet: <digit>.|<digit>.|1<digit>.|*|*|-|+
list_item: |
  <bullet> **<heading>**: <prose>|<bullet> **<heading>:** <prose>|<bullet> <heading>: <prose>|<bullet> <prose>
  <bullet> <noun_phrase>|<bullet> <heading>
  <bullet> (**<named_item>**|<named_item>)(:| -) (<noun_phrase>.|<prose>)
named_item: "{software}|{company}|{venue}|{city}|{media}|{activity}|{food}|{goods}"
markup: |
  **<heading>:**|### <heading>|(Step|Option|Part|Day|Tip) <digit>: <heading>|"<clause>," ({person=he|she}|they) <any_verbed>.
  <any_noun>_<any_noun> = <any_verb>.<any_noun>;|```|https://www.<invented>.com/<any_noun>|e.g., <nouns>, <nouns>, etc.
courtesy: |
  (here are|here's|below are) (some|a few|several) (<adjective> |)(<plain_nouns>|<nouns>) (to <verb_phrase>|for <noun_phrase>|to get you started):
  (congratulations|good luck|well done|have fun)( on <noun_phrase>| with your <noun>|)!
  (that's|what) (a|an) <adjective> <noun>!
  (I'm glad|I hope|I'm sorry|it sounds like|it's great that) <clause>(.|!)
  I'd be (happy|glad|delighted) to help( you <verb_phrase>|)(.|!)
  (noted|certainly|absolutely|of course|you're welcome|understood|great question|I hope this helps|enjoy|sounds good)(.|!)
  as an AI( language model|), I (don't have|cannot <verb>|can't <verb>) <noun_phrase>.
offer: |
  (let me know|feel free to ask) if (you need <noun_phrase>|you have any <plain_nouns>|<clause>).
  (would you like|do you want) (me |)to <verb_phrase>?
  (how|what) (was|is|are|about) (<simple_phrase>|<any_name>)( like|)?|(do|did|will) you <undone>?
  how (do|did) you (like|find) <any_name>?
recalled: |
  (since|as|now that|given that|because) {user=you *} <predicate>, <clause>.
  (you mentioned (that |)|you said |so |I remember |it's great that |noted: |){user=you *} <predicate>.
  (congratulations on|good luck with|enjoy) {user=your *} new (job at <employer>|home in <home>|{goods bought})!
