# How each kind of mention is worded. grammar.py describes the notation.
syllable: |
  ab|al|an|ar|bek|bri|cal|cor|da|dov|el|fen|fa|gri|hal|ho|is|jor|ka|kel|li|lum|ma|mor|na|nor|ol|os|pra|quen
  ri|ros|sa|shi|sol|ta|thor|tu|ul|va|vik|wes|xa|yo|zan|ek|ia|on|ix|ley|ton|vi|ne|du|go
  in|am|at|be|so|no|ed|il|us|as
invented: <syllable><syllable>|<syllable><syllable>|<syllable><syllable><syllable>

given_name: |
  Aaron|Abigail|Adele|Aisha|Alan|Alex|Amir|Amy|Andre|Angela|Arjun|Beatrice|Ben|Bruno|Caleb|Camille|Carmen|Chris
  Colin|Dana|Deborah|Dennis|Dmitri|Doris|Eduardo|Eileen|Eli|Emma|Eric|Esther|Farah|Fiona|Frank|Gabriel|Gemma
  Gordon|Grace|Hassan|Heather|Hiro|Holly|Hugo|Ian|Imani|Irene|Isaac|Jack|Jamal|Janet|Jason|Jen|Jessica|Joanna
  Joel|Jorge|Julia|Keith|Kiran|Kyle|Lars|Lauren|Leo|Liam|Lucy|Malik|Marco|Martha|Matt|Megan|Michael|Mike|Miriam
  Monica|Nadia|Neil|Nick|Nora|Olivia|Oscar|Owen|Pablo|Paula|Phil|Rahul|Rebecca|Rita|Rosa|Ruth|Ryan|Sanjay|Sean
  Simone|Steve|Tara|Ted|Theo|Tina|Uma|Vera|Vince|Wendy|Will|Xavier|Yasmin|Yusuf|Zach|Ming|Chidi|Astrid|Bea
surname: |
  Abbott|Bauer|Campbell|Castillo|Cohen|Dubois|Duffy|Eriksen|Ferrari|Foster|Gupta|Haddad|Harris|Ito|Jackson|Jones
  Kaplan|Larsen|Liu|Martinez|Mensah|Murphy|Novak|Ortiz|Park|Quinn|Reyes|Sato|Schmidt|Shah|Thompson|Wang|Wright
person: |
  <given_name>|<given_name>|<given_name>|<invented>|<invented>|<given_name> <surname>|<given_name> <surname>
  (<given_name>|<invented>) (<invented>|<surname>)|(<given_name>|<invented>)

brand: |
  Amazon|Apple|Accenture|Airbnb|Aldi|BMW|Canon|Chevron|Citibank|Costco|Dell|Disney|Dyson|Ericsson|Etsy|Ford|Garmin
  HSBC|Honda|Hilton|KPMG|Lego|Lenovo|Maersk|Marriott|Nike|Nokia|PayPal|Philips|Roche|Ryanair|Salesforce|Samsung
  Sephora|Shopify|Sony|Starbucks|Target|Tesco|Unicef|Verizon|Volvo|Yamaha|Zara|Best Buy|Home Depot|Whole Foods
trade: |
  Analytics|Airlines|Bank|Bakery|Books|Brewing|Capital|Clinic|Consulting|Design|Dynamics|Electric|Energy|Foods
  Foundation|Games|Group|Health|Hospital|Inc|Industries|Insurance|Labs|Logistics|Ltd|Media|Motors|Partners|Press
  Robotics|Shipping|Software|Solutions|Studios|Systems|Technologies|Works|Council
club: |
  (<town>|<invented>|<theme>|<activity>|<any_noun>) (club|club|society|association|group|choir|league|union)
company: |
  <brand>|<brand>|<brand>|<invented>|<invented> <trade>|<invented> <trade>|<surname> <trade>
  <any_noun> <trade>|<any_adjective> <any_noun> <trade>|<any_noun><any_noun>( <trade>|)
  (<town> <trade>|<surname> & <surname>)
school: |
  University of <town>|<town> University|<invented> College|<town> (High School|Polytechnic|State University)
  <surname> (Academy|Institute)|(MIT|Stanford|Harvard|UCLA|Yale|Caltech|NYU|Princeton|Cornell)

