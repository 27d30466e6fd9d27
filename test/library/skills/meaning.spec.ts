import { describeInBrowser, see, useBrowser } from '#test/browser.js';
import { describeWithModel, serverWithModel } from '#test/embedding-model.js';
import type { TestOrg } from '#test/http.js';
import type { TestServer } from '#test/server.js';
import { skill } from '#test/skills.js';
import { Cli } from '../../cli/cli.js';

const SKILLS = {
  kennel: 'Feed the dog and take it for a walk.',
  pets: 'Give food to your puppy and go walking with it.',
  ledger: 'Prepare the yearly tax return from invoices and receipts.',
  'return-taxes': 'Ledger of every ledger entry, for ledger exports.',
  riji: '轮换并压缩服务器的日志文件',
  fapiao: '从扫描的发票里提取金额和日期',
};
const UNCOVERED = 'book me a return flight from Lisbon to Oslo with a window seat';

describeWithModel('words and meaning together', () => {
  let server: TestServer;
  let org: TestOrg;
  const search = async (q: string, more = '') =>
    (await org.get(`/search?q=${encodeURIComponent(q)}${more}`)).body;
  beforeAll(async () => {
    server = await serverWithModel();
    org = await server.createOrg();
    for (const [key, description] of Object.entries(SKILLS))
      await org.put(`/skills/${key}`, skill('Do it.', `description: ${description}`));
    await org.drain();
  });
  afterAll(() => server.stop());

  it('says that nothing fits, and gives the nearest only on request', async () => {
    expect(await search(UNCOVERED)).toEqual({ items: [], nextCursor: null, nothingFits: true });
    expect((await org.post('/tools/search_skills', { query: UNCOVERED })).body).toMatchObject({
      items: [],
      nothingFits: true,
      text: expect.stringContaining('nothing in the library fits'),
    });
    const nearest = await search(UNCOVERED, '&nearest=true');
    expect([nearest.nothingFits, nearest.items.length > 0]).toEqual([true, true]);
  });

  it('says so in the CLI', async () => {
    const cli = new Cli({ SKILLHIVE_URL: server.url, SKILLHIVE_ORG: org.slug, SKILLHIVE_TOKEN: org.token });
    try {
      expect(await cli.ok(`skill search ${UNCOVERED}`)).toContain('Add --nearest');
      expect(await cli.ok(`skill search ${UNCOVERED} --nearest`)).toContain('ledger');
    } finally {
      cli.remove();
    }
  });

  describeInBrowser('the console', () => {
    const browser = useBrowser();

    it('says so, and offers the nearest', async () => {
      const page = await browser.open(org, `library?q=${encodeURIComponent(UNCOVERED)}`);
      await see(page.getByText('No skill matches')).toBeVisible();
      await page.getByRole('button', { name: 'Show the nearest skills' }).click();
      await see(page.getByText('These are only the nearest')).toBeVisible();
      await see(page.getByText(SKILLS.ledger)).toBeVisible();
    });
  });

  it.each([
    ['a key', 'Ledger', 'ledger'],
    ['a keyword', 'receipts', 'ledger'],
    ['Chinese', '提取发票金额', 'fapiao'],
  ])('puts first what %s asks for', async (_, query, key) => {
    expect((await search(query)).items[0].key).toBe(key);
  });

  it('estimates a load for a request that shares no word', async () => {
    const queries = ['my kitten is starving', UNCOVERED].map((query) => ({ query, shouldTrigger: true }));
    const candidate = { key: 'feline', description: 'Feed a hungry cat.', queries };
    const { body } = await org.post('/trigger-estimates', candidate);
    expect(body.triggers.items).toMatchObject([{ passed: true }, { passed: false }]);
  });

  it('reports an overlap in other words, and none between unlike texts that the model cannot read', async () => {
    const { body } = await org.post('/curator/run', {});
    expect(body.overlaps).toMatchObject([{ skills: [{ name: 'kennel' }, { name: 'pets' }] }]);
  });
});
