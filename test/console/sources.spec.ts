import { Installer } from '#libs/library/skills';
import { describeInBrowser, see, seriousFindings, useBrowser } from '#test/browser.js';
import { GitServer } from '#test/git-server.js';
import { startOwnServer, type TestServer } from '#test/server.js';
import { blockedSkill, heldSkill, skill, skillText } from '#test/skills.js';
import { describeOnServers } from '#test/storage.js';
import { press } from './steps.js';

describeOnServers('on two nodes', () => {
  describeInBrowser("the install dialog's", () => {
    const browser = useBrowser();
    let git: GitServer;
    /** The browser talks to `front`, which runs no jobs. */
    let front: TestServer;
    let back: TestServer;

    beforeAll(async () => {
      git = await GitServer.start();
      git.config = { 'uploadpack.allowFilter': 'true' };
      front = await startOwnServer({ role: 'api' });
      back = await startOwnServer({ role: 'all', storage: front.storage });
      for (const node of [front, back]) node.allowFetch(git.host, new URL(back.url).host);
    });
    afterAll(async () => {
      await back.stop();
      await Promise.all([front.stop(), git.stop()]);
    });
    afterEach(() => import.meta.jest.restoreAllMocks());

    /** Keeps the install of this key waiting until the function is called. */
    function holdAt(held: string): () => void {
      let release: () => void;
      const released = new Promise<void>((resolve) => (release = resolve));
      for (const installer of [front, back].map(({ app }) => app.get(Installer))) {
        const prepare = installer.prepare.bind(installer);
        import.meta.jest.spyOn(installer, 'prepare').mockImplementation(async (caller, key, ...rest) => {
          if (key === held) await released;
          return prepare(caller, key, ...rest);
        });
      }
      return release;
    }

    async function installFrom(org, source: string) {
      const page = await browser.open(org, 'library?install=source');
      const dialog = page.getByRole('dialog');
      await dialog.getByRole('textbox', { name: 'Source' }).fill(source);
      await press(dialog, 'Install');
      return { page, dialog };
    }

    it('Source tab shows the progress of a pasted page, which outlasts the browser tab', async () => {
      const org = await front.createOrg();
      const files = {
        'skills/deploy/SKILL.md': skillText('Ship.'),
        'skills/fetch/SKILL.md': heldSkill().files[0].content,
        'skills/purge/SKILL.md': blockedSkill().files[0].content,
        'skills/tidy/SKILL.md': skillText('Tidy.'),
      };
      git.repository('acme/tools').commit(files, 'feature/x');
      const address = `${git.url}/acme/tools/tree/feature/x/skills`;
      const release = holdAt('tidy');

      const first = await installFrom(org, address);
      await see(first.dialog).toContainText('Installing: 3 of 4');
      await see(first.dialog.getByRole('progressbar')).toHaveAttribute('aria-valuenow', '75');
      expect(await seriousFindings(first.page, '[role=dialog]')).toEqual([]);
      await first.page.context().close();

      const { page, dialog } = await installFrom(org, address);
      await see(dialog).toContainText('Installing: 3 of 4');
      release();
      await see(dialog.getByRole('status')).toHaveText('1 blocked, 1 held, 2 installed');
      expect(await front.sql('SELECT attempts FROM install_jobs')).toEqual([{ attempts: 1 }]);
      await dialog.getByRole('link', { name: 'deploy' }).click();
      await see(page.getByRole('main')).toContainText('//skills/deploy#feature/x');
    });

    it('Source tab names the cause of a refusal, and installs once it is mended', async () => {
      const org = await front.createOrg();
      const repo = git.repository('acme/single');
      repo.commit({
        'purge/SKILL.md': blockedSkill().files[0].content,
        'tidy/SKILL.md': skillText('Theirs.'),
      });
      await org.put('/skills/tidy', skill('Ours.'));

      const { dialog } = await installFrom(org, repo.url.replace('//', '//ci:plum@'));
      const retry = async (source: string) => {
        await dialog.getByRole('textbox', { name: 'Source' }).fill(source);
        await press(dialog, 'Install');
      };
      await see(dialog.getByRole('alert')).toContainText('holds a password or a token');
      await retry(`${repo.url}#gone`);
      await see(dialog.getByRole('alert')).toContainText('no branch or tag "gone"');
      await retry(`${repo.url}//purge`);
      await see(dialog).toContainText('destructive_commands');
      await retry(`${repo.url}//tidy`);
      await see(dialog.getByRole('alert')).toContainText('tick “Take over keys”');
      await dialog.getByRole('checkbox').check();
      await press(dialog, 'Install');
      await see(dialog.getByRole('status')).toHaveText('1 updated');
    });

    it('Registry tab finds and installs what another org publishes on the other node', async () => {
      const [publisher, org] = [await back.createOrg(), await front.createOrg()];
      for (const key of ['rotate-keys', 'tidy-logs']) {
        await publisher.put(`/skills/${key}`, skill(`The steps of ${key}.`));
        await publisher.post(`/skills/${key}/publish`);
      }
      await org.patch('/settings', {
        sources: { registryUrl: `${back.url}/v1/orgs/${publisher.slug}/registry` },
      });

      const page = await browser.open(org, 'library?install=browse');
      const dialog = page.getByRole('dialog');
      const offers = dialog.getByRole('list', { name: 'Offers' }).getByRole('listitem');
      await see(offers).toHaveCount(2);
      await dialog.getByRole('searchbox').fill('rotate');
      await see(offers).toHaveCount(1);
      await dialog.getByRole('button', { name: /^Choose/ }).click();
      await press(dialog, 'Install');
      await see(dialog.getByRole('status')).toHaveText('1 installed');
      expect((await org.get('/skills/rotate-keys')).body).toMatchObject({
        source: `registry:${publisher.slug}/rotate-keys`,
        body: expect.stringContaining('The steps of rotate-keys.'),
      });
    });
  });
});
