// Turns a list's page: clicks its control for the next page or for more rows, or else scrolls to the end.
// The argument has the regular expressions of words/paging.toml. The result is whether anything was clicked.
(words) => {
  const is = (name, text) => new RegExp(`^(?:${words[name]})$`, "u").test(text);
  const parts = (node) => `${node.getAttribute("class") || ""} ${node.id}`.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/);
  const named = (node, name) => parts(node).some((part) => is(name, part.toLowerCase()));
  const above = (node, count) => (node && count ? [node, ...above(node.parentElement, count - 1)] : []);
  const isOff = (node) => node.disabled || node.ariaDisabled === "true" || named(node, "disabled_class");
  const numberOf = (node) => (/^\d+$/.test(node.textContent.trim()) ? Number(node.textContent) : null);

  const score = (node) => {
    const text = (node.textContent.trim() || node.value || node.ariaLabel || node.title || "").toString().toLowerCase();
    const label = text.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");
    const around = above(node, 5);
    if (text.length > 40 || around.some((one) => named(one, "other_class"))) return 0;
    const pager = around.find((one) => named(one, "pager_class"));
    if (is("next", label)) return 4;
    if (is("older", label) || is("more", label)) return node.getAttribute("href")?.match(/^[^#j]/) ? 0 : 2;
    if (!pager || label.length > 6) return 0;
    if (named(node, "next_class") && !/jump/i.test(node.getAttribute("class") || "")) return 3;
    if (/^[>›→]$/.test(text)) return 1.5;
    if (numberOf(node) === null) return 0;
    const current = [...pager.querySelectorAll("*")].find((one) => numberOf(one) && (one.ariaCurrent || named(one, "current_class")));
    return current && numberOf(node) === numberOf(current) + 1 ? 1 : 0;
  };

  const controls = [...document.querySelectorAll("a, button, li, span, div, p, i, input")]
    .filter((node) => node.childElementCount < 4 && node.textContent.length < 200)
    .map((node) => [score(node), node])
    .filter(([worth, node]) => worth && node.getClientRects().length);
  const best = Math.max(...controls.map(([worth]) => worth));
  // Of nested ones the innermost, whose click reaches them all.
  const control = controls.filter(([worth]) => worth === best).pop()?.[1];
  if (control && !above(control, 3).some(isOff)) {
    control.click();
    return true;
  }
  for (const node of [document.scrollingElement, ...document.querySelectorAll("div, main, section, ul")]) {
    if (node.scrollHeight > node.clientHeight + 10) node.scrollTop = node.scrollHeight;
  }
  window.dispatchEvent(new Event("scroll"));
  return false;
}
