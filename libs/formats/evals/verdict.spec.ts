import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { SaxesParser } from 'saxes';
import type { EvalArm, EvalTrial } from '#libs/shared/contracts';
import {
  caseResultOf,
  gainOf,
  summaryOf,
  toJunit,
  toMarkdown,
  verdictOf,
  type AnnotatedReport,
} from './index.js';

/** A letter for each trial: passed, failed, ungraded, crashed, or out of budget. */
const trialsOf = (arm: EvalArm, letters: string, text: string) =>
  letters.split('').map((letter, index): EvalTrial => ({
    arm,
    assertion_results: [{ text, passed: letter === 'u' ? null : letter === 'p', evidence: text }],
    duration_ms: 1000 * (index + 1),
    ...(/[cb]/.test(letter) && {
      error: { code: letter === 'c' ? 'crashed' : 'budget_exhausted', message: text },
    }),
  }));
const caseOf = (own: string, baseline: string, text = 'x') =>
  caseResultOf({ id: text, prompt: text }, [
    ...trialsOf('with_skill', own, text),
    ...trialsOf('without_skill', baseline, text),
  ]);
const verdict = (...cases: ReturnType<typeof caseOf>[]) =>
  verdictOf({ cases, triggers: null, displaces: [] });

it.each([
  ['ppf', 'fff', 'passed'],
  ['pf', 'ff', 'failed'],
  ['uuu', 'uuu', 'ungraded'],
  ['ppc', 'fff', 'failed'],
  ['ppp', 'ffc', 'failed'],
  ['ppb', 'ffb', 'ungraded'],
  ['', '', 'ungraded'],
])('takes %s against %s as %s, whatever the report claims', (own, baseline, status) => {
  expect(verdict({ ...caseOf(own, baseline), status: 'passed' })).toMatchObject({
    status,
    cases: [{ status }],
  });
});

it('passes nothing when nothing was checked', () => {
  expect(verdict().status).toBe('ungraded');
});

it('fails a clear loss though each case passes, and takes no outage of the judge for one', () => {
  const many = (own: string) => verdict(...Array.from({ length: 10 }, () => caseOf(own, 'ppp')));
  expect(many('ppf').failures).toEqual(["Its pass rate is 33 points below the baseline's."]);
  expect(many('ppu').status).toBe('passed');
  expect(verdict(caseOf('ppf', 'ppp')).status).toBe('passed');
});

it.each([
  ['ppp', 'uuu', null, 'gain unknown'],
  ['uuu', 'ppp', null, 'gain unknown'],
  ['uuu', 'uuu', null, 'gain unknown'],
  ['ppp', 'puu', 0, 'no gain in what was graded'],
  ['ppu', 'ppp', 0, 'no gain in what was graded'],
  ['ppp', 'pbb', 0, 'gain unknown'],
  ['ppp', 'ccc', null, 'gain unknown'],
  ['ppp', 'ppp', 0, 'no gain'],
  ['ppp', 'fff', 1, 'gain of 100 points'],
  ['ppf', 'ppp', -0.3333, 'loss of 33 points (uncertain)'],
])('finds for %s against %s a difference of %s: %s', (own, baseline, difference, label) => {
  const found = verdict(caseOf(own, baseline));
  expect(found.run_summary?.delta.pass_rate).toBe(difference);
  expect(gainOf({ ...found, baseline: null })?.label).toBe(label);
});

it('compares by the other assertions when one arm had no judge', () => {
  const { trials } = caseOf('ppp', 'fff');
  for (const { arm, assertion_results: results } of trials)
    results.push({ text: 'Polite', passed: arm === 'with_skill' || null, evidence: '' });
  expect(summaryOf([{ trials }])?.delta.pass_rate).toBe(0.5);
});

it('lets no ungraded trial hide a clear loss', () => {
  const losing = Array.from({ length: 20 }, () => caseOf('ppf', 'ppp'));
  expect(verdict(...losing, caseOf('ppp', 'ppu')).status).toBe('failed');
});

