// The terms of a game's rules, each of which explains itself wherever it is used.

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
const ruleSentences = within(byId("rules"), "li, p:not(li p, .muted)").flatMap((block) =>
  [...sentences.segment((block.textContent ?? "").replace(/\s+/g, " "))].map(({ segment }) => segment.trim()),
);
const words = [...definitions.keys()].sort((one, other) => other.length - one.length);
const choices = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
const anyTerm = new RegExp(`(?<![\\p{L}\\d])(${choices})${ENDINGS}(?![\\p{L}\\d])`, "giu");

/**
 * Where the rules put no word in bold, a label such as "Market" is explained by the first sentence that has it.
 * @param {Element} text
 */
export function explainLabels(text) {
  if (definitions.size || text.closest("[data-tip], [data-about]")) return;
  for (const part of [text, ...within(text, ".pt-text")]) {
    const label = part.childElementCount ? "" : (part.textContent ?? "");
    if (!/^\p{Lu}\p{L}{2,}( \p{L}+)? ?$/u.test(label) || /^(You|The|Yes)\b/.test(label)) continue;
    const use = new RegExp(`(?<!\\p{L})${label.trim().replace(/s$/, "")}${ENDINGS}(?!\\p{L})`, "iu");
    const sentence = ruleSentences.find((each) => use.test(each));
    if (sentence) part.replaceChildren(termFor(label.trim(), sentence), label.slice(label.trim().length));
  }
}

/**
 * @param {string} word
 * @param {string | undefined} meaning
 */
function termFor(word, meaning) {
  const term = make("span", "term", word);
  term.dataset.tip = meaning;
  return term;
}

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
      part.replaceWith(termFor(use, definitions.get(word.toLowerCase())));
    }
  }
  return text;
}
