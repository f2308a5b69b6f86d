# Every user's version 0. It extends core.yaml: User, Person and the five value types.
name: default
derive: extend
entity_types:
  - {label: Organization, identity: global, description: "a company, school, club or public body"}
  - {label: Location, identity: global, description: "a town, region, country or venue"}
  - {label: Event, identity: chunk, description: "an occasion that people take part in"}
  - {label: Topic, identity: chunk, catch_all: true, description: "a subject, skill or pastime"}
  - {label: Artifact, identity: global, catch_all: true, description: "a product, tool, program or made work"}
relation_types:
  - {label: works_for, start_labels: [User, Person], end_labels: [Organization]}
  - {label: lives_in, start_labels: [User, Person], end_labels: [Location], single_valued: true}
  - {label: visited, start_labels: [User, Person], end_labels: [Location]}
  - {label: knows, start_labels: [User, Person], end_labels: [Person]}
  - {label: studied, start_labels: [User, Person], end_labels: [Topic]}
  - {label: uses, start_labels: [User, Person, Organization], end_labels: [Artifact]}
  - {label: bought, start_labels: [User, Person], end_labels: [Artifact]}
  - {label: likes, start_labels: [User, Person], end_labels: [Topic, Artifact, Location]}
  - {label: attended, start_labels: [User, Person], end_labels: [Event]}
  - {label: located_in, start_labels: [Organization, Event], end_labels: [Location]}
  - {label: happened_on, start_labels: [Event], end_labels: [Date]}
  - {label: starts_at, start_labels: [Event], end_labels: [TimeWindow]}
  - {label: lasted, start_labels: [Event], end_labels: [Duration]}
  - {label: costs, start_labels: [Artifact, Event], end_labels: [Money]}
  - {label: has_quantity, start_labels: [User, Person], end_labels: [Quantity]}
