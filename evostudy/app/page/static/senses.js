// What is measured in the browser: time while the tab is visible, the viewport and the input device.

let hiddenFor = 0;
let hiddenSince = document.hidden ? performance.now() : null;
let input = "";

document.addEventListener("visibilitychange", () => {
  if (hiddenSince !== null) hiddenFor += performance.now() - hiddenSince;
  hiddenSince = document.hidden ? performance.now() : null;
});
addEventListener("pointerdown", (event) => (input = ["touch", "pen"].includes(event.pointerType) ? event.pointerType : "mouse"), true);
addEventListener("keydown", () => (input = "keyboard"), true);

export const now = () => (hiddenSince ?? performance.now()) - hiddenFor;

export const client = () => ({ width: Math.round(innerWidth), height: Math.round(innerHeight), input });

// Resolves just after the next frame is on the screen.
export const painted = () =>
  document.hidden
    ? Promise.resolve()
    : new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
