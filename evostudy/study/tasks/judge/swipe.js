// Lets a card be dragged sideways. `--pull` runs from -1 to 1, and letting go at either end counts.

const FULL_PULL_PX = 70;

export function onSwipe(card, swiped) {
  let start = null;
  const pull = (event) => Math.max(-1, Math.min(1, (event.clientX - start.clientX) / FULL_PULL_PX));
  const cancel = () => {
    start = null;
    card.style.removeProperty("--pull");
  };

  card.onpointerdown = (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    start = event;
    card.setPointerCapture(event.pointerId);
  };
  card.onpointermove = (event) => {
    if (event.pointerId === start?.pointerId) card.style.setProperty("--pull", pull(event));
  };
  card.onpointerup = (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const direction = Math.trunc(pull(event));
    cancel();
    if (direction) swiped(direction, event);
  };
  card.onpointercancel = cancel;
  return { cancel };
}
