"use strict";
// Draws the scene that scene.py describes. Users' text reaches the page only as text nodes and on the canvas.

const LINKS_PER_CLICK = 40;
const LINKS_PER_NEIGHBOUR_AT_START = 4;
// A graph with no more links than this is drawn whole. A larger one is opened until it has about the second number.
const SMALL_GRAPH_LINKS = 60;
const LARGE_GRAPH_STARTING_LINKS = 27;
const MAX_LISTED_FACTS = 200;
const TABS = ["facts", "versions"];

const FONT = "Inter, system-ui, sans-serif";
const TYPE_COLOURS = ["#1c7ed6", "#2f9e44", "#ae3ec9", "#f59f00", "#0c8599", "#d6336c", "#5f3dc4", "#74b816", "#868e96"];
const LINK_COLOUR = "#98a2b3";
const ENDED_LINK_COLOUR = "#dfe2e8";
const ENDED_LABEL_COLOUR = "#b6bcc8";
const INK = cssColour("--ink");
const SOFT = cssColour("--soft");
const PAPER = cssColour("--paper");
const ACCENT = cssColour("--accent");

// ---- Small helpers

function cssColour(variable) {
  return getComputedStyle(document.documentElement).getPropertyValue(variable).trim();
}

function byId(id) {
  return document.getElementById(id);
}

/** Creates an element. A child is an element or a text, and empty ones are left out. */
function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

/** Returns the date of an ISO time, or "" for none. Such dates compare correctly as text. */
function dayOf(time) {
  return time ? time.slice(0, 10) : "";
}

function unique(values) {
  return [...new Set(values)];
}

function truncate(text, maxLength) {
  const characters = [...text];
  if (characters.length <= maxLength) return text;
  return `${characters.slice(0, maxLength - 1).join("")}…`;
}

/** Joins the texts that are not empty, with a dot between them. */
function joinDetails(...texts) {
  return texts.filter(Boolean).join(" · ");
}

// ---- The scene

const scene = JSON.parse(byId("scene").textContent);

// Newest first.
const links = scene.links
  .map((link, id) => ({ ...link, id, since: dayOf(link.since), until: dayOf(link.until) }))
  .sort((first, second) => second.since.localeCompare(first.since) || second.id - first.id);

const thingsById = new Map(scene.things.map((thing) => [thing.id, { ...thing, links: [] }]));
for (const link of links) {
  thingsById.get(link.head).links.push(link);
  thingsById.get(link.tail).links.push(link);
}

// The stops of the time slider.
const days = unique(links.flatMap((link) => [link.since, link.until])).filter(Boolean).sort();
const colouredTypes = unique(scene.things.map((thing) => thing.type)).filter((type) => type !== "User").sort();

const state = {
  day: days.at(-1) ?? "",
  // For each thing whose neighbours are drawn, how many of its links may be drawn.
  linkLimits: new Map(),
  selectedLink: null,
  selectedThingId: null,
};

function endIdsOf(link) {
  return [link.head, link.tail];
}

function endsOf(link) {
  return [thingsById.get(link.head), thingsById.get(link.tail)];
}

/** Returns whether the link had been superseded by the slider's day. */
function hasEnded(link) {
  return Boolean(link.until) && link.until <= state.day;
}

function isUngrounded(link) {
  return endsOf(link).some((thing) => thing.ungrounded);
}

/** Returns whether the link was known on the slider's day, and is not hidden for being ungrounded. */
function isVisible(link) {
  if (link.since > state.day) return false;
  return !(byId("hide").checked && isUngrounded(link));
}

function relationText(link) {
  return link.relation.replaceAll("_", " ");
}

function colourOf(type) {
  if (type === "User") return INK;
  return TYPE_COLOURS[colouredTypes.indexOf(type) % TYPE_COLOURS.length];
}

// ---- The drawing

const nodes = new vis.DataSet();
const edges = new vis.DataSet();
const network = new vis.Network(byId("graph"), { nodes, edges }, {
  layout: { randomSeed: 1, improvedLayout: false },
  nodes: {
    shape: "dot",
    borderWidth: 2,
    font: { color: INK, face: FONT, size: 17, strokeWidth: 4, strokeColor: PAPER },
  },
  edges: {
    arrows: { to: { enabled: true, scaleFactor: 0.5 } },
    font: { face: FONT, size: 14, strokeWidth: 4, strokeColor: PAPER, align: "middle" },
  },
  physics: {
    barnesHut: { gravitationalConstant: -5000, springLength: 150, centralGravity: 0.5, damping: 0.3 },
    stabilization: { iterations: 200 },
  },
  interaction: { hover: true, selectConnectedEdges: false },
});

