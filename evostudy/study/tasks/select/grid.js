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
    cells[index].star.ariaPressed = "false";
    moveTo(index, false);
    onChange();
  };

  const isOn = (button) => button.ariaPressed === "true";
  const pressed = (part) => cells.flatMap((cell, index) => (isOn(cell[part]) ? [index] : []));

  // A star selects its picture too.
  const mark = (index, part) => {
    const cell = cells[index];
    if (cell[part].hidden) return;
    cell[part].ariaPressed = String(!isOn(cell[part]));
    if (isOn(cell.star)) cell.button.ariaPressed = "true";
    moveTo(index, false);
    onChange();
  };

  element.addEventListener("keydown", (event) => {
    const columns = getComputedStyle(element).gridTemplateColumns.split(" ").length;
    const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, Home: -Infinity, End: Infinity };
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in moves) moveTo(cursor + moves[event.key], true);
    else if (event.key.toLowerCase() === "z") onZoom(cursor);
    else if (event.key.toLowerCase() === "s") mark(cursor, "star");
    else if (event.key.toLowerCase() === "k") mark(cursor, "save");
    else return;
    event.preventDefault();
  });

  return {
    selected: () => pressed("button"),
    starred: () => pressed("star"),
    saved: () => pressed("save"),

    show(pictures, { single, takesFocus, controls }) {
      isSingle = single;
      cells = pictures.map(({ url, label, isSaved }, index) => {
        const cell = make("cell");
        cell.image.src = url;
        cell.button.ariaLabel = label;
        cell.button.onclick = () => toggle(index);
        cell.lens.ariaLabel = t("enlarge", { number: index + 1 });
        cell.lens.onclick = () => onZoom(index);
        for (const part of ["star", "save"]) {
          cell[part].ariaLabel = cell[part].title = t(part, { number: index + 1 });
          cell[part].onclick = () => mark(index, part);
        }
        cell.star.hidden = !controls.includes("stars");
        cell.save.hidden = !controls.includes("saving") || Boolean(isSaved);
        return cell;
      });
      element.replaceChildren(...cells.map((cell) => cell.root));
      cells[pictures.findIndex(({ isSaved }) => isSaved)]?.root.before(make("saved").root);
      moveTo(0, takesFocus);
    },
  };
}