it('shows a gain for one case, with a wide interval', () => {
  expect(summaryOf([caseOf('ppp', 'fff')])).toMatchObject({
    with_skill: {
      pass_rate: { mean: 1, stddev: 0, interval: [0.4385, 1] },
      time_seconds: { mean: 2, stddev: 1 },
      tokens: null,
    },
    delta: { pass_rate: 1, time_seconds: 0, tokens: null, intervals: { pass_rate: [0.2059, 1] } },
  });
});

it('gains no certainty from repeats of cases that disagree', () => {
  const [passes, fails] = ['p'.repeat(50), 'f'.repeat(50)];
  const summary = summaryOf([caseOf(passes, fails), caseOf(passes, passes), caseOf(fails, fails)]);
  expect(summary?.delta.intervals.pass_rate?.[0]).toBeLessThan(0);
});

it('calls at most 5% of suites a gain or a loss when the skill only moves cases both ways', () => {
  const draws = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999 })), { seed: 1, numRuns: 40_000 });
  const arm = () => {
    const rate = draws.pop() ?? 0;
    return Array.from({ length: 3 }, () => ((draws.pop() ?? 0) < rate ? 'p' : 'f')).join('');
  };
  const wrong = Array.from({ length: 1000 }, () =>
    summaryOf(Array.from({ length: 5 }, () => caseOf(arm(), arm()))),
  )
    .map((summary) => summary?.delta.intervals.pass_rate ?? [0, 0])
    .filter(([low = 0, high = 0]) => low > 0 || high < 0);
  expect(wrong.length).toBeLessThanOrEqual(50);
});

describe('reports', () => {
  const TEXT =
    '</failure>]]> & "q" <img src=x> ![i](http://a.test) www.a.test `c` | *e* _u_ @team #12\n# h\x1b\0\ud800';
  const reportOf = (text: string): AnnotatedReport => {
    const query = { query: text, should_trigger: true, trigger_rate: 0, passed: false, takenBy: [text] };
    const findings = {
      cases: [caseOf('f', 'p', text), caseOf('c', 'p', text), caseOf('u', 'u', text), caseOf('p', 'f', text)],
      triggers: { method: 'estimate' as const, passed: 0, total: 1, items: [query] },
      displaces: [{ key: text, queries: [text] }],
    };
    const names = {
      key: text,
      digest: 'd',
      suiteDigest: 's',
      agent: text,
      model: text,
      judge: null,
      baseline: null,
    };
    return {
      ...names,
      ...findings,
      ...verdictOf(findings),
      notes: [text],
      weakening: [{ kind: 'k', message: text }],
    };
  };
  const elementsOf = (xml: string) => {
    const elements: { name: string; attributes: object }[] = [];
    const parser = new SaxesParser();
    parser.on('opentag', (tag) => elements.push(tag));
    parser.write(xml).close();
    return elements;
  };

  it('writes JUnit that parses, in which nothing ungraded looks like a pass', () => {
    const elements = elementsOf(toJunit([reportOf(TEXT)]));
    expect(elements[0]?.attributes).toMatchObject({ tests: '6', failures: '3', errors: '2' });
    expect(elements.map(({ name }) => name)).toEqual(
      elementsOf(toJunit([reportOf('x')])).map(({ name }) => name),
    );
  });

  it("keeps users' text from becoming markup, a link or a mention", () => {
    const html = (text: string) =>
      renderToStaticMarkup(
        createElement(Markdown, { remarkPlugins: [remarkGfm] }, toMarkdown([reportOf(text)])),
      );
    expect(html(TEXT).match(/<\w+/g)).toEqual(html('x').match(/<\w+/g));
    expect(html(TEXT)).toContain('`c` | *e* _u_');
    expect(html(TEXT)).not.toMatch(/@team|#12/);
  });

  it('fits a comment on a pull request', () => {
    const markdown = toMarkdown(Array.from({ length: 200 }, () => reportOf('long '.repeat(10))));
    expect(markdown.length).toBeLessThan(65_536);
    expect(markdown).toContain('more do not fit');
  });
});