/** Returns the selected link and the newest links of each opened thing, as far as they are visible. */
function linksToDraw() {
  const drawnLinks = new Set();
  if (state.selectedLink && isVisible(state.selectedLink)) drawnLinks.add(state.selectedLink);
  for (const [thingId, limit] of state.linkLimits) {
    const visibleLinks = thingsById.get(thingId).links.filter(isVisible);
    for (const link of visibleLinks.slice(0, limit)) drawnLinks.add(link);
  }
  return [...drawnLinks];
}

/** Makes a data set hold exactly these items. Those that it already holds keep their place in the drawing. */
function replaceItems(dataSet, items) {
  const wantedIds = new Set(items.map((item) => item.id));
  dataSet.remove(dataSet.getIds().filter((id) => !wantedIds.has(id)));
  dataSet.update(items);
}

/** Returns the node that draws a thing. It is faded unless one of its drawn links still holds. */
function nodeFor(thing, hasCurrentLink) {
  const colour = colourOf(thing.type);
  return {
    id: thing.id,
    label: truncate(thing.text, 28),
    size: Math.min(26, 7 + 3 * Math.sqrt(thing.links.length)),
    opacity: hasCurrentLink ? 1 : 0.3,
    color: { background: thing.ungrounded ? PAPER : colour, border: colour, highlight: ACCENT, hover: ACCENT },
    shapeProperties: { borderDashes: thing.ungrounded ? [3, 3] : false },
  };
}

/** Returns the edge that draws a link. */
function edgeFor(link) {
  const isAsserted = link.stance === "asserted";
  const isSelected = link === state.selectedLink;
  const usualColour = hasEnded(link) ? ENDED_LINK_COLOUR : LINK_COLOUR;
  return {
    id: link.id,
    from: link.head,
    to: link.tail,
    label: isAsserted ? relationText(link) : `${relationText(link)} (${link.stance})`,
    dashes: isUngrounded(link) || !isAsserted,
    width: isSelected ? 3 : 1.2,
    font: { color: hasEnded(link) ? ENDED_LABEL_COLOUR : SOFT },
    color: { color: isSelected ? ACCENT : usualColour, highlight: ACCENT, hover: ACCENT },
  };
}

function legendEntry(type) {
  const dot = createElement("span", "dot");
  dot.style.background = colourOf(type);
  return createElement("li", "", dot, type);
}

function drawGraph() {
  const drawnLinks = linksToDraw();
  const drawnThings = unique(drawnLinks.flatMap(endsOf));
  const currentLinks = drawnLinks.filter((link) => !hasEnded(link));
  const idsWithCurrentLink = new Set(currentLinks.flatMap(endIdsOf));
  replaceItems(nodes, drawnThings.map((thing) => nodeFor(thing, idsWithCurrentLink.has(thing.id))));
  replaceItems(edges, drawnLinks.map(edgeFor));
  const drawnTypes = unique(drawnThings.map((thing) => thing.type)).sort();
  byId("legend").replaceChildren(...drawnTypes.map(legendEntry));
}

/** Allows `count` more of a thing's links to be drawn. */
function openThing(thingId, count) {
  const limit = state.linkLimits.get(thingId) ?? 0;
  state.linkLimits.set(thingId, limit + count);
}

/** Opens every thing of a small graph. In a large one, opens the start, and then its neighbours until enough show. */
function openStartingThings() {
  if (links.length <= SMALL_GRAPH_LINKS) {
    for (const thingId of thingsById.keys()) openThing(thingId, LINKS_PER_CLICK);
    return;
  }
  // The loop also visits the ids that it adds to this set.
  const reachedIds = new Set([scene.start]);
  for (const thingId of reachedIds) {
    if (linksToDraw().length >= LARGE_GRAPH_STARTING_LINKS) break;
    openThing(thingId, thingId === scene.start ? LINKS_PER_CLICK : LINKS_PER_NEIGHBOUR_AT_START);
    for (const link of linksToDraw()) reachedIds.add(link.head).add(link.tail);
  }
}

// ---- The side panel

/** Returns the elements that put a link in words: its head, relation and tail, and then its badges. */
function describeLink(link, maxNameLength) {
  const [head, tail] = endsOf(link).map((thing) => truncate(thing.text, maxNameLength));
  const relation = createElement("span", "relation", ` ${relationText(link)} `);
  const badges = [];
  if (link.stance !== "asserted") badges.push(link.stance);
  if (isUngrounded(link)) badges.push("ungrounded");
  if (hasEnded(link)) badges.push(`until ${link.until}`);
  return [
    createElement("span", "words", head, relation, tail),
    ...badges.map((badge) => createElement("span", "badge", badge)),
  ];
}

/** Returns the visible links that match the search, or with no search those of the selected thing, or else all. */
function linksToList() {
  const search = byId("search").value.trim().toLowerCase();
  if (search) {
    const matchesSearch = (link) => endsOf(link).some((thing) => thing.text.toLowerCase().includes(search));
    return links.filter(isVisible).filter(matchesSearch);
  }
  if (state.selectedThingId) return thingsById.get(state.selectedThingId).links.filter(isVisible);
  return links.filter(isVisible);
}

