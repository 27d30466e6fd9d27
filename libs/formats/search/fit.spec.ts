import { fitsOf, Ranker, SearchIndex } from './index.js';

const SKILLS = {
  migrations: ['Write and run database migrations for the Postgres schema.', 'Add a column in a new file.'],
  'release-notes': ['Draft release notes from merged pull requests.', 'Group the changes by area.'],
  invoices: ['Reconcile supplier invoices with the ledger.', 'Match each invoice to its order.'],
};

function fitting(names: string[], prompt: string) {
  const index = new SearchIndex();
  for (const [name, [description = '', body = '']] of Object.entries(SKILLS))
    index.add(name, { name, description, body });
  return fitsOf(new Ranker(index, names), prompt).map((at) => names[at]);
}

describe.each([[['migrations']], [Object.keys(SKILLS)]])('in a library of %j', (names) => {
  it.each([
    'write a migration for the orders table',
    'change the Postgres schema',
    'migrations',
    'a migration, please, for tenants, coupons, refunds, baskets, parcels, couriers and warehouses',
  ])('finds that "%s" is about the skill', (prompt) => {
    expect(fitting(names, prompt)).toEqual(['migrations']);
  });

  it.each(['', 'yes, go ahead', 'rename the file that holds the parser', 'write a limerick about a walrus'])(
    'takes no chance word of "%s" for a fit',
    (prompt) => {
      expect(fitting(names, prompt)).toEqual([]);
    },
  );
});

it('finds each skill of a prompt that is about two', () => {
  const prompt = 'draft release notes, then reconcile the supplier invoices';
  expect(fitting(Object.keys(SKILLS), prompt).sort()).toEqual(['invoices', 'release-notes']);
});

it('finds nothing in an empty library', () => {
  expect(fitting([], 'migrations')).toEqual([]);
});
