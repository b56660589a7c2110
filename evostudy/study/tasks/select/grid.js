// Pictures that can be selected by mouse, touch or keyboard. The whole grid is one stop for Tab.

export function mountGrid(element, { make, t }, { onChange, onZoom }) {
  let cells = [];
  let isSingle = false;
  let cursor = 0;

  const moveTo = (index, takesFocus) => {
    cursor = Math.max(0, Math.min(index, cells.length - 1));
    cells.forEach(({ button }, place) => (button.tabIndex = place === cursor ? 0 : -1));
    if (takesFocus) cells[cursor].button.focus({ preventScroll: index === 0 });
  };

  const toggle = (index) => {
    const wasSelected = cells[index].button.ariaPressed === "true";
    if (isSingle) for (const { button } of cells) button.ariaPressed = "false";
    cells[index].button.ariaPressed = String(isSingle || !wasSelected);
    moveTo(index, false);
    onChange();
  };

  element.addEventListener("keydown", (event) => {
    const columns = getComputedStyle(element).gridTemplateColumns.split(" ").length;
    const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -Infinity, End: Infinity };
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in moves) moveTo(cursor + moves[event.key], true);
    else if (event.key.toLowerCase() === "z") onZoom(cursor);
    else return;
    event.preventDefault();
  });

  return {
    selected: () => cells.flatMap(({ button }, index) => (button.ariaPressed === "true" ? [index] : [])),

    show(pictures, { single, takesFocus }) {
      isSingle = single;
      cells = pictures.map(({ url, label }, index) => {
        const cell = make("cell");
        cell.image.src = url;
        cell.button.ariaLabel = label;
        cell.button.onclick = () => toggle(index);
        cell.lens.ariaLabel = t("enlarge", { number: index + 1 });
        cell.lens.onclick = () => onZoom(index);
        return cell;
      });
      element.replaceChildren(...cells.map((cell) => cell.root));
      moveTo(0, takesFocus);
    },
  };
}
