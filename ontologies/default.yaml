# Every user's version 0. It extends core.yaml: User, Person and the five value types.
name: default
derive: extend
entity_types:
  - {label: Organization, identity: global, description: "a company, school, club or public body"}
  - {label: Location, identity: global, description: "a town, region, country or venue"}
  - {label: Event, identity: chunk, description: "an occasion that people take part in"}
  - {label: Topic, identity: chunk, catch_all: true, description: "a subject, skill or pastime"}
  - {label: Artifact, identity: global, catch_all: true, description: "a product, tool, program or made work"}
# The model types museums, brands, services and the subjects of degrees as Organization, so many ranges include it.
relation_types:
  - label: works_for
    statement: "{head} works for {tail}."
    start_labels: [User, Person]
    end_labels: [Organization]
  - label: lives_in
    statement: "{head} lives in {tail}."
    start_labels: [User, Person]
    end_labels: [Location]
    single_valued: true
  - label: visited
    statement: "{head} physically went to {tail}."
    start_labels: [User, Person]
    end_labels: [Location, Organization]
  - label: knows
    statement: "{head} knows a person in {head}'s life called {tail}."
    start_labels: [User, Person]
    end_labels: [Person]
  - label: studied
    statement: "{head} studied {tail}."
    start_labels: [User, Person]
    end_labels: [Topic, Organization]
  - label: uses
    statement: "{head} uses {tail}."
    start_labels: [User, Person, Organization]
    end_labels: [Artifact, Organization]
  - label: bought
    statement: "{head} bought {tail}."
    start_labels: [User, Person]
    end_labels: [Artifact]
  - label: likes
    statement: "{head} likes {tail}."
    start_labels: [User, Person]
    end_labels: [Topic, Artifact, Location, Organization]
  - label: attended
    statement: "{head} attended {tail}."
    start_labels: [User, Person]
    end_labels: [Event, Organization]
  - label: located_in
    statement: "{head} is in {tail}."
    start_labels: [Organization, Event]
    end_labels: [Location]
  - label: happened_on
    statement: "{head} was {tail}."
    start_labels: [Event]
    end_labels: [Date]
  - label: starts_at
    statement: "{head} is at {tail}."
    start_labels: [Event]
    end_labels: [TimeWindow]
  - label: lasted
    statement: "{head} lasted {tail}."
    start_labels: [Event]
    end_labels: [Duration]
  - label: costs
    statement: "{head} costs {tail}."
    start_labels: [Artifact, Event]
    end_labels: [Money]
  - label: has_quantity
    statement: "{head} has {tail}."
    start_labels: [User, Person]
    end_labels: [Quantity]