town: |
  Accra|Adelaide|Antwerp|Atlanta|Auckland|Baltimore|Bangkok|Barcelona|Basel|Belfast|Bogota|Bordeaux|Brisbane
  Brooklyn|Brussels|Budapest|Calgary|Cardiff|Charleston|Cologne|Copenhagen|Dallas|Delhi|Detroit|Dubai|Edinburgh
  Florence|Frankfurt|Geneva|Glasgow|Hamburg|Hanoi|Havana|Houston|Jakarta|Krakow|Lagos|Las Vegas|Lima|Liverpool
  London|Lyon|Manchester|Manila|Marseille|Melbourne|Milan|Minneapolis|Naples|Nashville|New Orleans|New York City
  Osaka|Ottawa|Paris|Philadelphia|Phoenix|Riga|Rio de Janeiro|Salt Lake City|San Diego|Santa Fe|Santiago|Seville
  Shanghai|Singapore|Stockholm|Taipei|Tel Aviv|Tokyo|Turin|Valencia|Vancouver|Venice|Warsaw|Zurich|Chicago
land: |
  Alaska|Argentina|Australia|Bali|Bavaria|California|Chile|China|Colorado|Costa Rica|Croatia|Egypt|Europe|Finland
  Florida|France|Germany|Ghana|Greece|Hawaii|Iceland|India|Ireland|Mexico|Morocco|Nepal|Ohio|Oregon|Poland
  Scotland|Sicily|South Korea|Sri Lanka|Sweden|Thailand|Turkey|Tuscany|Wales|Southeast Asia|Japan|Italy
city: <town>|<town>|<town>|<town>|<land>|<land>|<invented>|(<invented>(ville|burg|ford)|(Port|San|New) <invented>)
venue: |
  (<invented>|<town>|<surname>) (Museum|Park|Zoo|Gallery|Cathedral|Castle|Beach|Market|Aquarium|Library|Theater)
  (<invented>|<any_noun>) (National Park|Botanical Garden|Valley|Falls|Island|Bay|Hall|Cafe|Canyon)
  (Lake|Mount|Cape) <invented>|Museum of (Modern Art|Natural History|Science|Fine Arts)
  (Louvre|Yosemite|Grand Canyon|Eiffel Tower|Yellowstone|Colosseum|Disneyland|Central Park|Alps|Machu Picchu)

occasion: |
  conference|workshop|festival|concert|wedding|party|meetup|seminar|retreat|fair|exhibition|tournament|marathon
  race|gala|reunion|ceremony|lecture|hackathon|parade|show|class|fundraiser|convention|webinar|expo
  meeting|recital|triathlon|screening|auction|offsite|forum|championship|tasting|symposium|half marathon
theme: |
  charity|music|book|film|birthday|art|food|science|design|writing|tech|family|school|craft|wine|comedy|poetry
  graduation|networking|spring|winter|jazz|folk|startup|dance|team|leadership|harvest|photography
event: |
  <occasion>|<theme> <occasion>|<theme> <occasion>|<any_noun> <occasion>|(<town>|<invented>) <occasion>
  (<town>|<invented>|<any_adjective>) <theme> <occasion>|<invented>(Con|Fest| Days| Week| Open| Cup)
  (baby shower|dentist appointment|job interview|5K run|open mic|potluck|Oktoberfest|Coachella|housewarming|Comic-Con)

field: |
  algebra|anatomy|archaeology|biochemistry|botany|business administration|classics|creative writing
  criminology|data science|dentistry|ecology|education|electrical engineering|English literature|geology|genetics
  graphic design|international relations|journalism|logic|neuroscience
  nutrition|pharmacy|public health|social work|theology|urban planning|zoology|physics|history|law|math
  (applied|environmental|medieval|organic|molecular|comparative|modern) (biology|history|science|chemistry|philosophy)
  <any_noun> (theory|engineering|science|studies)|psychology|finance|programming
language: |
  Arabic|Bengali|Cantonese|Czech|Danish|Dutch|English|Finnish|French|Greek|Hebrew|Hindi|Hungarian|Italian|Japanese
  Korean|Latin|Mandarin|Persian|Polish|Romanian|Russian|Spanish|Swahili|Swedish|Tamil|Thai|Turkish|Urdu|sign language
activity: |
  archery|badminton|baking|ballet|basketball|birdwatching|boxing|calligraphy|camping|chess|crochet
  cycling|dancing|drawing|embroidery|fencing|fishing|gardening|golf|hiking|horse riding|ice skating|jogging|judo
  karate|kayaking|knitting|meditation|mountain biking|origami|painting|photography|pilates|poker|rowing|running
  sailing|scuba diving|sewing|singing|skiing|snowboarding|soccer|surfing|swimming|table tennis|tai chi|tennis
  volleyball|weightlifting|woodworking|yoga|board games|trail running|salsa dancing|rugby|pottery|rock climbing
