import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { enrolDevice } from '#test/devices.js';
import { FaultyLink } from '#test/faulty-link.js';
import { eventually } from '#test/http.js';
import { sharedServer } from '#test/server.js';
import { Cli } from './cli.js';
import { installTidy, laptopOf } from './laptops.js';

const server = await sharedServer();
const cli = new Cli();
afterAll(() => cli.remove());

/** Ada and Bo each hold v2 of `tidy`. */
async function fleet() {
  const org = await server.createOrg();
  cli.env = { SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: org.apiKey };
  const { good, bad } = await installTidy(org);
  const ada = await laptopOf(org, 'Ada', 'ada-mac', bad);
  const bo = await laptopOf(org, 'Bo <b>', 'bo-pc', bad, { place: 'plugin-cache' });
  const recall = () => org.post('/skills/tidy/recall', { version: 2, reason: 'Wrong' });
  return { org, good, bad, ada, bo, recall };
}

const namesIn = async (line: string, env = {}) =>
  (await cli.json(line, { env })).items.map(({ name }) => name).sort();

describe('skillhive device', () => {
  it('lists and filters devices, shows one, and gives a member only their own', async () => {
    const { good, ada, recall } = await fleet();
    await recall();
    await ada.hold(good);

    expect(await cli.ok('device list')).toMatch(
      /Bo <b> +bo-pc +active +claude-code +20\S+ +1 recalled.* 0\.0\.1 \(outdated\)/,
    );
    expect(await namesIn('device list --outstanding')).toEqual(['bo-pc']);
    expect(await namesIn('device list --search ADA')).toEqual(['ada-mac']);
    expect(await cli.ok('device list --state silent')).toBe('No device matches.\n');
    const shown = await cli.ok('device show bo-pc');
    expect(shown).toMatch(/Waiting +2 runs/);
    expect(shown).toMatch(/tidy v2 +recalled +v1 +Claude Code's plugin cache/);

    const env = { SKILLHIVE_TOKEN: ada.person.apiKey };
    expect(await namesIn('device list', env)).toEqual(['ada-mac']);
    expect(await cli.json('device revoke bo-pc', { env, exit: 1 })).toMatchObject({ code: 'not_found' });
  });

  it('takes a name for the one device of that name that works, and else asks for an id', async () => {
    const { ada } = await fleet();
    const again = await enrolDevice(ada.person, 'ada-mac');
    expect(await cli.json('device revoke ada-mac', { exit: 1 })).toMatchObject({ code: 'ambiguous' });
    expect(await cli.ok(`device revoke ${ada.deviceId}`)).toContain('Revoked the device "ada-mac" of "Ada"');
    expect((await ada.get('/skills')).status).toBe(401);
    expect(await cli.ok(`device show ${ada.deviceId}`)).toContain('because it was revoked');
    expect(await cli.json('device show ada-mac')).toMatchObject({ id: again.deviceId });
  });
});

describe('a recall', () => {
  it('says who holds the version, and fails a wait that runs out', async () => {
    await fleet();
    expect(await cli.ok('skill recall tidy 2 --reason Wrong --dry-run')).toContain('2 devices hold it.');
    const output = await cli.ok('skill recall tidy 2 --reason Wrong');
    expect(output).toMatch(/Bo <b> +bo-pc +v2 +Claude Code's plugin cache +holds it +20/);
    expect(output).toContain(
      '2 devices hold it.\nTo count down to zero: skillhive skill exposure tidy 2 --wait',
    );

    expect(await cli.json('skill exposure tidy 2 --timeout 0', { exit: 1 })).toMatchObject({
      outstanding: 2,
    });
    expect(await cli.json('skill recall tidy 2 --reason Again --timeout 0', { exit: 1 })).toMatchObject({
      exposure: { outstanding: 2 },
    });
    expect((await cli.run('skill exposure tidy --wait')).code).toBe(2);
  });

  it('counts down to zero as devices remove it or are written off, and outlasts an outage', async () => {
    const { good, ada } = await fleet();
    const link = await FaultyLink.to(server.url);
    const child = cli.spawn('skill recall tidy 2 --reason Wrong --wait --timeout 120 --json', {
      SKILLHIVE_URL: link.url,
    });
    const [result, closed] = [text(child.stdout), once(child, 'close')];
    let notes = '';
    child.stderr.on('data', (chunk) => (notes += chunk));

    await eventually(() => expect(notes).toMatch(/ada-mac[^]*2 devices hold it/));
    link.refuse();
    await eventually(() => expect(notes).toContain('does not answer'));
    await ada.hold(good);
    await link.heal();
    await eventually(() => expect(notes).toContain('1 device holds it'));
    await cli.ok('device write-off bo-pc --reason Stolen');
    expect(await closed).toEqual([0, null]);
    link.refuse();
    expect(JSON.parse(await result)).toMatchObject({
      withdrawn: [{ key: 'tidy' }],
      exposure: { outstanding: 0 },
    });
    expect(await cli.ok('skill exposure tidy 2 --wait')).toContain(
      'No device holds it. Removed from 1 device. Not counted: 1 device written off.',
    );
  });

  it('shows a later use in the review queue until it is dismissed', async () => {
    const { org, bad, ada, recall } = await fleet();
    await recall();
    await ada.use(bad);
    await org.drain();
    for (const line of ['skill review', 'skill review tidy'])
      expect(await cli.ok(line)).toMatch(/^tidy v2 used after its recall[^]*Ada on ada-mac/);
    expect(await cli.ok('skill dismiss-alert tidy 2')).toContain('Dismissed the alert');
    expect(await cli.ok('skill dismiss-alert tidy 2')).toContain('nothing changed');
    expect(await cli.ok('skill review')).toBe('Nothing waits for review.\n');
  });
});

describe('skill incident', () => {
  it('tells the story on the terminal, as JSON and as a page', async () => {
    const { good, bad, ada, recall } = await fleet();
    await recall();
    await ada.use(bad);
    await ada.hold(good);

    const told = await cli.ok('skill incident tidy 2');
    expect(told).toMatch(/ written [^]* held [^]* recalled [^]* used after recall +Ada[^]* removed +Ada/);
    expect(await cli.json('skill incident tidy 2 --out story.JSON')).toMatchObject({ file: 'story.JSON' });
    const saved = JSON.parse(readFileSync(join(cli.folder, 'story.JSON'), 'utf8'));
    expect(saved).toMatchObject({ digest: bad, outstanding: 1 });
    expect(await cli.ok('skill incident tidy 2 --out story.html')).toContain('1 device holds a copy');
    const page = readFileSync(join(cli.folder, 'story.html'), 'utf8');
    expect(page).toContain('Bo &#60;b&#62;');
    expect(page).toContain(saved.head.hash);
  });

  it('leaves no file when it fails', async () => {
    await fleet();
    const before = readdirSync(cli.folder);
    expect((await cli.run('skill incident tidy 2 --out story.pdf')).code).toBe(2);
    expect(await cli.json('skill incident tidy 9 --out nine.html', { exit: 1 })).toMatchObject({
      status: 404,
    });
    expect((await cli.run('skill incident tidy 2 --out no/such.html')).stderr).toContain(
      'no such file or folder',
    );
    expect(readdirSync(cli.folder)).toEqual(before);
  });
});
