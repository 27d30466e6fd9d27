import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A TCP proxy on loopback, which stands for the network between Skillhive and one of its servers. */
export class FaultyLink {
  /** The server's URL, by way of this link. */
  url;
  #target;
  #listener = createServer({ noDelay: true }, (near) => this.#join(near));
  #pairs = new Set();
  #isSilent = false;
  #losesAnswer;
  #bytesLeft = Infinity;

  static async to(serverUrl) {
    const link = new FaultyLink();
    link.#target = new URL(serverUrl);
    await once(link.#listener.listen(0, '127.0.0.1'), 'listening');
    link.url = Object.assign(new URL(serverUrl), { host: `127.0.0.1:${link.#listener.address().port}` }).href;
    return link;
  }

  /** Resets every connection, and refuses new ones. */
  refuse() {
    this.#listener.close();
    for (const pair of this.#pairs) cut(pair);
  }

  /** Nothing passes and nothing is closed, as when packets are dropped. */
  silence() {
    this.#isSilent = true;
    for (const pair of this.#pairs) for (const socket of pair) socket.pause();
  }

  /** Resets a connection in place of each answer that `chosen` picks, so the server has done what was asked. */
  loseAnswers(chosen) {
    this.#losesAnswer = chosen;
  }

  /** Ends one connection in good order once this many bytes of answers have passed, as a proxy that gives up does. */
  endAfter(bytes) {
    this.#bytesLeft = bytes;
  }

  /** What was held back now arrives, late, even if its sender has given up. */
  async heal() {
    this.#isSilent = false;
    this.#losesAnswer = undefined;
    for (const pair of this.#pairs) for (const socket of pair) socket.resume();
    if (!this.#listener.listening)
      await once(this.#listener.listen(Number(new URL(this.url).port), '127.0.0.1'), 'listening');
  }

  #answer([near, far], bytes) {
    if (bytes.length <= this.#bytesLeft) {
      this.#bytesLeft -= bytes.length;
      return near.write(bytes);
    }
    near.end(bytes.subarray(0, this.#bytesLeft));
    far.destroy();
    this.#bytesLeft = Infinity;
  }

  #join(near) {
    const far = connect({ host: this.#target.hostname, port: Number(this.#target.port), noDelay: true });
    const pair = [near, far];
    this.#pairs.add(pair);
    near.on('data', (bytes) => far.write(bytes));
    far.on('data', (bytes) => (this.#losesAnswer?.(bytes) ? cut(pair) : this.#answer(pair, bytes)));
    for (const [socket, other] of [pair, pair.toReversed()]) {
      if (this.#isSilent) socket.pause();
      socket.on('error', () => {});
      socket.on('close', () => (other.destroyed ? this.#pairs.delete(pair) : end(other, near)));
    }
  }
}

/** Node 20's fetch misses the end of its first connection if that comes before the request, and waits. */
function end(socket, near) {
  if (socket === near && near.bytesRead === 0) near.once('data', () => near.end());
  else socket.end();
}

function cut([near, far]) {
  if (!near.destroyed && !near.writableEnded) near.resetAndDestroy();
  near.destroy();
  far.destroy();
}
