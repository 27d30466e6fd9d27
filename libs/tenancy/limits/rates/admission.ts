import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Refusal } from '#libs/shared/kernel';
import { KeyedSemaphore, onRequestEnd, spareTurn, type Weight } from '#libs/infra/platform';
import { Backlog } from '../domain/backlog.js';

/** How many are at work at once, of one org and of all, and for how long one of them counts as such. */
const PLACES = {
  heavy: { permits: 8, totalPermits: 16, longestMs: 5000 },
  medium: { permits: 32, totalPermits: 64, longestMs: 1000 },
};
const LOOK_EVERY_MS = 50;
/** A client that neither reads nor sends for this long is cut off, as its response holds memory. */
const LONGEST_SILENCE_MS = 120_000;
/** After a longer wait the caller is identified again, so that a recall or a revocation meanwhile applies. */
const STALE_AFTER_MS = 50;

export interface Entrant {
  /** Whose turn it takes: the org's id, or a name for callers who must not crowd out the org's own. */
  party: string;
  weight: Weight;
  reply: FastifyReply;
  /** Its client sends thousands at once and repeats none, so only a full line refuses it. */
  isPatient: boolean;
  identifyAgain: () => Promise<void>;
}

const hasLeft = ({ request }: FastifyReply) => request.socket.destroyed;

const waitsForClient = ({ raw, request }: FastifyReply) =>
  !request.raw.complete || (raw.headersSent && raw.writableLength > 0);

/** Calls `leave` when the server no longer works for the request: it has ended, or goes at its client's pace. */
function watch(reply: FastifyReply, longestMs: number, leave: () => void): void {
  const deadline = performance.now() + longestMs;
  const stop = () => {
    clearInterval(look);
    leave();
  };
  const look = setInterval(() => {
    // Past the deadline it is still watched, as its client may fall silent later.
    if (performance.now() >= deadline) leave();
    if (!waitsForClient(reply)) return;
    reply.raw.setTimeout(LONGEST_SILENCE_MS);
    stop();
  }, LOOK_EVERY_MS);
  onRequestEnd(reply, stop);
}

const lineOf = (weight: Weight) => ({
  places: new KeyedSemaphore(PLACES[weight]),
  backlog: new Backlog(PLACES[weight].permits),
});

/**
 * Keeps costly requests from crowding out small ones. A few are at work at a time, orgs take turns, and each
 * starts in the event loop's spare time. Whoever is let into the line is served: a refusal comes at once or never.
 */
@Injectable()
export class Admission {
  private readonly lines = { heavy: lineOf('heavy'), medium: lineOf('medium') };
  private readonly leavers = new WeakMap<FastifyReply, () => void>();

  /** Resolves when the request may start. */
  enter({ party, weight, reply, isPatient, identifyAgain }: Entrant): Promise<void> {
    const { places, backlog } = this.lines[weight];
    const arrivedAt = performance.now();
    backlog.join(party, isPatient);
    return new Promise((start, refuse) => {
      const serve = async () => {
        const placedAt = performance.now();
        if (hasLeft(reply)) throw new Refusal('invalid_request', 'The client left while its request waited.');
        if (placedAt - arrivedAt > STALE_AFTER_MS) await identifyAgain();
        await spareTurn(party);
        start();
        await new Promise<void>((leave) => {
          this.leavers.set(reply, leave);
          watch(reply, PLACES[weight].longestMs, leave);
        });
        backlog.noteWork(party, performance.now() - placedAt);
      };
      void places
        .take(party, serve)
        .catch(refuse)
        .finally(() => backlog.leave(party));
    });
  }

  /** Gives up the place of a request whose work is done, and which now waits for others that are still in line. */
  stepAside(reply: FastifyReply): void {
    this.leavers.get(reply)?.();
  }
}