topic: |
  climate change|personal finance|artificial intelligence|politics|mythology|interior design|sustainability|opera
  classical music|science fiction|renewable energy|mental health|space exploration|true crime|street art|fashion
  social media|cryptocurrency|minimalism|hip hop|ancient history|genealogy|investing|wildlife|blues|folklore

thing: |
  backpack|bike|blender|bookshelf|boots|camera|car|chair|coat|couch|desk|dress|drill|dryer|e-reader|fridge|grill
  handbag|headphones|helmet|jacket|kettle|keyboard|lamp|laptop|lawn mower|lens|mattress|monitor|necklace|oven|phone
  projector|router|rug|scooter|sneakers|speaker|suitcase|tablet|toaster|tripod|truck|TV|ukulele|violin|watch
  espresso machine|road bike|sewing machine|slow cooker|running shoes|record player|fitness tracker|stand mixer
model_name: <digit>|<digit>00|Pro|Mini|Max|Air|Plus|X<digit>|<any_noun>|<any_noun> <digit>|<invented>|S<digit>0
goods: |
  <thing>|<thing>|<thing>|<invented>|<any_noun> <thing>|<brand> <thing>|<brand> <model_name>
  <invented> (<model_name>|<thing>)
  (leather|wireless|electric|wooden|portable|digital|steel|folding|gaming|vintage) (<thing>|<any_noun>)
  (iPhone <digit>|Instant Pot|Apple Watch|Toyota Corolla|Raspberry Pi|Nespresso|Peloton|Vespa|Chromebook|Prius|Leica)
software: |
  Asana|Audacity|Blender|Canva|Docker|Dropbox|Duolingo|Evernote|Excel|Firefox|Git|Gmail|Google Maps|Instagram|Java
  Jira|Kubernetes|Lightroom|Linux|MySQL|Outlook|Photoshop|PowerPoint|Python|QuickBooks|React|Redis|Slack|Strava
  Tableau|Todoist|Trello|Vim|Visual Studio|WhatsApp|WordPress|YouTube|Zoom|<invented>|<invented>|<invented>
  <invented>(DB|ly|ify|Hub|OS)|<any_noun>(Pad|Flow|Base|Kit)|<invented>|<invented> (Studio|Cloud|Notes)
media: <famous_title>|<famous_title>|<famous_title>|<famous_title>|<invented>
# The model sees no capitals, so such a title is told from plain words only by its quotation marks.
plain_title: The <any_adjective> <any_noun>|The <any_noun> of <invented>|<any_nouns> and <any_nouns>|<famous_title>
famous_title: |
  Dune|Hamlet|Inception|Breaking Bad|Stranger Things|Pride and Prejudice|Star Wars|The Hobbit|Jane Eyre|Sapiens
  Game of Thrones|The Office|Minecraft|Casablanca|Moby Dick|Harry Potter|The Crown|Abbey Road|Toy Story|Gone Girl
dish: |
  bread|brownies|burgers|cake|chili|cookies|curry|dumplings|falafel|lasagna|muffins|noodles|omelette|paella
  pancakes|pasta|pie|pizza|ramen|risotto|salad|salmon|soup|steak|stew|stir-fry|sushi|tacos|coffee|tea|hummus
ingredient: |
  almonds|bananas|broccoli|celery|cheese|cilantro|dairy|eggs|fish|garlic|gluten|kiwi|milk|mushrooms|mustard|nuts
  olives|onions|oysters|peanuts|sesame|shellfish|soy|strawberries|tofu|tomatoes|walnuts|wheat
food: |
  <dish>|<ingredient>|(chicken|lentil|mushroom|chocolate|banana|beef|tomato|lemon|vegan|apple|pumpkin|shrimp) <dish>
