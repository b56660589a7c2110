// Everything found, as dots placed by texture.

const MARGIN = 0.03;
const REACH = 0.08;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function mountMap(canvas, { signal }, { onOpen, onPoint }) {
  let dots = [];
  let inside = [];
  let firstNew = Infinity;
  let cursor = null;

  function nearest(cost) {
    const costs = dots.map(cost);
    const least = Math.min(...costs);
    return least < Infinity ? costs.indexOf(least) : null;
  }

  function under(event) {
    const [x, y] = [event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight];
    return nearest((dot) => (Math.hypot(dot.x - x, dot.y - y) < REACH ? Math.hypot(dot.x - x, dot.y - y) : Infinity));
  }

  function towards([right, down]) {
    const from = dots[cursor];
    return nearest(({ x, y }) => {
      const ahead = (x - from.x) * right + (y - from.y) * down;
      return ahead > 0.005 ? ahead + 2 * Math.abs((x - from.x) * down + (y - from.y) * right) : Infinity;
    });
  }

  function draw() {
    const size = (canvas.width = canvas.height = Math.round(canvas.clientWidth * devicePixelRatio));
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    const circles = (radius, isDrawn) => {
      pen.beginPath();
      dots.forEach(({ x, y }, sample) => {
        if (!isDrawn(sample)) return;
        pen.moveTo(x * size + radius * devicePixelRatio, y * size);
        pen.arc(x * size, y * size, radius * devicePixelRatio, 0, 2 * Math.PI);
      });
    };
    for (const [fits, radius, colour] of [[false, 1.3, "--edge"], [true, 2.3, "--accent"]]) {
      pen.fillStyle = style.getPropertyValue(colour);
      circles(radius, (sample) => inside[sample] === fits);
      pen.fill();
    }
    pen.strokeStyle = style.getPropertyValue("--ink");
    pen.lineWidth = 1.2 * devicePixelRatio;
    circles(4.5, (sample) => sample >= firstNew);
    pen.stroke();
    pen.lineWidth = 2.5 * devicePixelRatio;
    circles(8, (sample) => sample === cursor);
    pen.stroke();
  }

  function point(sample) {
    if (sample === cursor) return;
    cursor = sample;
    draw();
  }

  canvas.onpointermove = (event) => point(under(event));
  canvas.onpointerleave = () => point(null);
  canvas.addEventListener("click", (event) => under(event) !== null && onOpen(under(event)));
  canvas.onkeydown = (event) => {
    if (event.key in ARROWS) {
      point(cursor === null ? dots.length - 1 : (towards(ARROWS[event.key]) ?? cursor));
      onPoint(cursor);
    } else if (["Enter", " "].includes(event.key)) onOpen(cursor ?? dots.length - 1);
    else return;
    event.preventDefault();
  };
  const resized = new ResizeObserver(draw);
  const themed = new MutationObserver(draw);
  resized.observe(canvas);
  themed.observe(document.body, { attributeFilter: ["class"] });
  signal.addEventListener("abort", () => [resized, themed].forEach((observer) => observer.disconnect()));

  return {
    show(places, fitting) {
      const within = (value) => MARGIN + (1 - 2 * MARGIN) * Math.min(Math.max(value, 0), 1);
      if (dots.length && fitting.length > dots.length) firstNew = dots.length;
      dots = fitting.map((_, sample) => ({ x: within(places[2 * sample]), y: 1 - within(places[2 * sample + 1]) }));
      inside = fitting;
      if (cursor >= dots.length) cursor = null;
      draw();
    },
  };
}
