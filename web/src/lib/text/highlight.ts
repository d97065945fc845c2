import { colour } from "./colour";

export async function highlight(root: Element): Promise<void> {
  for (const code of root.querySelectorAll("pre > code[class]")) {
    const lines = await colour(code.textContent, code.className.replace("language-", ""));
    const span = ({ text, kind }: { text: string; kind: string }) =>
      Object.assign(document.createElement("span"), { textContent: text, className: kind });
    if (lines) code.replaceChildren(...lines.flatMap((line) => ["\n", ...line.map(span)]).slice(1));
  }
}
