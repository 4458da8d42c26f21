// The answers of search.html, from `searchIndex`. The question is in the address, so links and Back work.
// Names reach the page as text nodes only, never as markup.
"use strict";

const MOST_SETS = 10, MOST_SUGGESTIONS = 12, MOST_INTERFACES = 50, MOST_EDGES = 300;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return made;
}
const paragraph = (...children) => element("p", {}, children);
const link = (href, text) => element("a", { href }, text);
const asked = (question, text) => link(`?${new URLSearchParams(question)}`, text);
const separated = (items, between) => items.map((item, k) => (k ? [between, item] : item));
const words = (cell) => (cell ? cell.split(" ") : []);
const count = (number) => number.toLocaleString("en");
const records = ({ columns, rows }) => rows.map((row) => Object.fromEntries(columns.map((name, k) => [name, row[k]])));

// Each of `columns` is a heading and a function of a row. Headings in `numeric` are set to the right.
function table(label, rows, columns, numeric = []) {
  const className = (heading) => (numeric.includes(heading) ? "n" : "wraps");
  const headings = columns.map(([heading]) => element("th", { scope: "col", className: className(heading) }, heading));
  const body = rows.map((row) =>
    element("tr", {}, columns.map(([heading, cell]) => element("td", { className: className(heading) }, cell(row) ?? "–"))));
  const grid = element("table", {}, element("thead", {}, element("tr", {}, headings)), element("tbody", {}, body));
  return element("div", { className: "scroll", role: "group", ariaLabel: label, tabIndex: 0 }, grid);
}

class Ranking {
  constructor(stored) {
    Object.assign(this, stored);
    this.proteins = new Map(records(searchIndex.proteins[stored.proteins]).map((row) => [row.protein, row]));
    this.listed = records(stored.listed).map((row) => ({ ...row, members: words(row.proteins) }));
  }

  aliases(protein) { return protein.aliases ? protein.aliases.split("|") : []; }
  gene(id) { return this.proteins.get(id)?.gene ?? id; }
  protein(id) { return asked({ q: id }, this.gene(id)); }
  view(set, text) { return asked({ in: this.name, rank: set.rank }, text); }

  // An id comes before a gene name, and that before an alias, which several proteins may share.
  find(name) {
    const same = (other) => other.toLowerCase() === name.toLowerCase();
    const tests = [(p) => p.protein === name, (p) => same(p.protein) || same(p.gene), (p) => this.aliases(p).some(same)];
    const all = [...this.proteins.values()];
    return tests.map((test) => all.filter(test)).find((found) => found.length) ?? [];
  }

  heading(tag) {
    const simulated = this.simulated && [" ", element("span", { className: "tag warn" }, "Simulated data")];
    return element(tag, {}, link(`${this.name}/index.html`, this.title), simulated);
  }

  databaseLinks(protein) {
    return this.databases.flatMap(({ name, address, pattern, by_alias }) => {
      const id = (by_alias ? this.aliases(protein) : [protein.protein]).find((one) => new RegExp(pattern).test(one));
      return id ? [element("a", { href: address + id, rel: "noreferrer" }, name)] : [];
    });
  }

  partners(protein) {
    const weights = words(protein.partner_weights);
    return separated(words(protein.partners).map((id, k) => [this.protein(id), ` (${weights[k]})`]), ", ");
  }

  setTable(label, sets) {
    const learned = sets[0].probability != null;
    const columns = [
      ["Rank", (set) => this.view(set, count(set.rank))],
      ["Proteins", (set) => separated(set.members.map((id) => this.protein(id)), " ")],
      learned ? ["Probability", (set) => set.probability.toPrecision(2)] : ["Score", (set) => set.score.toFixed(2)],
    ];
    if ("status" in sets[0]) columns.push(["Status", (set) => statusOf(set)]);
    return table(label, sets.slice(0, MOST_SETS), columns, ["Rank", "Probability", "Score"]);
  }
}

const statusOf = (set) => (set.status === "held_back" ? "in the held-back catalogue" : set.status);
const fullName = (protein) => (protein.gene === protein.protein ? protein.gene : `${protein.gene} (${protein.protein})`);
const rankings = searchIndex.rankings.map((stored) => new Ranking(stored));

