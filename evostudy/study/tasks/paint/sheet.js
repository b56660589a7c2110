// The draft: a picture from the server or blank paper, and strokes over it by pointer or keyboard.

const SIDE = 640;
const PEN = { colour: "#16161a", width: 0.009 };
const ERASER = { colour: "#ffffff", width: 0.06 };
const KEY_STEP = 0.025;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function mountSheet({ sheet, canvas, nib, hint, eraser, undo, clear }) {
  const context = canvas.getContext("2d");
  // Strokes and clearings alike, so that each can be undone.
  let marks = [];
  let background = null;
  let sent = marks;
  let stroke = null;
  let cursor = [0.5, 0.5];

  const isCleared = () => marks.some((mark) => mark.clears);
  const visible = () => marks.slice(marks.findLastIndex((mark) => mark.clears) + 1);
  const base = () => (isCleared() ? null : background);
  const isBlank = () => !base() && !visible().some(({ tool }) => tool === PEN);

  function redraw() {
    const image = base()?.image;
    Object.assign(canvas, { width: image?.width ?? SIDE, height: image?.height ?? SIDE });
    Object.assign(context, { fillStyle: "#ffffff", lineCap: "round", lineJoin: "round" });
    context.fillRect(0, 0, canvas.width, canvas.height);
    if (image) context.drawImage(image, 0, 0);
    for (const { tool, points } of visible()) {
      Object.assign(context, { strokeStyle: tool.colour, lineWidth: tool.width * Math.max(canvas.width, canvas.height) });
      context.beginPath();
      for (const [x, y] of [points[0], ...points]) context.lineTo(x * canvas.width + 0.01, y * canvas.height);
      context.stroke();
    }
    Object.assign(nib.style, { left: `${cursor[0] * 100}%`, top: `${cursor[1] * 100}%` });
    nib.classList.toggle("down", stroke !== null);
    hint.hidden = !isBlank();
    undo.disabled = marks.length === 0;
    clear.disabled = isBlank();
  }

  function change(next) {
    marks = next;
    redraw();
  }

  function press(point) {
    stroke = { tool: eraser.ariaPressed === "true" ? ERASER : PEN, points: [point] };
    change([...marks, stroke]);
  }

  function lift() {
    stroke = null;
    redraw();
  }

  function place({ clientX, clientY }) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }

  canvas.onpointerdown = (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    press(place(event));
  };
  canvas.onpointermove = (event) => {
    if (!stroke || !canvas.hasPointerCapture(event.pointerId)) return;
    stroke.points.push(place(event));
    redraw();
  };
  canvas.onlostpointercapture = lift;
  sheet.onblur = lift;
  sheet.onkeydown = (event) => {
    if (event.key in ARROWS) {
      cursor = cursor.map((value, axis) => Math.min(1, Math.max(0, value + KEY_STEP * ARROWS[event.key][axis])));
      stroke?.points.push(cursor);
      redraw();
    } else if (event.key === " ") {
      if (stroke) lift();
      else press(cursor);
    } else if (event.key === "z" && (event.ctrlKey || event.metaKey)) undo.click();
    else return;
    event.preventDefault();
  };
  eraser.onclick = () => (eraser.ariaPressed = String(eraser.ariaPressed !== "true"));
  undo.onclick = () => {
    stroke = null;
    change(marks.slice(0, -1));
  };
  clear.onclick = () => {
    eraser.ariaPressed = "false";
    change([...marks, { clears: true }]);
  };
  redraw();

  return {
    isBlank,

    async load({ picture, source }) {
      const image = new Image();
      image.src = picture;
      await image.decode();
      background = { image, source };
      sent = [];
      change(sent);
    },

    // The action that saves the draft, or null if the server has it as it is.
    unsaved() {
      if (marks === sent) return null;
      const file = { name: "drawing.png", content: canvas.toDataURL().split(",")[1] };
      return { type: "draft", source: base()?.source ?? "drawn", file };
    },

    markSaved: () => (sent = marks),
  };
}
