// What an agent's programs ask for as it starts, each on its own connection and in its own protocol.
import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { MAX_FOLDERS_PER_ARCHIVE } from '../../dist/libs/shared/contracts/index.js';
import { chunks } from '../../dist/libs/shared/kernel/index.js';
import { withConnection, withKey } from './lean-http.js';

const MCP_REVISION = '2025-06-18';
const SHA1_BYTES = 20;
const gunzip = promisify(zlib.gunzip);

function check(isRight, fault) {
  if (!isRight) throw new Error(fault);
}

/** A field of a large JSON response, without the cost of parsing all of it. */
function textAfter(bytes, opening, closing, at = bytes.indexOf(opening)) {
  return at < 0
    ? undefined
    : bytes.toString('utf8', at + opening.length, bytes.indexOf(closing, at + opening.length));
}

export const startMcp = (base, { apiKey }) =>
  withConnection(base, async (send) => {
    let id = 0;
    const post = (message, expects) => {
      const { headers, body } = withKey(apiKey, { jsonrpc: '2.0', ...message });
      const accepts = { accept: 'application/json, text/event-stream', 'mcp-protocol-version': MCP_REVISION };
      return send('/mcp', { headers: { ...headers, ...accepts }, body, expects });
    };
    const call = async (method, params) => {
      const response = await post({ id: ++id, method, params });
      check(response.subarray(0, 64).includes('"result"'), `${method} gave no result`);
      return response;
    };
    const clientInfo = { name: 'monday', version: '1' };
    await call('initialize', { protocolVersion: MCP_REVISION, capabilities: {}, clientInfo });
    await post({ method: 'notifications/initialized' }, [202]);
    for (const list of ['tools', 'prompts', 'resources']) {
      let cursor;
      do cursor = textAfter(await call(`${list}/list`, { cursor }), '"nextCursor":"', '"');
      while (cursor);
    }
  });

const pktLine = (text) => (text.length + 4).toString(16).padStart(4, '0') + text;

/** As git does it, with a first try that has no key. It gives the commit, and clones unless it has `known`. */
export const fetchGit = (base, { apiKey, commit: known }, { wantsPack = () => true } = {}) =>
  withConnection(`${base}/hive.git`, async (send) => {
    const refs = '/info/refs?service=git-upload-pack';
    await send(refs, { expects: [401] });
    const headers = { authorization: `Basic ${btoa(`agent:${apiKey}`)}` };
    const [, commit] = /([0-9a-f]{40}) HEAD/.exec(await send(refs, { headers }));
    check(commit !== known, 'the commit has not changed');
    if (!wantsPack(commit)) return commit;

    const haves = known ? pktLine(`have ${known}\n`) : '';
    const response = await send('/git-upload-pack', {
      headers: { ...headers, 'content-type': 'application/x-git-upload-pack-request' },
      body: `${pktLine(`want ${commit} thin-pack ofs-delta\n`)}0000${haves}${pktLine('done\n')}`,
    });
    const pack = response.subarray(response.indexOf('PACK'));
    const sum = createHash('sha1').update(pack.subarray(0, -SHA1_BYTES)).digest();
    check(sum.equals(pack.subarray(-SHA1_BYTES)), 'the pack is broken');
    return commit;
  });

/** A sync of a folder that is one version behind, or empty for an agent that has no clone either. */
export const syncFolder = (base, { apiKey, commit }, changed) =>
  withConnection(`${base}/folders`, async (send) => {
    const index = await send('', withKey(apiKey));
    check(index.includes(changed.digest), 'the index lacks the change');
    const wanted = (commit ? [changed] : JSON.parse(index).items).map(({ key, digest }) => ({ key, digest }));
    for (const items of chunks(wanted, MAX_FOLDERS_PER_ARCHIVE)) {
      const archive = await gunzip(await send('/archive', withKey(apiKey, { items })));
      check(archive.includes(`.digests/${items.at(-1).key}`), 'the archive lacks a skill');
    }
  });
