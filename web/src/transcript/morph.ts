/** Gives `target` the children of `wanted` with the least change, so that a selection in growing text holds. */
export function morph(target: Node, wanted: Node): void {
  const present = [...target.childNodes];
  const nodes = [...wanted.childNodes];
  nodes.forEach((node, index) => {
    const old = present[index];
    if (!old) {
      target.appendChild(node);
    } else if (old instanceof Text && node instanceof Text) {
      rewrite(old, node.data);
    } else if (old instanceof Element && old.cloneNode().isEqualNode(node.cloneNode())) {
      if (!old.hasAttribute("data-island")) morph(old, node);
    } else {
      old.replaceWith(node);
    }
  });
  for (const old of present.slice(nodes.length)) old.remove();
}

function rewrite(node: Text, text: string): void {
  const { data } = node;
  if (data === text) return;
  let same = 0;
  while (same < data.length && data[same] === text[same]) same++;
  node.replaceData(same, data.length - same, text.slice(same));
}
