/** Small pieces of the page. Text from a program or a message only ever becomes text. */

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const node = Object.assign(document.createElement(tag), className ? { className } : {});
  node.append(...children);
  return node;
}

/** A message, in which backticks set off code. */
export function prose(text: string): (Node | string)[] {
  return text.split("`").map((part, index) => (index % 2 === 1 ? element("code", "", part) : part));
}

export function button(label: string, press: () => void): HTMLElement {
  const node = element("button", "pellucid-button", ...prose(label));
  node.addEventListener("click", press);
  // Enter would otherwise be one of the notebook's shortcuts.
  node.dataset.lmSuppressShortcuts = "true";
  return node;
}
