import fc from 'fast-check';
import { Parser } from 'htmlparser2';
import { nameHidden } from '#libs/formats/hidden-characters';
import type { IncidentReport } from '#libs/shared/contracts';
import { outlineOf, renderReport } from './index.js';

const AT = '2030-01-31T09:00:00.000Z';

/** Everything that a user can choose is `text`. */
function reportWith(text: string): IncidentReport {
  const version = { scope: 'global', key: text, version: 2 } as const;
  const person = { id: text, name: text };
  const device = { deviceId: 'd1', name: text, person, places: [], since: AT, lastContactAt: AT };
  return {
    ...version,
    digest: 'ab12',
    org: { id: 'o1', slug: 'acme' },
    generatedAt: AT,
    generatedBy: person,
    head: { position: 9, hash: 'cd34' },
    status: 'recalled',
    source: text,
    trust: 'community',
    recalledAt: AT,
    versions: [version],
    timeline: [
      {
        ...version,
        at: AT,
        kind: 'recalled',
        actor: person,
        summary: text,
        device: person,
        reason: text,
        event: null,
        uses: null,
      },
    ],
    holders: [
      { ...version, ...device, digest: 'ab12', state: 'written_off', removedAt: null, outstanding: false },
    ],
    outstanding: 0,
    complete: true,
    gaps: [],
    truncated: false,
  };
}

function parse(text: string) {
  const page = { elements: [] as unknown[], text: '' };
  new Parser({
    onopentag: (name, attributes) => page.elements.push([name, attributes]),
    ontext: (piece) => (page.text += piece),
  }).end(renderReport(reportWith(text), 'html'));
  return page;
}

it("keeps users' text as text, whatever it holds", () => {
  const piece = fc.oneof(
    fc.constantFrom('</title>', '</td>', '<script>', '<!--', '&amp;', '"', "'", '\u202e'),
    fc.string({ unit: 'binary', minLength: 1, maxLength: 4 }),
  );
  const { elements } = parse('plain');
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1 }), (pieces) => {
      const text = `a${pieces.join('')}z`;
      const page = parse(text);
      expect(page.elements).toEqual(elements);
      expect(page.text).toContain(`Reason: ${nameHidden(text)}`);
    }),
    { seed: 7, numRuns: 100 },
  );
});

it('does not pass a written-off device over in its conclusion', () => {
  expect(outlineOf(reportWith('tidy')).conclusion).toBe(
    'Recalled at 2030-01-31 09:00:00Z. No device holds a copy, apart from 1 written off.',
  );
});

it('says what it may have left out', () => {
  const gaps = [{ from: null, to: AT, cause: 'restore' as const }];
  expect(outlineOf({ ...reportWith('tidy'), gaps, truncated: true, complete: false }).caveats).toEqual([
    expect.stringContaining('restored from a back-up'),
    expect.stringContaining('Only 20000 fetches and loads'),
  ]);
});