function proteinInRanking(ranking, protein) {
  const sets = ranking.listed.filter((set) => set.members.includes(protein.protein));
  const others = ranking.aliases(protein).slice(0, 10);
  const links = ranking.databaseLinks(protein);
  const listed = `${count(ranking.listed.length)} listed sets`;
  const shown = sets.length > MOST_SETS ? `; these are its best ${MOST_SETS}` : "";
  return [
    paragraph(
      element("strong", {}, fullName(protein)),
      sets.length ? ` is in ${count(sets.length)} of the ${listed}${shown}.` : ` is in the network, but in none of the ${listed}.`),
    sets.length > 0 && ranking.setTable(`Sets with ${protein.gene}`, sets),
    element("p", { className: "aside" },
      `Strongest partners, of ${count(protein.edges)}, with their weights: `, ranking.partners(protein), ". ",
      others.length > 0 && `Also called ${others.join(", ")}. `,
      links.length > 0 && ["In ", separated(links, ", "), "."]),
  ];
}

function suggestions(name) {
  const names = rankings.flatMap((ranking) => [...ranking.proteins.values()].flatMap((p) => [p.gene, p.protein]));
  const found = [...new Set(names.filter((one) => one.toLowerCase().startsWith(name.toLowerCase())))];
  const first = found.sort(alphabetical.compare).slice(0, MOST_SUGGESTIONS);
  return first.length > 0 && paragraph("Names that begin so: ", separated(first.map((one) => asked({ q: one }, one)), ", "), ".");
}

function interfacesNamed(name) {
  const wanted = patterns(name, true);
  const found = searchIndex.interfaces.filter((row) => wanted.length && wanted.every((pattern) => pattern.test(row.names)));
  if (!found.length) return null;
  const columns = [
    ["Job or file", (row) => link(row.page, row.names)],
    ["Chains", (row) => row.chains],
    ["Call", (row) => row.call],
    ["Experiment", (row) => row.experiment],
  ];
  const shown = found.length > MOST_INTERFACES ? `: the first ${MOST_INTERFACES} of ${count(found.length)}` : "";
  return [element("h3", {}, `Structures with this name${shown}`), table("Structures", found.slice(0, MOST_INTERFACES), columns)];
}

// Papers write Rad51p, and databases sp|P04637|P53_HUMAN, 4932.YER095W, ENSG00000141510.16 or the isoform P04637-2.
const DECORATIONS = [/^(?:sp|tr)\|([^|]+)\|.*$/i, /^\d+\.(.+)$/, /^(.+)\.\d+$/, /^([A-Z]\d[A-Z\d]{4,8})-\d+$/i, /^([a-z]{3}\d+)p$/i];
const isKnown = (name) => rankings.some((ranking) => ranking.find(name).length);
const plainName = (name) =>
  isKnown(name) ? name : DECORATIONS.map((pattern) => name.match(pattern)?.[1]).find((plain) => plain && isKnown(plain)) ?? name;

// A name can be missing because the site lacks names of its kind, and then the protein may well be there.
function doubt(name) {
  const linked = rankings.flatMap((ranking) => ranking.databases.map((database) => database.name));
  const kind = searchIndex.databases.find((database) => new RegExp(database.pattern).test(name.toUpperCase()));
  const proteins = [...rankings[0].proteins.values()];
  const unnamed = proteins.filter((protein) => protein.gene === protein.protein);
  const named = proteins.find((protein) => protein.gene !== protein.protein) ?? proteins[0];
  const idsAreNoGeneNames = rankings[0].databases.some((database) => !database.by_alias);
  if (kind && !linked.includes(kind.name)) {
    return `If it is an id from ${kind.name}, the site has none of those: try a name like ${named.gene}.`;
  }
  if (!kind && idsAreNoGeneNames && unnamed.length) {
    return `${count(unnamed.length)} of the ${count(proteins.length)} proteins have no gene name here, and are found by an id like ${unnamed[0].protein}.`;
  }
}

function answerName(typed) {
  const name = plainName(typed);
  // A name that one ranking knows also finds that protein, by its id, in a ranking that has no names.
  const direct = rankings.map((ranking) => ranking.find(name));
  const ids = [...new Set(direct.flat().map((protein) => protein.protein))];
  const structures = interfacesNamed(name);
  if (!ids.length) {
    const where = rankings.length > 1 ? "any network of this site" : "the network";
    return [element("h2", {}, name), paragraph(`${name} is not in ${where}, by id, gene name or alias. `, !structures && doubt(name)), suggestions(name), structures];
  }
  const sections = rankings.map((ranking, k) => {
    const found = direct[k].length ? direct[k] : ids.flatMap((id) => ranking.proteins.get(id) ?? []);
    const answers = found.slice(0, MOST_SETS).map((protein) => proteinInRanking(ranking, protein));
    return element("section", {}, ranking.heading("h3"), found.length ? answers : paragraph(`${name} is not in this network.`));
  });
  return [element("h2", {}, name), sections, structures];
}

