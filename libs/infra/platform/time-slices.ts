import { spareTurn } from './spare-turns.js';

/** How long work may hold the event loop before it lets other requests in. */
const SLICE_MS = 5;

/** Long work awaits the returned function after each small step. */
export function timeSlices(sliceMs = SLICE_MS): () => Promise<void> {
  let sliceEnd = performance.now() + sliceMs;
  return async () => {
    if (performance.now() < sliceEnd) return;
    await spareTurn();
    sliceEnd = performance.now() + sliceMs;
  };
}

/** Runs pure work that yields after each small step. */
export async function inSlices<Result>(work: Generator<void, Result>): Promise<Result> {
  const giveWay = timeSlices();
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    await giveWay();
  }
}
