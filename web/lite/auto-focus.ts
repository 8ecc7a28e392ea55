// React focuses a field with `autoFocus` when it appears. Preact only sets the attribute, which a
// browser honours once for each page load.

/** So that a field which is only moved is not focused again. */
const seen = new WeakSet<Element>();

function focusWithin(added: Node) {
  if (!(added instanceof HTMLElement)) return;
  for (const field of [added, ...added.querySelectorAll<HTMLElement>('[autofocus]')]) {
    if (!field.autofocus || seen.has(field)) continue;
    seen.add(field);
    field.focus();
  }
}

new MutationObserver((changes) => {
  for (const { addedNodes } of changes) addedNodes.forEach(focusWithin);
}).observe(document.body, { childList: true, subtree: true });
