import { choosing } from "./choosing.js";
import { rating } from "./rating.js";

export function mount(main, page) {
  const holder = main.appendChild(document.createElement("div"));
  return {
    show(view, { status }) {
      // A refused action changed nothing, so the ratings stand.
      if (status === "refused" && holder.firstChild) return;
      const { root, heading } = { rating, choosing }[view.phase](view, page);
      holder.replaceChildren(root);
      heading.focus({ preventScroll: true });
      scrollTo(0, 0);
      if (view.assisted) root.querySelector("[data-state=required]")?.scrollIntoView({ block: "nearest" });
    },
  };
}
