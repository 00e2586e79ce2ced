// What the editor does for the server while that generates a book.

import { Uri, window, workspace } from "vscode";
import { RequestType } from "vscode-languageclient";
import { offer, SHOW_LOG } from "./failure";

export const SAVE_PAGES = new RequestType<{ uris: string[] }, null, void>("kwlsp/savePages");
/** The title of the server's progress while it generates. */
export const GENERATING = "Generating the book";

/** These pages hold only kwlsp's own edits. Left unsaved, they would conflict with what it is about to write. */
export async function savePages({ uris }: { uris: string[] }): Promise<null> {
  const wanted = new Set(uris.map((uri) => Uri.parse(uri).toString()));
  const pages = workspace.textDocuments.filter((document) => document.isDirty && wanted.has(document.uri.toString()));
  await Promise.all(pages.map((page) => page.save()));
  return null;
}

export function warnOfUnfinishedBook(): void {
  const finish = { title: "Finish It", command: "kwlsp.generateBook" };
  const message = "The book is unfinished: the kwlsp server stopped while it was generating.";
  void offer(window.showWarningMessage, message, [finish, SHOW_LOG]);
}