function factRow(link) {
  const description = createElement("span", "", ...describeLink(link, 70));
  const since = createElement("small", "", link.since);
  const row = createElement("button", hasEnded(link) ? "fact ended" : "fact", description, since);
  row.ariaPressed = link === state.selectedLink;
  row.onclick = () => selectLink(link);
  return row;
}

function listFacts() {
  const listedLinks = linksToList();
  const rows = listedLinks.slice(0, MAX_LISTED_FACTS).map(factRow);
  let footer = "";
  if (listedLinks.length === 0) {
    footer = "Nothing to show.";
  } else if (listedLinks.length > MAX_LISTED_FACTS) {
    footer = `${listedLinks.length - MAX_LISTED_FACTS} more. Find a name, or go back in time.`;
  }
  byId("facts").replaceChildren(...rows, createElement("p", "more", footer));
}

function evidenceQuote(evidence) {
  const parts = evidence.parts.map(([text, mark]) => (mark ? createElement("mark", mark, text) : text));
  const source = createElement("small", "", joinDetails(evidence.source, dayOf(evidence.at)));
  return createElement("blockquote", "", ...parts, source);
}

/** Shows the selected link, with what had been said about it by the slider's day. */
function showEvidence() {
  const link = state.selectedLink;
  if (!link || !isVisible(link)) {
    byId("evidence").replaceChildren();
    return;
  }
  const heading = createElement("h2", "", ...describeLink(link, 1000));
  const value = createElement("small", "", link.value ? `Value: ${link.value}` : "");
  const quotes = link.evidence.filter((evidence) => dayOf(evidence.at) <= state.day).map(evidenceQuote);
  byId("evidence").replaceChildren(heading, value, ...quotes);
}

function changeItem(change) {
  const item = createElement("li", "", `${change.op} ${change.label}`);
  if (change.into) item.append(` into ${change.into}`);
  if (change.detail) item.append(createElement("small", "", ` (${change.detail})`));
  return item;
}

function versionArticle(version) {
  const title = version.name ? `Version ${version.version}: ${version.name}` : `Version ${version.version}`;
  const heading = createElement("h2", "", title, createElement("span", "badge", version.status));
  const size = `${version.node_types} node and ${version.relation_types} relation types`;
  const details = createElement("small", "", joinDetails(dayOf(version.created_at), size, version.reason));
  const article = createElement("article", "", heading, details);
  if (version.changelog.length > 0) article.append(createElement("ul", "", ...version.changelog.map(changeItem)));
  return article;
}

function listVersions() {
  const newestFirst = [...scene.versions].reverse();
  byId("versions").replaceChildren(...newestFirst.map(versionArticle));
}

function showTab(shownTab) {
  for (const tab of TABS) {
    byId(tab).hidden = tab !== shownTab;
    byId(`${tab}-tab`).ariaPressed = tab === shownTab;
  }
  byId("evidence").hidden = shownTab !== "facts";
}

// ---- Putting it together

function redraw() {
  byId("day").textContent = state.day;
  drawGraph();
  listFacts();
  showEvidence();
}

/** Selects a link, or none for null, and shows the facts. */
function selectLink(link) {
  state.selectedLink = link;
  showTab("facts");
  redraw();
}

function handleGraphClick(click) {
  const [thingId] = click.nodes;
  const [linkId] = click.edges;
  state.selectedThingId = thingId ?? null;
  if (thingId !== undefined) openThing(thingId, LINKS_PER_CLICK);
  selectLink(links.find((link) => link.id === linkId) ?? null);
}

function setUpControls() {
  network.on("click", handleGraphClick);
  const slider = byId("time");
  slider.max = Math.max(days.length - 1, 0);
  slider.value = slider.max;
  slider.oninput = () => {
    state.day = days[slider.value] ?? "";
    redraw();
  };
  byId("search").oninput = () => selectLink(state.selectedLink);
  byId("hide").onchange = redraw;
  byId("hiding").hidden = !scene.things.some((thing) => thing.ungrounded);
  for (const tab of TABS) byId(`${tab}-tab`).onclick = () => showTab(tab);
  byId("versions-tab").hidden = scene.versions.length === 0;
}

function showHeader() {
  const factCount = links.length.toLocaleString("en");
  const thingCount = thingsById.size.toLocaleString("en");
  byId("title").textContent = scene.title;
  byId("summary").textContent = `${factCount} facts about ${thingCount} things`;
  document.title = `${scene.title} · hygm`;
}

setUpControls();
showHeader();
openStartingThings();
listVersions();
redraw();
network.stabilize();
