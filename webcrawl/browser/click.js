// Click the element that has this tag and text, in the row that has these cells. The result is whether there is one.
({ tag, text, cells }) => {
  const bare = (words) => words.replace(/\s+/g, "");
  const shown = document.body.textContent.replace(/\s+/g, "");
  const wanted = cells.map(bare).filter((cell) => shown.includes(cell));
  const rowSize = (element) => {
    let row = element;
    while (row.parentElement && !wanted.every((cell) => bare(row.textContent).includes(cell))) row = row.parentElement;
    return row.textContent.length;
  };
  const found = [...document.getElementsByTagName(tag)]
    .filter((element) => element.getClientRects().length && bare(element.innerText ?? "") === bare(text))
    .reverse() // the innermost first
    .sort((one, other) => rowSize(one) - rowSize(other));
  found[0]?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, view: window }));
  return found.length > 0;
}
