// A grid of patterns. Tiles are reused in place, so focus survives while new patterns stream in.

export function mountGallery(element, { make, t }, { onOpen, onStar }) {
  const tiles = [];

  function add() {
    const tile = make("tile");
    tile.open.onclick = () => onOpen(tile.sample);
    tile.star.onclick = () => onStar(tile.sample);
    element.append(tile.root);
    tiles.push(tile);
    return tile;
  }

  return {
    show(patterns, { starred, inGoal }) {
      for (const tile of tiles.splice(patterns.length)) tile.root.remove();
      patterns.forEach(({ sample, picture }, place) => {
        const tile = tiles[place] ?? add();
        const number = sample + 1;
        if (tile.sample !== sample) tile.image.src = picture;
        tile.sample = sample;
        tile.open.ariaLabel = t(inGoal[sample] ? "pattern_in_goal" : "pattern", { number });
        tile.counts.hidden = !inGoal[sample];
        tile.star.ariaLabel = t("star_pattern", { number });
        tile.star.ariaPressed = String(starred.has(sample));
      });
    },
  };
}
