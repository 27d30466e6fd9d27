import { existsSync } from 'node:fs';
import { isDemoOrg } from '#libs/shared/contracts';
import { describeInBrowser, see, seriousFindings, settled, useBrowser } from '#test/browser.js';
import { sharedServer } from '#test/server.js';
import { eventually, TestOrg } from '#test/http.js';
import { Cli } from '../cli/cli.js';

/** What shows that a page has the demo's data. The other pages are forms, or set up calls to other hosts. */
const SIGNS_OF_LIFE = {
  '': 'database-migration',
  library: 'api-design',
  review: 'ticket-triage',
  teams: 'Customer support',
  devices: 'laptop-2',
  history: 'meeting-summary',
  demand: 'geocode postal addresses',
  drafts: 'renew-certificate',
  curator: 'flaky-test-hunt',
  routing: 'large-model',
  blueprints: 'morning-digest',
  automations: 'Check the nightly backup',
  'settings/keys': 'security-review',
  'settings/projects': 'storefront',
  'settings/profiles': 'ops',
};

const LOOKS = [
  { colorScheme: 'light', width: 1440 },
  { colorScheme: 'dark', width: 390 },
  { colorScheme: 'dark', width: 1440 },
  { colorScheme: 'light', width: 390 },
];
const WIDE = { width: 1440, height: 600 };
/** Where the navigation has just appeared, and where the wide layouts begin. */
const TIGHT_WIDTHS = [992, 1200];
const TABLES_FIT = `[...document.querySelectorAll('table')].every((table) => table.offsetWidth <= table.parentElement.clientWidth)`;

const server = await sharedServer({ background: true });
let cli: Cli;
let real: TestOrg;
let made: { slug: string; apiKey: string; url: string };
let demo: TestOrg;

beforeAll(async () => {
  real = await server.createOrg();
  cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_TOKEN: real.apiKey, SKILLHIVE_ORG: real.slug });
});
afterAll(async () => {
  cli.remove();
});

