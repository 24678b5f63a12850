// The terms that a game's rules put in bold, each of which explains itself wherever it is used.

import { byId, make, within } from "./dom.js";

const ENDINGS = "(?:s|es|d|ed)?";
const sentences = new Intl.Segmenter("en", { granularity: "sentence" });

/**
 * A term that opens an item of a list is defined by the whole item, and any other by its sentence.
 * @param {Element} term
 */
function definitionOf(term) {
  const block = term.closest("li, p, tr") ?? term;
  const before = new Range();
  before.setStart(block, 0);
  before.setEndBefore(term);
  const text = block.textContent ?? "";
  const isHeadword = !before.toString().trim() && (block.matches("li, tr") || block.querySelectorAll("strong").length === 1);
  const definition = isHeadword ? text : sentences.segment(text.replaceAll("\n", " ")).containing(before.toString().length)?.segment;
  return (definition ?? text).replace(/\s+/g, " ").trim();
}

/** @type {Map<string, string>} */
const definitions = new Map();
for (const term of within(byId("rules"), "strong")) {
  const word = (term.textContent ?? "").toLowerCase().replace(/[.:]$/, "").trim();
  if (word.length > 1 && !definitions.has(word)) definitions.set(word, definitionOf(term));
}
const words = [...definitions.keys()].sort((one, other) => other.length - one.length);
const choices = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
const anyTerm = new RegExp(`(?<![\\p{L}\\d])(${choices})${ENDINGS}(?![\\p{L}\\d])`, "giu");

/**
 * Give the first use of each term in some text a tooltip.
 * @param {Element} text
 */
export function explainTerms(text) {
  if (!definitions.size) return text;
  const done = new Set();
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  for (const node of nodes) {
    if (node.parentElement?.closest("svg")) continue;
    const uses = [...node.data.matchAll(anyTerm)].filter(([, word]) => !done.has(word.toLowerCase()) && done.add(word.toLowerCase()));
    for (const { 0: use, 1: word, index } of uses.reverse()) {
      const part = node.splitText(index);
      part.splitText(use.length);
      const marked = make("span", "term", use);
      marked.dataset.tip = definitions.get(word.toLowerCase());
      part.replaceWith(marked);
    }
  }
  return text;
}
