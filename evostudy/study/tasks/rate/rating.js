// One generation. The time up to each touch of a pattern counts as hesitation over that pattern.

import { storage } from "../../static/memory.js";
import { slider } from "./slider.js";

const MOST_HESITATION_MS = 3_600_000;
// Once the ratings have stood this long, the next screen is fetched in case they are final.
const SETTLED_MS = 250;
const drafts = storage("sessionStorage", "evostudy ratings");

export function rating(view, page) {
  const { make, t, now } = page;
  const parts = make("rating");
  const left = view.limit - view.rated;
  const needed = Math.min(left, view.patterns.filter(({ need }) => need === "required").length);
  const screen = JSON.stringify([view.generation, view.scale, view.patterns.map(({ genes }) => genes)]);
  const draft = drafts.read();
  let touchedAt = now();
  let guess = null;

  const cards = view.patterns.map((pattern, place) => {
    const label = t("pattern", { number: place + 1 });
    const { given = null, hesitation_ms = 0 } = draft.screen === screen ? draft.cards[place] : pattern;
    const card = { ...make("pattern"), pattern, place, given, hesitation_ms };
    const charge = () => {
      card.hesitation_ms = Math.min(MOST_HESITATION_MS, card.hesitation_ms + now() - touchedAt);
      touchedAt = now();
    };
    const answer = (bounds) => {
      card.given = bounds;
      charge();
      refresh();
      drafts.write({ screen, cards: cards.map(({ given, hesitation_ms }) => ({ given, hesitation_ms })) });
    };
    const isInterval = view.scale === "interval";
    card.slider = slider(page, { label, isInterval, onChange: () => answer(card.slider.bounds()) });
    card.image.src = pattern.picture;
    card.root.ariaLabel = label;
    card.zoom.ariaLabel = t("enlarge", { number: place + 1 });
    card.zoom.onclick = () => {
      page.zoom({ url: pattern.picture, label });
      addEventListener("close", charge, { capture: true, once: true, signal: page.signal });
    };
    card.undo.onclick = () => {
      answer(null);
      card.slider.focus();
    };
    card.zoom.after(card.slider.root);
    return card;
  });

  const rated = () => cards.filter(({ given }) => given);
  const ratings = () =>
    rated().map(({ place, given: [low, high], hesitation_ms }) => ({ place, low, high, hesitation_ms: Math.round(hesitation_ms) }));

  const onward = () => ({ type: "rate", ratings: ratings(), assist: parts.assist.checked });

  function refresh() {
    const count = rated().length;
    for (const { root, pattern, given, slider, tag, undo } of cards) {
      const { need, predicted } = pattern;
      slider.show(given ?? predicted ?? null);
      slider.lock(need === "none" || (!given && count >= left));
      root.dataset.state = given ? "rated" : need;
      tag.hidden = !view.assisted || Boolean(given);
      tag.textContent = t(predicted ? "predicted" : "rate_this");
      undo.hidden = !(given && predicted);
    }
    parts.tally.textContent = needed ? t("tally", { count, needed }) : t("corrections", { count });
    parts.total.textContent = t("total", { count: view.rated + count, limit: view.limit });
    Object.assign(parts.progress, { max: needed || cards.length, value: count });
    parts.next.classList.toggle("primary", count >= needed);
    clearTimeout(guess);
    if (count >= needed) guess = setTimeout(() => parts.root.isConnected && page.ahead(onward()), SETTLED_MS);
  }

  parts.assist.onchange = refresh;
  parts.next.onclick = () => {
    clearTimeout(guess);
    if (rated().length >= needed) return page.send(onward());
    parts.root.classList.add("incomplete");
    page.alert(t("incomplete"));
    const missing = cards.find(({ given, pattern }) => !given && pattern.need === "required");
    missing.slider.focus();
    missing.root.scrollIntoView({ block: "nearest" });
  };
  parts.stop.onclick = () => page.send({ type: "stop", ratings: ratings() });
  parts.root.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    const stops = [...parts.root.querySelectorAll("input[type=range]:enabled"), parts.next];
    if (key === "n") parts.next.click();
    if (key === "z") cards.find(({ root }) => root.contains(event.target))?.zoom.click();
    if (key === "enter" && !event.target.matches("button, [type=checkbox]")) {
      event.preventDefault();
      stops[stops.indexOf(event.target) + 1].focus();
    }
  };

  parts.heading.textContent = t("generation", { number: view.generation });
  parts.prompt.textContent = t(!view.assisted ? `${view.scale}_prompt` : needed ? "one_prompt" : "correct_prompt");
  parts.offer.hidden = !view.can_assist;
  parts.assist.checked = view.assisted;
  parts.onward.before(...cards.map(({ root }) => root));
  refresh();
  return parts;
}
