const takesText = "textarea, select, [contenteditable=true], input:not([type=range], [type=checkbox])";

/** Whether a key is for what has the focus, or for the browser, and so is no shortcut. */
export function isSpokenFor(event: KeyboardEvent): boolean {
  const target = event.target instanceof Element ? event.target : document.body;
  return (
    event.defaultPrevented ||
    event.metaKey ||
    ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph")) ||
    target.closest(`${takesText}, dialog, [data-own-keys]`) !== null ||
    (target.matches("input[type=range], hr") && /^(Arrow|Page|Home|End)/.test(event.key))
  );
}
