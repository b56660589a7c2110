// One pattern, large: its growth, its features and its parameters.

import { format } from "./features.js";

const FRAME_MS = 90;

export function mountDetail(element, { make, t, signal }, { onStar }) {
  const parts = make("detail");
  let sample = null;
  let isLoaded = false;
  let timer = null;

  const list = (target, facts) =>
    target.replaceChildren(
      ...facts.map(([name, value]) => {
        const fact = make("fact");
        fact.name.textContent = name;
        fact.value.textContent = value;
        return fact.root;
      }),
    );

  // The picture is a filmstrip, of which a square shows.
  function showFrame(frame) {
    parts.frame.value = frame;
    parts.image.style.objectPosition = `${(100 * frame) / Math.max(parts.frame.max, 1)}% 0`;
  }

  const stop = () => clearInterval(timer);

  function play() {
    stop();
    showFrame(0);
    timer = setInterval(() => (parts.frame.value === parts.frame.max ? stop() : showFrame(parts.frame.valueAsNumber + 1)), FRAME_MS);
  }

  parts.image.onload = () => {
    parts.frame.max = Math.max(Math.round(parts.image.naturalWidth / parts.image.naturalHeight) - 1, 0);
    parts.image.hidden = false;
    if (matchMedia("(prefers-reduced-motion)").matches) showFrame(parts.frame.max);
    else play();
  };
  parts.frame.oninput = () => {
    stop();
    showFrame(parts.frame.value);
  };
  parts.replay.onclick = play;
  parts.star.onclick = () => onStar(sample);
  parts.root.addEventListener("click", (event) => event.target === parts.root && parts.root.close());
  signal.addEventListener("abort", stop);
  element.append(parts.root);

  return {
    isOpen: () => parts.root.open,

    open(chosen, features) {
      [sample, isLoaded] = [chosen, false];
      parts.title.textContent = parts.image.alt = t("pattern", { number: sample + 1 });
      parts.image.hidden = true;
      list(parts.features, features.names.map((name) => [t(name), format(name, features.of(sample, name))]));
      list(parts.parameters, []);
      parts.root.showModal();
    },

    show(detail, starred) {
      parts.star.textContent = t(starred.has(sample) ? "unstar" : "star");
      if (isLoaded || !detail || detail.sample !== sample) return;
      isLoaded = true;
      parts.player.hidden = !detail.growth;
      parts.root.classList.toggle("is-film", Boolean(detail.growth));
      parts.image.src = detail.growth ?? detail.picture;
      list(parts.parameters, detail.parameters.map(([name, value]) => [name, Number(value.toPrecision(4))]));
    },
  };
}
