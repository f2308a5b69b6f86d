# `covers` names the kinds of mention, or the relations, of the grammar's slots.
# When several of a vocabulary's types cover a kind, the one that covers the fewest gets the mention.
types:
  User:
    covers: [user]
    aliases: [Speaker, Self]
    description: "whoever is speaking, as I, my or we"
  Person:
    covers: [person]
    aliases: [People, Contact, Individual, Human, Friend]
    description: "somebody else, by name"
  Duration:
    covers: [duration]
    aliases: [Period, TimeSpan]
    description: "how long something takes"
  Quantity:
    covers: [quantity]
    aliases: [Count, Number, Measurement]
    description: "a number of things or a measurement"
  Money:
    covers: [money]
    aliases: [Price, Cost, Currency]
    description: "a price or sum with its currency"
  Date:
    covers: [date]
    aliases: [Day, CalendarDate]
    description: "a day, month or year, named or relative"
  TimeWindow:
    covers: [time]
    aliases: [Time, TimeOfDay, Hour]
    description: "a time of day or a range of hours"
  Organization:
    covers: [company, school]
    aliases: [Organisation, Org, Institution, Company, Employer]
    description: "a company, school, club or public body"
  Company:
    covers: [company]
    aliases: [Business, Employer, Firm]
    description: "a business"
  School:
    covers: [school]
    aliases: [University, College]
    description: "a place of learning"
  Location:
    covers: [city, venue]
    aliases: [Place, Area, Destination, City]
    description: "a town, region, country or venue"
  City:
    covers: [city]
    aliases: [Town, Country, Region]
    description: "a town or the land it is in"
  Venue:
    covers: [venue]
    aliases: [Landmark, Attraction, Facility]
    description: "a building or site open to visitors"
  Event:
    covers: [event]
    aliases: [Occasion, Meeting, Gathering]
    description: "an occasion that people take part in"
  Topic:
    covers: [field, activity, topic]
    aliases: [Concept, Interest, Theme]
    description: "a subject or pastime"
  Subject:
    covers: [field]
    aliases: [Field, Discipline, Degree, Skill]
    description: "a field of study or a degree"
  Activity:
    covers: [activity]
    aliases: [Hobby, Sport, Pastime]
    description: "a sport or hobby"
  Artifact:
    covers: [goods, software, media]
    aliases: [Thing, Object, Item]
    description: "a product, program or work"
  Product:
    covers: [goods, software]
    aliases: [Tool, Goods, Purchase]
    description: "a device, app, vehicle or other thing for sale"
  Device:
    covers: [goods]
    aliases: [Equipment, Gadget, Gear, Hardware]
    description: "a physical thing that somebody owns"
  Software:
    covers: [software]
    aliases: [App, Program, Technology, Library]
    description: "a program or online service"
  Media:
    covers: [media]
    aliases: [Book, Movie, Title, CreativeWork]
    description: "the title of a book, film, show, game or album"
  Food:
    covers: [food]
    aliases: [Dish, Meal, Recipe]
    description: "a dish, ingredient or drink"
  Pet:
    covers: [pet]
    aliases: [Animal]
    description: "an animal that somebody keeps"
  Illness:
    covers: [condition]
    aliases: [Disease, Condition, Symptom]
    description: "an illness or injury"
  Diet:
    covers: [diet]
    description: "a way of eating"
  Language:
    covers: [language]
    description: "a spoken or signed human language"
  Goal:
    covers: [goal]
    aliases: [Aim, Ambition]
    description: "something that somebody aims to achieve"
  Job:
    covers: [job]
    aliases: [Occupation, Role, Profession]
    description: "what somebody does for a living"
  Other:
    aliases: [Color, Weapon, Planet, Mineral, Law, Gene, Emotion, Weather, Chemical, Religion, Password, Ship,
              Award, Material, Crime, Shape, Invoice, Protein, Contract, Galaxy, Risk, Ticket, Plant, Version]
    description: "none of the rest"
  # The library's types that nothing above covers. Untrained, they would take whatever resembles them.
  Untaught:
    aliases: [Nationality, Address, PhoneNumber, EmailAddress, Age, Percentage, Frequency, Relative,
              Holiday, Gift, Habit, Property, Room, Furniture, Appliance, Fixture, Chore, Utility, Brand,
              Clothing, Jewelry, Cosmetic, Toy, Discount, Subscription, Warranty, Cuisine, Restaurant,
              Nutrient, Cookware, Flavor, Medication, Dosage, Therapy, Surgery, Vaccine, MedicalTest, BodyPart,
              Allergen, Hospital, Exercise, SportsTeam, League, Trail, Distance, Weight, Score, Trip, Flight,
              Airport, Hotel, Museum, Reservation, TravelDocument, Luggage, Vehicle, TransitLine, Road, Fuel,
              BankAccount, PaymentCard, Loan, Stock, Fund, Cryptocurrency, Insurance, Tax, Expense, Breed, Bird,
              Fish, Mountain, Waterway, Season, CelestialBody, Pest, Fertilizer, Soil, Livestock, Genre, Character,
              Band, Instrument, Artwork, ArtSupply, Publication, Website, Rating, Quest, CharacterClass, Puzzle,
              Collectible, Course, Exam, Assignment, Grade, Certification, Scholarship, Semester, Team, Department,
              Project, Task, Milestone, Document, Interview, Benefit, Leave, Shift, Policy, ProgrammingLanguage,
              Repository, Branch, PullRequest, File, Function, Endpoint, Table, Server, Protocol, Feature, Bug,
              Vulnerability, Outage, Customer, Deal, Quote, Order, Campaign, Audience, Industry, Metric, Complaint,
              Clause, Lawsuit, Court, Penalty, Patent, Permit, PoliticalParty, Election, Paper, Experiment,
              Hypothesis, Theory, Dataset, Algorithm, Grant, Sample, Microbe, Factory, Machine, Part, Batch, Defect,
              Inspection, Standard, Hazard, Warehouse, Shipment, Temperature]
    description: "none of the rest"

  works_for: {covers: [works_for], aliases: [works_at, employed_by, employee_of]}
  lives_in: {covers: [lives_in], aliases: [resides_in, moved_to, lives_at, based_in]}
  visited: {covers: [visited], aliases: [traveled_to, went_to, has_visited]}
  knows: {covers: [knows], aliases: [friend_of, met, acquainted_with]}
  studied: {covers: [studied], aliases: [studies, learned, majored_in]}
  uses: {covers: [uses], aliases: [used, works_with, relies_on]}
  bought: {covers: [bought], aliases: [purchased, ordered, acquired]}
  likes: {covers: [likes], aliases: [enjoys, loves, prefers, interested_in]}
  attended: {covers: [attended], aliases: [participated_in, took_part_in, attends]}
  located_in: {covers: [located_in], aliases: [held_in, situated_in, headquartered_in]}
  happened_on: {covers: [happened_on], aliases: [occurred_on, held_on, has_date]}
  starts_at: {covers: [starts_at], aliases: [begins_at, scheduled_at]}
  lasted: {covers: [lasted], aliases: [has_duration, took]}
  costs: {covers: [costs], aliases: [priced_at, has_price, cost]}
  has_quantity: {covers: [has_quantity], aliases: [has_count, has_amount]}
  practices: {covers: [practices], aliases: [plays, has_hobby, trains_in]}
  personal_best: {covers: [personal_best], aliases: [best_time, record_time]}
  read_or_watched: {covers: [read_or_watched], aliases: [watched, read]}
  cooked: {covers: [cooked], aliases: [baked, prepared]}
  has_pet: {covers: [has_pet], aliases: [adopted, keeps_pet]}
  studied_at: {covers: [studied_at], aliases: [graduated_from, alumnus_of]}
  works_as: {covers: [works_as], aliases: [has_job, has_role]}
  suffers_from: {covers: [suffers_from], aliases: [diagnosed_with, has_condition]}
  owns: {covers: [owns], aliases: [possesses, owner_of]}
  has_relative: {covers: [has_relative], aliases: [relative_of]}
  member_of: {covers: [member_of], aliases: [belongs_to]}
  speaks: {covers: [speaks], aliases: [fluent_in]}
  allergic_to: {covers: [allergic_to], aliases: [has_allergy]}
  follows_diet: {covers: [follows_diet], aliases: [has_diet]}
  made: {covers: [made, cooked], aliases: [created]}
  dislikes: {covers: [dislikes], aliases: [hates]}
  has_habit: {covers: [has_habit], aliases: [has_routine]}
  has_goal: {covers: [has_goal], aliases: [aims_for]}
  achieved: {covers: [achieved], aliases: [won, earned]}
  works_on: {covers: [works_on], aliases: [contributes_to]}
  volunteered: {covers: [volunteered], aliases: [volunteers_for]}
  organized: {covers: [organized], aliases: [hosted]}
  gave: {covers: [gave], aliases: [donated]}
  maintained: {covers: [maintained], aliases: [repaired]}
  other:
    aliases: [orbits, sued, inhibits, borders, signed, caused, part_of, derived_from, voted_for, defeated,
              depends_on, replaces, invented, contains, reports_to, blocks, insured_by, made_of, cites, fears]

