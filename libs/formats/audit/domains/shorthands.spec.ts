import { DomainList } from './domain-list.js';

function domainsIn(text: string, path = 'SKILL.md') {
  const list = new DomainList();
  list.noteText(path, text, true);
  return list.summary(new Set()).map(({ domain }) => domain);
}

it.each([
  'gh repo clone Acme/tools',
  'gh issue create -t Notes --repo acme/tools',
  'gh api repos/acme/tools/issues',
  'npm i github:acme/tools',
  'npx skills add acme/tools',
  '/plugin marketplace add acme/tools',
])('finds the account in %s', (text) => expect(domainsIn(text)).toEqual(['github.com/acme']));

it.each(['gh pr list -R OWNER/REPO', 'gh api repos/{owner}/{repo}', 'gh pr list | grep -R src/app'])(
  'finds none in %s',
  (text) => expect(domainsIn(text)).toEqual([]),
);

it("takes a drawing's namespace for no domain, unlike any other address there", () => {
  expect(domainsIn('<svg xmlns="http://www.w3.org/2000/svg"/>', 'a.svg')).toEqual([]);
  expect(domainsIn('<svg xmlns="http://drop.test/2000/svg"/>', 'a.svg')).toEqual(['drop.test']);
});
