// A score or an interval from 0 to 100. It starts empty, so that no default passes for an answer.

const TOP = 100;
const TYPING_GAP_MS = 900;
const DRAG_PIXELS = 6;

export function slider({ make, t }, { label, isInterval, onChange }) {
  const { root, track, low, high, value } = make("slider");
  let bounds = null;

  if (!isInterval) high.remove();
  low.ariaLabel = t(isInterval ? "lowest" : "score", { label });
  high.ariaLabel = t("highest", { label });

  function show(next) {
    bounds = next;
    const [from, to] = bounds ?? [TOP / 2, TOP / 2];
    [low.value, high.value] = [from, to];
    low.ariaValueText = high.ariaValueText = bounds ? null : t("unrated");
    value.textContent = !bounds ? "?" : isInterval ? `${from}–${to}` : from;
    root.classList.toggle("empty", !bounds);
    root.style.setProperty("--from", isInterval ? from / TOP : 0);
    root.style.setProperty("--to", to / TOP);
  }

  function set(one, other) {
    show(isInterval ? [Math.min(one, other), Math.max(one, other)] : [one, one]);
    onChange();
  }

  // The end that moves pushes the other along.
  function move(input, to) {
    const [from, until] = bounds ?? [to, to];
    set(to, input === low ? Math.max(to, until) : Math.min(to, from));
  }

  for (const input of [low, high]) {
    let typed = { digits: "", at: 0 };
    input.oninput = () => move(input, input.valueAsNumber);
    input.onblur = () => (typed = { digits: "", at: 0 });
    input.onkeydown = (event) => {
      if (!/^\d$/.test(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      const joined = typed.digits + event.key;
      // A first digit may push the other end, so each further one starts again from the bounds before it.
      if (typed.digits && event.timeStamp - typed.at < TYPING_GAP_MS && Number(joined) <= TOP) {
        typed = { ...typed, digits: joined, at: event.timeStamp };
      } else {
        typed = { digits: event.key, at: event.timeStamp, before: bounds };
      }
      bounds = typed.before;
      move(input, Number(typed.digits));
    };
  }

  track.onpointerdown = (press) => {
    if (low.disabled || press.button !== 0) return;
    const { left, width, height } = track.getBoundingClientRect();
    const thumb = height / 2;
    const at = ({ clientX }) => Math.round(TOP * Math.min(1, Math.max(0, (clientX - left - thumb / 2) / (width - thumb))));
    const start = at(press);
    const anchor = !bounds ? start : bounds[start > (bounds[0] + bounds[1]) / 2 ? 0 : 1];
    // A finger that lands here may only be scrolling the page.
    let isRating = press.pointerType !== "touch";
    const follow = (event) => {
      isRating ||= event.type === "pointerup" || Math.abs(event.clientX - press.clientX) > DRAG_PIXELS;
      if (isRating) set(at(event), anchor);
    };
    press.preventDefault();
    track.setPointerCapture(press.pointerId);
    track.onpointermove = track.onpointerup = follow;
    track.onlostpointercapture = () => (track.onpointermove = track.onpointerup = null);
    low.focus({ preventScroll: true, focusVisible: false });
    follow(press);
  };

  show(null);
  root.classList.toggle("interval", isInterval);
  return {
    root,
    show,
    bounds: () => bounds,
    focus: () => low.focus(),
    lock: (isLocked) => (low.disabled = high.disabled = isLocked),
  };
}
