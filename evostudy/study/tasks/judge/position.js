// Where a person stands once the actions that the server has not yet answered are added to its last view.
// The view lists the coming figures in order, and `hides` says which of them each rejection removes.

const UNKNOWN = { isKnown: false, isDone: false };

export function position(view, unanswered) {
  const answers = [...view.answers];
  let confirmed = answers.length;
  for (const action of unanswered) {
    if (action.type === "judge") answers.push(action);
    if (action.type === "undo" && !answers.pop()) return UNKNOWN;
    confirmed = Math.min(confirmed, answers.length);
  }
  const rejected = new Set(answers.filter(({ verdict }) => verdict === "reject").map(({ figure }) => figure));
  const hidden = new Set(view.hides.filter(([by]) => rejected.has(by)).map(([, figure]) => figure));
  const last = answers.at(-1)?.figure;
  const index = view.figures.findIndex((figure) => figure > (last ?? -1) && !hidden.has(figure));
  const count = view.settled + answers.length;
  const coverage = view.coverages?.[confirmed];
  const isDone = count >= view.limit || (view.goal !== null && coverage >= view.goal);
  const next = isDone ? {} : { figure: view.figures[index], picture: view.pictures[index] };
  return { isKnown: true, isDone, count, coverage, last, ...next };
}