describe('skillhive demo', () => {
  let taken: TestOrg;
  beforeAll(async () => {
    taken = await server.createOrg('skillhive-demo');
    made = await cli.json('demo', { env: { SKILLHIVE_ADMIN_TOKEN: server.adminToken } });
    demo = new TestOrg(server.url, '', made.slug, made.apiKey);
    await eventually(async () => expect((await demo.get('/reviews')).body.regressions).toHaveLength(1));
    await demo.drain();
  });

  it('fills a new org, and leaves the others and the login alone', async () => {
    expect(made.slug).toBe('skillhive-demo-2');
    expect(isDemoOrg(made.slug)).toBe(true);
    const untouched = (await (await server.createOrg()).items('/events')).length;
    for (const org of [real, taken]) expect(await org.items('/events')).toHaveLength(untouched);
    expect(existsSync(cli.dataDir)).toBe(false);

    const { items, skipped } = (await demo.get('/skills?state=all')).body;
    expect(items.length).toBeGreaterThan(12);
    expect(skipped.map(({ key }) => key)).toEqual(['expense-report', 'quick-setup']);
    const held = (await demo.items('/reviews')).map(
      ({ audit, heldFor }) => audit.findings[0]?.rule ?? heldFor[0],
    );
    expect(held.sort()).toEqual([
      'hidden_content',
      'prompt_injection',
      'proposal',
      'remote_exec',
      'remote_exec',
    ]);
    expect((await demo.get('/reviews')).body.evalRegressions).toMatchObject([
      { key: 'invoice-export', version: 1 },
    ]);
    const drafts = await demo.items('/drafts');
    expect(drafts.map(({ people }) => people)).toEqual([3, 1, 1, 1]);
    expect(drafts.flatMap(({ edits }) => edits?.key ?? [])).toEqual(['flaky-test-hunt']);
    const awaited = await demo.items('/devices?outstanding=true');
    expect(awaited.map(({ name }) => name).sort()).toEqual(['laptop-2', 'laptop-5']);
    expect((await demo.get('/reviews')).body.alerts).toMatchObject([{ key: 'refund-policy', version: 2 }]);
  });

  it('has one rollout that runs, and one that the server took back', async () => {
    const running = (await demo.get('/skills/code-review/rollout')).body;
    expect(running).toMatchObject({ status: 'running', percent: 50, candidate: { version: 3 } });
    expect(running.difference).not.toBeNull();
    const { status, timeline } = (await demo.get('/skills/release-notes/rollout')).body;
    expect([status, timeline.at(-1).automatic]).toEqual(['rolled_back', true]);
  });

  it('leaves only the failing automation on, and nothing that calls out', async () => {
    const scheduled = (await demo.items('/automations')).filter(({ nextRunAt }) => nextRunAt);
    expect(scheduled.map(({ id }) => id)).toEqual(['backup-check']);
    const { synthesis, curator, providers } = (await demo.get('/settings')).body;
    expect([synthesis.enabled, curator.enabled, providers]).toEqual([false, false, {}]);
    expect(await demo.items('/webhooks')).toEqual([]);
  });

  it("names the operator's token when it has none", async () => {
    for (const env of [{}, { SKILLHIVE_TOKEN: undefined }]) {
      const { code, stderr } = await cli.run('demo', { env });
      expect(code).toBe(1);
      expect(stderr).toContain('SKILLHIVE_ADMIN_TOKEN');
    }
  });

  describeInBrowser('in the console', () => {
    const browser = useBrowser();

    /** Follows every entry of the main navigation, then of the settings'. It gives the paths that it saw. */
    async function walk(
      page,
      inspect: (path: string) => Promise<void>,
      signs = SIGNS_OF_LIFE,
    ): Promise<string[]> {
      const refused: string[] = [];
      const waiting = new Set();
      page.on('request', (request) => waiting.add(request));
      page.on('requestfinished', (request) => waiting.delete(request));
      page.on('requestfailed', (request) => waiting.delete(request));
      page.on('response', (response) => response.status() >= 400 && refused.push(response.url()));

      const paths: string[] = [];
      for (const name of ['Main', 'Settings']) {
        await settled(page);
        for (const link of await page.getByRole('navigation', { name }).getByRole('link').all()) {
          const path = (await link.getAttribute('href')).replace(/^\/manage\/?/, '');
          await link.click();
          await see(link).toHaveAttribute('aria-current', 'page');
          if (path === 'settings') {
            await see(page.getByRole('navigation', { name: 'Settings' })).toBeVisible();
            continue;
          }
          await settled(page);
          const main = page.getByRole('main');
          if (path in signs) await see(main).toContainText(signs[path]);
          await eventually(() => expect(waiting.size).toBe(0));
          const errors = [
            ...(await main
              .getByRole('alert')
              .filter({ hasNotText: 'Used after its recall' })
              .allInnerTexts()),
          ];
          expect({ path, errors, refused }).toEqual({ path, errors: [], refused: [] });
          await see(main).not.toContainText(/closed to you|no such page/);
          await inspect(path);
          paths.push(path);
        }
      }
      return paths;
    }

    it('shows its owner every page, alive and accessible', async () => {
      const page = await browser.visit(server.url, { viewport: WIDE });
      await page.goto(made.url);
      await page.getByRole('button', { name: 'Sign in', exact: true }).click();
      await see(page.getByText('This is a demo org.')).toBeVisible();

      const faults: string[] = [];
      let turn = 0;
      const paths = await walk(page, async (path) => {
        const { colorScheme, width } = LOOKS[turn++ % LOOKS.length];
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ ...WIDE, width });
        await see(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', colorScheme);
        await see.poll(() => page.evaluate('document.documentElement.scrollWidth'), path).toBe(width);
        // The shell is the same on every page, so once in each look is enough.
        const found = await seriousFindings(page, turn <= LOOKS.length ? 'html' : 'main');
        faults.push(...found.map((fault) => `/${path} ${colorScheme}: ${fault}`));
        for (const tight of TIGHT_WIDTHS) {
          await page.setViewportSize({ ...WIDE, width: tight });
          await see.poll(() => page.evaluate(TABLES_FIT), `/${path} at ${tight}`).toBe(true);
        }
        await page.setViewportSize(WIDE);
      });
      expect(faults).toEqual([]);
      expect(paths).toEqual(expect.arrayContaining(Object.keys(SIGNS_OF_LIFE)));

      await page.goto('drafts');
      await page.getByRole('link', { name: SIGNS_OF_LIFE.drafts }).click();
      await see(page.getByText('4,100 in, 820 out, 26,000 read from the cache')).toBeVisible();
    });

    it("refuses a viewer, a team's owner and a member nothing on the pages that they are offered", async () => {
      const page = await browser.open(await demo.as('viewer'), 'automations');
      const signs = { ...SIGNS_OF_LIFE, devices: 'You have no device' };
      const paths = await walk(page, async () => undefined, signs);
      expect(paths).toEqual(expect.arrayContaining(['', 'library', 'review', 'settings/connect']));
      expect(paths).not.toContain('learn');
      expect(paths).not.toContain('settings/keys');

      const lead = await browser.open(await demo.inTeam('support', 'owner'), 'teams');
      expect(await walk(lead, async () => undefined, {})).toEqual([
        'library',
        'review',
        'teams',
        'devices',
        'report',
        'demand',
        'settings/connect',
        'settings/projects',
      ]);
      const member = await browser.open(await demo.as('member'), 'settings');
      expect(await walk(member, async () => undefined, {})).toEqual([
        'library',
        'devices',
        'settings/connect',
      ]);

      const keeper = await browser.open(await demo.as({ permissions: ['org.admin'] }));
      await see(keeper).toHaveURL(/settings\/keys$/);
    });
  });
});
