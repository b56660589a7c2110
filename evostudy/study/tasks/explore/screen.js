// Keeps the pace of the search, and shows each input at once while the server catches up.

import { mountDetail } from "./detail.js";
import { Features, formatRange, unpack } from "./features.js";
import { mountGallery } from "./gallery.js";
import { mountMap } from "./map.js";
import { mountSlider } from "./sliders.js";

const TICK_MS = 50;
// Arrow keys report every step of a slider; steps this close together are one change of region.
const KEY_SETTLE_MS = 300;
const LONGEST_STALL_MS = 5000;

export function mount(main, page) {
  const { make, t, now, signal } = page;
  const parts = make("screen");
  let view, features, places, inGoal, sliders;
  // What the person last asked for, which may be ahead of the view.
  let region, isRunning, starred;
  let isRegionUnsent = false;
  let isAwaiting = false;
  let isKeyboard = false;
  let settling = null;
  let ranMs = 0;
  let tickedAt = now();

  const isSpent = () => view.count >= view.budget;
  const hasGoal = () => Object.keys(view.goal).length > 0;

  function post(action) {
    isAwaiting = true;
    page.post(action);
    draw();
  }

  function sendRegion() {
    clearTimeout(settling);
    if (!isRegionUnsent) return;
    isRegionUnsent = false;
    post({ type: "steer", ranges: region });
  }

  function setRegion(ranges) {
    region = Object.fromEntries(Object.entries(ranges).filter(([, range]) => range));
    isRegionUnsent = true;
    draw();
  }

  function steerTo(ranges) {
    setRegion(ranges);
    sendRegion();
  }

  function onRelease() {
    clearTimeout(settling);
    if (isKeyboard) settling = setTimeout(sendRegion, KEY_SETTLE_MS);
    else sendRegion();
  }

  function onOpen(sample) {
    detail.open(sample, features);
    post({ type: "inspect", sample });
  }

  function onStar(sample) {
    const wasStarred = starred.delete(sample);
    if (!wasStarred) starred.add(sample);
    post({ type: wasStarred ? "unfavourite" : "favourite", sample });
  }

  function onPoint(sample) {
    page.announce(t(inGoal[sample] ? "pattern_in_goal" : "pattern", { number: sample + 1 }));
  }

  function tick() {
    const elapsed = now() - tickedAt;
    tickedAt += elapsed;
    if (!view || !isRunning || isSpent() || detail.isOpen()) return;
    const dueMs = 1000 * view.batch_seconds;
    ranMs = Math.min(ranMs + elapsed, dueMs + LONGEST_STALL_MS);
    // Never two batches at once, so a slow server is not buried and the budget is not overrun.
    if (ranMs < dueMs || isAwaiting) return;
    post({ type: "advance", running_seconds: Math.round(ranMs) / 1000 });
    ranMs = 0;
  }

  function draw() {
    const inside = features.inside(region);
    const matches = inside.filter(Boolean).length;
    sliders.forEach((slider, index) => slider.show(region[features.names[index]], features, inside));
    map.show(places, inside);
    gallery.show(view.gallery, { starred, inGoal });
    favourites.show(view.favourites, { starred, inGoal });
    detail.show(view.detail, starred);

    const seconds = Math.ceil((view.budget - view.count) / view.batch) * view.batch_seconds;
    const left = `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
    parts.spent.textContent = t(isSpent() ? "spent" : "spending", { count: view.count, budget: view.budget, left });
    Object.assign(parts.progress, { max: view.budget, value: view.count });
    parts.go.textContent = t(isSpent() ? "finish" : isRunning ? "pause" : view.has_run ? "resume" : "start");
    parts.go.classList.toggle("primary", isSpent() || !isRunning);
    parts.score.textContent = view.score;
    parts.matches.textContent = t("matches", { count: matches });
    parts.nothing.hidden = view.gallery.length > 0;
    parts.noFavourites.hidden = view.favourites.length > 0;
    parts.older.disabled = view.paging.older === null;
    parts.newer.disabled = view.paging.is_live;
  }

  function setUp() {
    const goals = Object.entries(view.goal).map(([name, range]) => `${t(name)} ${formatRange(t, name, range)}`);
    parts.assigned.textContent = t("assigned", { ranges: goals.join(" · ") });
    parts.assigned.hidden = parts.matchGoal.hidden = !hasGoal();
    parts.scoreLabel.textContent = t(hasGoal() ? "score_goal" : "score_own");
    parts.hint.textContent = t(hasGoal() ? "hint_goal" : "hint");
    sliders = view.sliders.map((slider) => {
      const onMove = (range) => setRegion({ ...region, [slider.feature]: range });
      return mountSlider(parts.sliders, page, slider, view.goal[slider.feature], { onMove, onRelease, onOpen });
    });
  }

  const gallery = mountGallery(parts.gallery, page, { onOpen, onStar });
  const favourites = mountGallery(parts.favourites, page, { onOpen, onStar });
  const map = mountMap(parts.map, page, { onOpen, onPoint });
  const detail = mountDetail(parts.root, page, { onStar });
  const ticker = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticker));

  parts.sliders.addEventListener("keydown", () => (isKeyboard = true));
  parts.sliders.addEventListener("pointerdown", () => (isKeyboard = false));
  // A handle that is dragged away and back again reports no change.
  parts.sliders.onpointerup = parts.sliders.onpointercancel = sendRegion;
  parts.matchGoal.onclick = () => steerTo(view.goal);
  parts.reset.onclick = () => steerTo({});
  parts.older.onclick = () => post({ type: "browse", sample: view.paging.older });
  parts.newer.onclick = () => post({ type: "browse", sample: view.paging.newer });
  parts.go.onclick = () => {
    sendRegion();
    if (isSpent()) return page.send({ type: "finish" });
    isRunning = !isRunning;
    post({ type: isRunning ? "resume" : "pause" });
  };
  main.append(parts.root);

  return {
    show(next, { pending }) {
      const wasSearching = view && !isSpent();
      view = next;
      features = new Features(view);
      places = unpack(view.map);
      inGoal = hasGoal() ? features.inside(view.goal) : [];
      isAwaiting = pending > 0;
      if (!isAwaiting || !sliders) {
        if (!isRegionUnsent) region = view.region;
        isRunning = view.is_running;
        starred = new Set(view.favourites.map(({ sample }) => sample));
      }
      if (!sliders) setUp();
      draw();
      if (wasSearching && isSpent()) page.announce(t("spent", view));
    },
  };
}
