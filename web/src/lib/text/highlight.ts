import { sanitise } from "./markdown";

/** Colours the code blocks in rendered Markdown. The grammars load on first use. */
export async function highlight(root: Element): Promise<void> {
  // Offline, the code stays plain.
  const library = await import("highlight.js/lib/common").catch(() => null);
  for (const code of root.querySelectorAll("pre > code[class]")) {
    const language = code.className.replace("language-", "");
    if (!library?.default.getLanguage(language)) continue;
    code.replaceChildren(sanitise(library.default.highlight(code.textContent, { language }).value));
  }
}
