import { useState } from 'react';
import { isPluginKey, type ReviewEvals } from '#libs/shared/contracts';
import { EvalCommand } from '../../evals/eval-command.js';
import { Result } from '../../evals/result.js';
import { ResultsTable } from '../../evals/results-table.js';
import { Sentences } from '../../evals/triggers.js';
import { counted } from '../../ui/format.js';
import { Section } from '../../ui/page.js';
import { Hint, Visible } from '../../ui/text.js';
import { Notice } from '../../ui/tones.js';
import type { ReviewCase } from './review-case.js';

function describe({ suite, counts }: ReviewEvals): string {
  const has = suite
    ? `Its suite has ${counted(suite.cases, 'case')} and ${counted(suite.queries, 'trigger query', 'trigger queries')}.`
    : 'It has no suite that can be read: evals/evals.json, or eval_queries.json.';
  const total = counts.passed + counts.failed + counts.ungraded;
  // Running a suite until it passes must not hide the runs that failed.
  return total > 1 ? `${has} These files passed in ${counts.passed} of ${total} evaluations.` : has;
}

export function Evals({ shown: { review, waits } }: { shown: ReviewCase }) {
  const [chosen, choose] = useState<number>();
  const { evals } = review;
  const { results, weakening, suite, shortfall } = evals;
  const result = results.find(({ id }) => id === (chosen ?? evals.decidedBy)) ?? results[0];
  if (isPluginKey(review.key) && !result) return null;
  const isHeld = waits === 'held';
  return (
    <Section title="Evals" description={describe(evals)}>
      {isHeld && evals.required && shortfall && (
        <Notice tone="warn" title="The policy demands passing evals">
          <Visible text={shortfall} />
        </Notice>
      )}
      {weakening.length > 0 && (
        <Notice tone="warn" title="Its suite asks less than that of the version it replaces">
          <Sentences items={weakening.map(({ message }) => message)} />
        </Notice>
      )}
      {result && <Result result={result} />}
      {result && results.length > 1 && <ResultsTable results={results} shown={result} onShow={choose} />}
      {waits && suite && !result?.agent && (
        <>
          <Hint>
            {result ? 'No agent has run it.' : 'No result is recorded for these files.'}
            {isHeld && ' Read the changes first: this runs the version and its suite on your machine.'}
          </Hint>
          <EvalCommand skill={review} held={isHeld ? review.version : undefined} />
        </>
      )}
    </Section>
  );
}
