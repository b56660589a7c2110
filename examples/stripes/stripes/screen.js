export function mount(main, page) {
  const { root, left, right } = page.make("duel");
  [left, right].forEach((image, side) => (image.onclick = () => page.send({ type: "prefer", side })));
  main.append(root);
  return { show: (view) => ([left.src, right.src] = view.pictures) };
}
