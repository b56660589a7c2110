import { position } from "./position.js";
import { onSwipe } from "./swipe.js";

const KEYS = { arrowleft: "reject", f: "reject", arrowright: "accept", j: "accept", backspace: "undo" };
const LONGEST_REACTION_MS = 86_400_000;
const FLASH = [{ background: "var(--tone)", color: "var(--surface)" }, {}];

export function mount(main, page) {
  const { t, now } = page;
  const parts = page.make("screen");
  const percent = (share) => (Math.floor(share * 100 + 1e-9) / 100).toLocaleString(document.documentElement.lang, { style: "percent" });
  let view = null;
  let unanswered = [];
  let here = {};
  let actedAt = null;
  let shownAt = now();

  function act(action, event) {
    // The event's own time leaves out how long the page took to get round to it.
    const time = now() - (performance.now() - event.timeStamp);
    const think_ms = Math.min(Math.max(Math.round(time - shownAt), 0), LONGEST_REACTION_MS);
    const wait = actedAt === null ? {} : { wait_ms: Math.max(Math.round(shownAt - actedAt), 0) };
    actedAt = time;
    unanswered.push(action);
    page.post(action.type === "judge" ? { ...action, reaction_ms: think_ms } : action, { think_ms, ...wait });
    draw(position(view, unanswered));
  }

  function judge(verdict, answered_by, event) {
    if (here.figure === undefined) return;
    parts[verdict].animate(FLASH, 220);
    act({ type: "judge", figure: here.figure, verdict, answered_by }, event);
  }

  function undo(event) {
    if (here.last !== undefined) act({ type: "undo", figure: here.last }, event);
  }

  function draw(next) {
    const before = here;
    here = next;
    const hasFigure = here.figure !== undefined;
    parts.card.hidden = parts.reject.disabled = parts.accept.disabled = !hasFigure;
    parts.loading.hidden = hasFigure || here.isDone;
    parts.done.hidden = !here.isDone;
    parts.undo.disabled = parts.doneHint.hidden = here.last === undefined;
    parts.root.dataset.figure = here.figure ?? "";
    if (here.isKnown) drawMeter();
    if (here.isDone && !before.isDone) {
      parts.finish.focus();
      page.announce(t("done"));
    }
    if (!hasFigure || here.figure === before.figure) return;
    swipe.cancel();
    Object.assign(parts.image, { src: here.picture, alt: t("figure", { number: here.count + 1 }) });
    shownAt = now();
    requestAnimationFrame(() => here.figure === next.figure && (shownAt = now()));
  }

  function drawMeter() {
    const { count, coverage } = here;
    const trains = view.goal !== null;
    parts.reached.textContent = trains ? t("ruled_out", { share: percent(coverage) }) : t("judged", { count, total: view.limit });
    parts.aim.textContent = trains ? t("goal", { share: percent(view.goal) }) : "";
    // For someone who rejects little, the number of figures is what ends the training.
    parts.meter.value = here.isDone ? 1 : Math.max(count / view.limit, trains ? coverage / view.goal : 0);
  }

  const swipe = onSwipe(parts.card, (direction, event) => judge(direction < 0 ? "reject" : "accept", "swipe", event));
  for (const verdict of ["reject", "accept"]) {
    parts[verdict].onclick = (event) => judge(verdict, event.detail ? "click" : "key", event);
  }
  parts.undo.onclick = undo;
  parts.finish.onclick = () => {
    unanswered.push({ type: "finish" });
    page.send({ type: "finish" });
  };
  const onKey = (event) => {
    const meaning = KEYS[event.key?.toLowerCase()];
    if (!meaning || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    // A key that is held down would answer figures that nobody has looked at.
    if (event.repeat) return;
    if (meaning === "undo") undo(event);
    else judge(meaning, "key", event);
  };
  addEventListener("keydown", onKey, { signal: page.signal });
  main.append(parts.root);

  return {
    show(next, { pending }) {
      view = next;
      unanswered = unanswered.slice(Math.max(unanswered.length - pending, 0));
      // After a reload, steps from before it may still be on their way.
      draw(pending > unanswered.length ? { isKnown: false } : position(view, unanswered));
    },
  };
}