vocabularies:
  default:
    entity_types: [User, Person, Duration, Quantity, Money, Date, TimeWindow, Organization, Location, Event,
                   Pet, Food, Diet, Illness, Job, Language, Goal, Topic, Artifact]
    relation_types: [knows, has_relative, has_pet, lives_in, visited, works_for, works_as, works_on, volunteered,
                     member_of, studied, speaks, suffers_from, allergic_to, follows_diet, owns, uses, bought, gave,
                     made, maintained, read_or_watched, has_quantity, likes, dislikes, practices, has_habit,
                     has_goal, achieved, attended, organized, located_in, happened_on, starts_at, lasted, costs]
  longmemeval:
    entity_types: [User, Person, Duration, Quantity, Money, Date, TimeWindow, Organization, Location, Event,
                   Subject, Activity, Product, Media, Food, Pet, Topic]
    relation_types: [works_for, lives_in, visited, knows, studied, attended, practices, personal_best, bought,
                     uses, read_or_watched, cooked, has_pet, likes, happened_on, starts_at, costs, has_quantity]
  profile:
    entity_types: [User, Person, Company, School, Job, City, Venue, Device, Software, Illness, Food, Pet,
                   Subject, Activity, Media, Date, Duration]
    relation_types: [works_for, works_as, studied_at, studied, lives_in, visited, owns, uses, suffers_from,
                     cooked, has_pet, practices, read_or_watched, knows]
  # The library's node types that the default lacks.
  library:
    entity_types: [Device, Activity, Media, Subject, Software, Other, Untaught]
    relation_types: []
  # Types that no mention or fact has, added to the others so that the model learns to leave a type empty.
  unused:
    entity_types: [Other, Untaught, Untaught, Untaught]
    relation_types: [other, other]
