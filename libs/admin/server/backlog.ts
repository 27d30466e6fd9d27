import type { Server, Socket } from 'node:net';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

/** A client that has just got its response needs this long to connect again. */
const LULL_MS = 50;
/** Under steady arrivals there is no lull. */
const LULL_LIMIT_MS = 500;
const LIMIT_MS = 2000;
/** Whatever arrives between the last look at the backlog and the closing is reset, so that time must be short. */
const QUICK_TURN_MS = 0.5;

/**
 * Closing a listener resets the connections that the kernel has accepted for it, so this takes them first. Node
 * takes one in each turn. They are left unread until the caller's next step, which is to close the listener: a
 * client that got its response would join the backlog again.
 */
export async function takeBacklog(listener: Server): Promise<void> {
  const start = performance.now();
  const taken: Socket[] = [];
  const take = (socket: Socket) => {
    taken.push(socket);
    // HTTP starts to read on this tick.
    process.nextTick(() => socket.pause());
  };
  const nothingComesDuring = async (wait: Promise<void>) => {
    const seen = taken.length;
    await wait;
    return taken.length === seen;
  };

  listener.on('connection', take);
  while (performance.now() - start < LULL_LIMIT_MS) if (await nothingComesDuring(sleep(LULL_MS))) break;
  // Only between two turns is a look at the sockets certain.
  await nextTurn();
  for (let now = performance.now(); now - start < LIMIT_MS; now = performance.now())
    if ((await nothingComesDuring(nextTurn())) && performance.now() - now < QUICK_TURN_MS) break;
  listener.off('connection', take);
  for (const socket of taken) socket.resume();
}
