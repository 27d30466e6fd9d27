import fc from 'fast-check';
import { sha256 } from '#libs/shared/kernel';
import { checksumOfFiles } from './digest.js';
import { inventoryText, parseInventory, toInventoryItem } from './plugin-inventory.js';

const SETTINGS = { seed: 7, numRuns: 200 };

const item = fc.record({ key: fc.string(), digest: fc.string().map(sha256) }, { noNullPrototype: true });
const files = fc
  .dictionary(fc.stringMatching(/^[a-z]{1,5}(\/[a-z]{1,5})?\.md$/), fc.string(), { minKeys: 1 })
  .map((tree) => Object.entries(tree).map(([path, text]) => ({ path, sha256: sha256(text) })));

it('reads back each item of an inventory', () => {
  fc.assert(
    fc.property(fc.string(), item, fc.dictionary(fc.string(), item), (org, plugin, skills) => {
      const parsed = parseInventory(inventoryText({ org, plugin, skills }));
      expect(parsed).toMatchObject({ org, plugin });
      for (const [path, each] of Object.entries(skills))
        expect(toInventoryItem(parsed?.skills[path])).toEqual(each);
    }),
    SETTINGS,
  );
});

it('finds no item in other JSON', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.string(), (value, digest) => {
      const parsed = parseInventory(
        JSON.stringify({ org: 'acme', plugin: { key: 'a', digest }, skills: value }),
      );
      expect([parsed?.plugin, toInventoryItem(value)]).toEqual([undefined, undefined]);
    }),
    SETTINGS,
  );
});

it('gives a checksum that follows the content, and not the order or what a run leaves', () => {
  fc.assert(
    fc.property(files, (written) => {
      const checksum = checksumOfFiles(written);
      const leftover = { path: 'scripts/__pycache__/a.pyc', sha256: sha256('') };
      expect(checksumOfFiles([leftover, ...written.toReversed()])).toBe(checksum);
      expect(checksumOfFiles(written.slice(1))).not.toBe(checksum);
      expect(checksumOfFiles(written.map((file) => ({ ...file, sha256: sha256(file.sha256) })))).not.toBe(
        checksum,
      );
    }),
    SETTINGS,
  );
});