// Several names are answered one by one, unless together they are one protein's alias.
function answerQuery(query) {
  return (isKnown(query) ? [query] : query.split(/[\s,;]+/).filter(Boolean).slice(0, 20)).map(answerName);
}

// Stored weights run through the pairs in order: first–second, first–third, and so on.
function evidence(ranking, set) {
  const sources = [[ranking.networks.length ? "Combined" : "Weight", words(set.inner_weights)]];
  ranking.networks.forEach((name, k) => sources.push([name, words(set[`weights_${k + 1}`])]));
  const pairs = set.members.flatMap((first, k) => set.members.slice(k + 1).map((second) => [first, second]));
  const weight = (k) => Number(sources[0][1][k]);
  const edges = [...pairs.keys()].filter(weight).sort((a, b) => weight(b) - weight(a));
  const columns = [
    ["Protein", (k) => ranking.protein(pairs[k][0])],
    ["Partner", (k) => ranking.protein(pairs[k][1])],
    ...sources.map(([name, weights]) => [name, (k) => (Number(weights[k]) ? weights[k] : null)]),
  ];
  const shown = edges.length > MOST_EDGES ? ` The heaviest ${MOST_EDGES} are shown.` : "";
  return [
    paragraph(`Pairs with an edge: ${count(edges.length)} of ${count(pairs.length)}.${shown}`),
    table("Evidence", edges.slice(0, MOST_EDGES), columns, sources.map(([name]) => name)),
  ];
}

function nearestKnown(set) {
  if (!set.nearest) return paragraph("No known complex has any of these proteins.");
  if (set.overlap === 1) return paragraph(`This is the known complex ${set.nearest}.`);
  return paragraph(
    `${set.nearest}, with an overlap of ${set.overlap.toFixed(2)}, where 1 is the same members.`,
    set.extra && ` Only this set has ${set.extra}.`,
    set.missing && ` Only the known complex has ${set.missing}.`);
}

function answerSet(ranking, set) {
  const members = new Set(set.members);
  const rivals = ranking.listed.filter((other) => other !== set && other.members.some((id) => members.has(id)));
  const chance = set.probability == null ? `Its score is ${set.score.toFixed(2)}.`
    : `The probability that such a set is in the catalogue is ${set.probability.toPrecision(2)}.`;
  const columns = [
    ["Protein", (protein) => asked({ q: protein.protein }, fullName(protein))],
    ["Strongest partners", (protein) => ranking.partners(protein)],
  ];
  if (ranking.databases.length) columns.push(["Databases", (protein) => separated(ranking.databaseLinks(protein), ", ")]);
  return [
    ranking.heading("p"),
    element("p", { className: "finding" },
      `This set of ${members.size} proteins has rank ${count(set.rank)} of ${count(ranking.listed.length)}. ${chance}`,
      set.status && ` Status: ${statusOf(set)}.`,
      set.flags && " Its members may be paralogues, which mass spectrometry can join by shared peptides."),
    element("h2", {}, "Members"),
    table("Members", set.members.flatMap((id) => ranking.proteins.get(id) ?? []), columns),
    element("h2", {}, "The evidence between them"),
    evidence(ranking, set),
    element("h2", {}, "Rivals"),
    paragraph(rivals.length ? "The best other sets that share a protein with it." : "No other listed set shares a protein with it."),
    rivals.length > 0 && ranking.setTable("Rivals", rivals),
    "nearest" in set && [element("h2", {}, "The nearest known complex"), nearestKnown(set)],
  ];
}

function answer(question) {
  const show = (heading, content) => {
    document.querySelector("h1").textContent = heading;
    document.title = document.title.replace(/^[^·]*/, () => `${heading} `);
    document.getElementById("answer").replaceChildren(element("div", {}, content));
  };
  const query = question.get("q")?.trim();
  const ranking = rankings.find((one) => one.name === question.get("in"));
  const set = ranking?.listed[Number(question.get("rank")) - 1];
  if (set) {
    const genes = set.members.map((id) => ranking.gene(id));
    show(genes.length > 8 ? `${genes.slice(0, 6).join(" ")} and ${genes.length - 6} more` : genes.join(" "), answerSet(ranking, set));
  } else if (query) {
    document.querySelector(".masthead input").value = query;
    show("Look up a protein", answerQuery(query));
  } else if (question.has("in")) {
    show("No such set", paragraph("This site lists no set at that address. It may have been built anew."));
  }
}

answer(new URLSearchParams(location.search));
