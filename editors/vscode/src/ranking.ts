// Keeps kwlsp's best results at the top of VS Code's own symbol search.
//
// That search scores every name anew, drops those that lack the query's letters, and sorts equal scores alphabetically.
// A provider can only choose its results and their names.

import { type SymbolInformation, SymbolKind } from "vscode";

const MOST_PINNED = 3;
const MOST_INEXACT = 10;
const HAIR_SPACE = "\u200a";

export function forOwnSearch(query: string, found: SymbolInformation[]): SymbolInformation[] {
  const word = query.trim(); // VS Code sends only the first word of what was typed.
  const symbols = withoutLesserWords(word, found);

  // Nothing scores above a name that starts with the query.
  const matches = symbols.filter(({ name }) => hasInOrder(name, word));
  for (const [rank, symbol] of matches.slice(0, MOST_PINNED).entries()) {
    if (!wouldSink(word, symbol.name, matches.slice(rank + 1))) break;
    symbol.name = `${word}${HAIR_SPACE.repeat(MOST_PINNED - rank)} → ${symbol.name}`; // More spaces sort first.
  }
  // The match for a typo or a description is kept only if its name has the query.
  for (const symbol of symbols.slice(0, MOST_INEXACT)) {
    if (!hasInOrder(symbol.name, word)) symbol.name += ` (for ${word})`;
  }
  return symbols;
}

/** VS Code would put a mere word above the declarations that kwlsp ranks higher. */
function withoutLesserWords(query: string, symbols: SymbolInformation[]): SymbolInformation[] {
  const best = symbols.findIndex(({ kind }) => kind !== SymbolKind.Key);
  const isExact = (name: string) => name.toLowerCase() === query.toLowerCase();
  return symbols.filter(({ kind, name }, rank) => best < 0 || rank < best || kind !== SymbolKind.Key || isExact(name));
}

/** Initials score below any name or heading that has those letters side by side, whichever provider gives it. */
function wouldSink(query: string, name: string, lesser: SymbolInformation[]): boolean {
  if (name.startsWith(query)) return false;
  return !name.toLowerCase().includes(query.toLowerCase()) || lesser.some((other) => other.name.startsWith(query));
}

function hasInOrder(name: string, letters: string): boolean {
  const lower = name.toLowerCase();
  let next = 0;
  for (const letter of letters.toLowerCase()) {
    next = lower.indexOf(letter, next) + 1;
    if (next === 0) return false;
  }
  return true;
}
