export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A socket takes this much in about a tenth of a millisecond. */
const SLICE_BYTES = 256 << 10;

const GIVES_WAY_MS = 1000;

const waiting: (() => void)[] = [];
let givesWayUntil = 0;

/** Downloads at full speed keep a core busy, and small calls then wait for the machine itself. */
export function giveWayToSmallCalls(): void {
  givesWayUntil = performance.now() + GIVES_WAY_MS;
}

/**
 * One slice in each turn of the event loop, or in each millisecond while they give way. After a long turn it is one
 * for each millisecond that has passed, so none starves.
 */
function releaseSoon(): void {
  const since = performance.now();
  const releaseNow = () => {
    for (const release of waiting.splice(0, Math.floor(performance.now() - since) || 1)) release();
    if (waiting.length > 0) releaseSoon();
  };
  if (since < givesWayUntil) setTimeout(releaseNow, 1);
  else setImmediate(releaseNow);
}

function turn(): Promise<void> {
  return new Promise((resolve) => {
    if (waiting.push(resolve) === 1) releaseSoon();
  });
}

/**
 * The same bytes in slices, for which all large responses of this process take turns. A hundred downloads would
 * otherwise fill their sockets in one turn of the event loop, while every small request waits.
 */
export async function* paced(chunks: Chunks): AsyncGenerator<Uint8Array, void> {
  let sinceTurn = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
      const slice = chunk.subarray(start, start + SLICE_BYTES);
      sinceTurn += slice.length;
      if (sinceTurn >= SLICE_BYTES) {
        sinceTurn = 0;
        await turn();
      }
      yield slice;
    }
  }
}
