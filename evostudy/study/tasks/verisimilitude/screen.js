const MOST_COLUMNS = 5;

export function mount(main, page) {
  const { make, t } = page;
  const parts = make("screen");
  let number = null;
  let candidates = [];

  const position = () => candidates.findIndex(({ radio }) => radio.checked);
  parts.root.onchange = () => (parts.confirm.disabled = false);
  parts.root.onsubmit = (event) => {
    event.preventDefault();
    page.send({ type: "pick", number, position: position() });
  };
  parts.root.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !/^\d$/.test(event.key)) return;
    const radio = candidates[(Number(event.key) + 9) % 10]?.radio;
    radio?.focus();
    radio?.click();
  };
  main.append(parts.root);

  function makeCandidate(url, index) {
    const candidate = make("candidate");
    const label = t("picture", { number: index + 1 });
    candidate.image.src = url;
    candidate.name.textContent = index + 1;
    candidate.radio.ariaLabel = label;
    candidate.enlarge.ariaLabel = t("enlarge_picture", { number: index + 1 });
    candidate.enlarge.onclick = () => page.zoom({ url, label });
    return candidate;
  }

  return {
    show(view) {
      if (view.number === number) return;
      number = view.number;
      const rows = Math.ceil(view.pictures.length / MOST_COLUMNS);
      parts.candidates.style.setProperty("--rows", rows);
      parts.candidates.style.setProperty("--columns", Math.ceil(view.pictures.length / rows));
      candidates = view.pictures.map(makeCandidate);
      parts.candidates.replaceChildren(...candidates.map(({ root }) => root));
      parts.heading.textContent = t("set", { number, count: view.total });
      parts.progress.value = (number - 1) / view.total;
      parts.standIns.hidden = !view.stand_ins;
      parts.confirm.disabled = true;
      // Focus on the set, not on its first picture, which would draw picks.
      parts.set.focus({ preventScroll: true });
      page.announce(parts.heading.textContent);
      scrollTo(0, 0);
    },
  };
}
