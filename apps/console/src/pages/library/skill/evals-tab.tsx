import { Stack } from '@mantine/core';
import { useOrgIn } from '../../../api/org.js';
import { usePages } from '../../../api/reads.js';
import { EvalCommand } from '../../../evals/eval-command.js';
import { Result } from '../../../evals/result.js';
import { ResultsTable } from '../../../evals/results-table.js';
import { Section } from '../../../ui/page.js';
import { Empty, LoadedPages } from '../../../ui/states.js';
import { useUrlState } from '../../../ui/url-state.js';
import type { Subject } from './use-skill.js';

export function EvalsTab({ subject }: { subject: Subject }) {
  const { key, scope } = subject;
  const { evals } = useOrgIn(scope);
  const [chosen, choose] = useUrlState('result');
  const query = usePages(['eval results', key, scope], (_, page, options) =>
    evals.list(key, { ...page, scope }, options),
  );
  const empty = (
    <Empty title="No eval results yet" action={<EvalCommand skill={subject} />}>
      A skill's suite is its evals/evals.json and eval_queries.json. This runs it with and without the skill,
      and records the result.
    </Empty>
  );
  return (
    <Stack gap="xl">
      <LoadedPages query={query} empty={empty}>
        {(results) => {
          const shown =
            results.find(({ id }) => String(id) === chosen) ??
            results.find(({ digest }) => digest === subject.shown?.skill.digest) ??
            results[0];
          return (
            shown && (
              <>
                <Section title={`Result ${shown.id}${shown.version ? `, of version ${shown.version}` : ''}`}>
                  <Result result={shown} />
                </Section>
                <Section title="Results over time" description="Newest first.">
                  <ResultsTable results={results} shown={shown} onShow={(id) => choose(String(id))} />
                </Section>
              </>
            )
          );
        }}
      </LoadedPages>
    </Stack>
  );
}
