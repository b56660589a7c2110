import { mountGrid } from "./grid.js";

export function mount(main, page) {
  const { make, t } = page;
  const parts = make("screen");
  let view = null;
  let shown = [];

  const target = () => (view.target ? [{ url: view.target, label: t("target") }] : []);
  const zoom = (picture) => page.zoom(picture, ...target());
  const grid = mountGrid(parts.grid, page, { onChange: changed, onZoom: (index) => zoom(shown[index]) });
  const locks = [...parts.locks.querySelectorAll("input")];
  const locked = () => locks.filter((lock) => lock.checked).map((lock) => lock.value);
  const nextAction = () => ({
    type: "next",
    selected: grid.selected(),
    mutation: parts.mutation.valueAsNumber,
    foreigners: parts.foreigners.valueAsNumber,
    starred: grid.starred(),
    saved: grid.saved(),
    locked: locked(),
  });

  function changed() {
    const count = grid.selected().length;
    parts.mutationValue.textContent = `${Math.round(parts.mutation.value * 100)}%`;
    parts.foreignersValue.textContent = parts.foreigners.value;
    parts.next.disabled = parts.choose.disabled = count === 0;
    parts.finish.disabled = count + grid.saved().length + view.picks.length === 0;
    // With everything locked, nothing could change.
    for (const lock of locks) lock.disabled = !lock.checked && locked().length === locks.length - 1;
    if (count && !parts.next.hidden) page.ahead(nextAction());
  }

  const stop = () => page.send({ type: "stop", selected: grid.selected(), saved: grid.saved() });
  parts.controls.oninput = changed;
  parts.target.onclick = () => page.zoom(...target());
  parts.next.onclick = () => page.send(nextAction());
  parts.back.onclick = () => page.send({ type: "back", saved: grid.saved() });
  parts.finish.onclick = () => (parts.next.hidden ? stop() : parts.confirm.showModal());
  parts.finishNow.onclick = stop;
  parts.choose.onclick = () => page.send({ type: "choose", pick: grid.selected()[0] });
  parts.root.addEventListener("keydown", (event) => {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || parts.confirm.open);
    if (event.key.toLowerCase() === "n" && isPlain) [parts.next, parts.choose, parts.finish].find((b) => !b.hidden).click();
  });
  main.append(parts.root);

  function showPicks(picks) {
    const buttons = picks.map((pick) => {
      const { root, image } = make("pick");
      image.src = pick.url;
      root.ariaLabel = pick.label;
      root.onclick = () => zoom(pick);
      return root;
    });
    parts.picks.replaceChildren(...buttons.reverse());
  }

  return {
    show(next, { status }) {
      // A refused action changed nothing, so the selection stands.
      if (status === "refused" && view) return;
      view = next;
      const isFinal = view.phase === "choosing";
      const isLast = view.generation === view.generations;
      const picks = view.picks.map(({ picture, generation }, index) => ({
        url: picture,
        label: t("from_generation", { number: index + 1, generation }),
      }));
      const population = view.pictures.map((url, index) => ({ url, label: t("picture", { number: index + 1 }) }));
      shown = isFinal ? picks : [...population, ...view.saved.map((index) => ({ ...picks[index], isSaved: true }))];
      const controls = isFinal ? [] : view.controls.filter((control) => !isLast || control === "going_back");

      const title = isFinal ? "final_title" : view.shown === view.generation ? "generation" : "back_at";
      const heading = t(title, { number: view.generation, count: view.generations, shown: view.shown });
      parts.heading.textContent = heading;
      parts.prompt.textContent = t(isFinal ? "final_prompt" : isLast ? "last_prompt" : "prompt");
      parts.target.hidden = parts.targetTitle.hidden = !view.target;
      if (view.target) parts.targetImage.src = view.target;
      parts.controls.hidden = parts.next.hidden = isFinal || isLast;
      parts.finish.hidden = isFinal || !view.can_finish;
      parts.finish.classList.toggle("primary", isLast);
      parts.choose.hidden = !isFinal;
      parts.earlier.hidden = isFinal || picks.length === 0;
      parts.foreigners.max = Math.max(view.pictures.length - 1, view.foreigners);
      parts.foreigners.value = view.foreigners;
      parts.mutation.value = view.mutation;

      parts.back.hidden = !controls.includes("going_back");
      parts.back.disabled = !view.can_go_back;
      parts.locks.hidden = !controls.includes("locks");
      for (const lock of locks) lock.checked = view.locked.includes(lock.value);
      const hints = ["stars", "saving"].filter((control) => controls.includes(control));
      parts.hints.textContent = hints.map((control) => t(`${control}_help`)).join(" ");
      parts.keys.textContent = [t("keys"), ...hints.map((control) => t(`${control}_key`))].join(" ");

      showPicks(isFinal ? [] : picks);
      grid.show(shown, { single: isFinal, takesFocus: true, controls });
      changed();
      page.announce(heading);
      scrollTo(0, 0);
    },
  };
}