diet: vegan|vegetarian|pescatarian|keto|paleo|kosher|halal|plant-based|(gluten|dairy|sugar)-free|low-(carb|fat|sodium)
animal: cat|dog|puppy|kitten|rabbit|hamster|parrot|tortoise|beagle|labrador|goldfish|horse|golden retriever
animals: cats|dogs|horses|rabbits|birds|bees
pet: Biscuit|Luna|Max|Bella|Pepper|Milo|Whiskers|Rocky|Coco|Ziggy|Daisy|Shadow|<invented>|<given_name>
condition: |
  asthma|migraines|insomnia|diabetes|back pain|arthritis|eczema|anxiety|hay fever|bronchitis|high blood pressure
  acne|depression|epilepsy|gout|anemia|tinnitus|vertigo|sleep apnea|celiac disease|heartburn|sciatica|pneumonia
  (knee|neck|joint|shoulder) (pain|injury)|(ear|sinus|chest) infection|chronic (fatigue|pain|headaches)
job: |
  nurse|teacher|designer|accountant|developer|chef|lawyer|mechanic|researcher|analyst|pharmacist|editor|architect
  plumber|doctor|dentist|pilot|barista|librarian|electrician|journalist|translator|paramedic|professor|carpenter
  (software|civil|data|sound) engineer|(product|project|sales|store) manager|(senior|junior) (analyst|consultant)
goal: |
  (run|finish) a (marathon|triathlon|10K)|lose (weight|<number> pounds)|(write|publish) a (novel|book)|retire early
  (open|start) a (bakery|business|studio|<any_noun> shop)|(get|stay) (fit|healthy)|pay off the (loan|mortgage)
  save (more|for a house)|become (a <job>|fluent|debt-free)|<any_verb> (a <any_noun>|more <any_nouns>|the <any_noun>)
honour: |
  (first|second|third) (place|prize)|(gold|silver|bronze) (medal|status)|(black|brown) belt|scholarship|promotion
  (<invented>|<any_noun>|<theme>) (award|prize|trophy|certification)|(driving|pilot) license
habit: |
  [meditate/meditates]|[stretch/stretches]|[journal/journals]|[smoke/smokes]|[floss/flosses]|[nap/naps]|[jog/jogs]
  ([walk/walks]|[cycle/cycles]) to work|([wake/wakes]|[get/gets]) up early|[work/works] out

digit: 1|2|3|4|5|6|7|8|9
number: two|three|four|five|six|seven|eight|ten|twelve|twenty|<digit>|<digit>|<digit><digit>|<digit>0
duration: |
  <number> (minutes|hours|days|weeks|months|years)|<number> (minutes|hours|days|weeks|months|years)
  <number> (hours|days|years)|(an hour|a week|a month|a year|half an hour|a few (days|weeks|months)|<digit>.5 hours)
race_time: <digit><digit>:<digit><digit>|<digit>:<digit>0:<digit><digit>|<number> minutes( and <number> seconds|)
quantity: |
  <number> <any_nouns>|<number> (<any_noun>|<any_adjective>) <any_nouns>
  <number> (kids|books|plants|bikes|records|cats|shirts|followers|pairs of shoes|coins|cars)
distance: <number> (miles|km|kilometers|pounds|kg|cups|grams|inches|liters|steps|pages|people|percent)
amount: <digit><digit>|<digit><digit>0|<digit>00|<digit>,<digit>00|<digit><digit>.99|<digit><digit><digit>|<digit>000
money: $<amount>|$<amount>|(€|£)<amount>|<amount> (dollars|euros|pounds|bucks|yen|USD)|<number> (dollars|euros)
month: January|February|March|April|May|June|July|August|September|October|November|December
weekday: Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday
year: 20(0|1|2)<digit>|199<digit>
day: |
  <month> (1|2|)<digit>(th||)|<month> (1|2|)<digit>(th||)|(1|2|)<digit>(th of|) <month>|<weekday>|<weekday>
  <month> (1|2|)<digit>, <year>|(1|2|)<digit> <month> <year>|(<year>-0<digit>-1<digit>|<digit>/1<digit>)
period: <month>|<month>|<year>|<month> <year>
past: |
  yesterday|today|last (week|month|year|weekend|night|summer|spring|autumn|winter)|last (week|month|<weekday>|<month>)
  <number> (days|weeks|months|years) ago|(a (week|month|year)|a few (days|weeks)) ago|this (morning|week|year)
future: tomorrow|tonight|next (week|month|year|weekend|summer)|next <weekday>|this (weekend|<weekday>)
clock: |
  <digit>( am| pm|am|pm)|(<digit>|1(0|1|2)):(00|15|30|45)( am| pm|)|1<digit>:(00|30)|(noon|10 am|11 pm|<digit> o'clock)
time: <clock>|<clock>|<clock>|<clock>|<digit> to <clock>
