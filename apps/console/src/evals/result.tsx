import { Stack } from '@mantine/core';
import type { EvalResult } from '#libs/shared/contracts';
import { useOrgIn } from '../api/org.js';
import { useRead } from '../api/reads.js';
import { Card, Split } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { Digest, Facts, Hint, Mono, Time, Visible } from '../ui/text.js';
import { Notice, StatusTag } from '../ui/tones.js';
import { Cases } from './cases.js';
import { Comparison, Gain } from './comparison.js';
import { passedOf } from './figures.js';
import { Displaced, Sentences, Triggers } from './triggers.js';

function Details({ result: { key, scope, id } }: { result: EvalResult }) {
  const { evals } = useOrgIn(scope);
  const query = useRead(['eval result', key, scope, id], (_, options) =>
    evals.get(key, String(id), { scope }, options),
  );
  return (
    <Loaded query={query}>
      {({ report }) =>
        report && (
          <Stack gap={6}>
            {report.cases.length > 0 && <Cases cases={report.cases} baseline={report.baseline} />}
            {!!report.triggers?.total && <Triggers triggers={report.triggers} />}
          </Stack>
        )
      }
    </Loaded>
  );
}

function Origin({ result }: { result: EvalResult }) {
  const { status, agent, model, judge, baseline, findings } = result;
  return (
    <Card>
      <Facts
        facts={{
          Result: <StatusTag status={status} />,
          Gain: findings?.run_summary && <Gain summary={findings.run_summary} />,
          'Cases passed': passedOf(result.cases),
          'Queries passed': passedOf(result.queries),
          Agent: agent ? <Mono text={agent} /> : 'None, so no case ran',
          Model: model && <Mono text={model} />,
          Judge: judge && <Mono text={judge} />,
          'Compared with': baseline && <Digest digest={baseline} />,
          Suite: <Digest digest={result.suiteDigest} />,
          'Run by': <Visible text={result.recordedByName} />,
          Recorded: <Time at={result.recordedAt} />,
        }}
      />
    </Card>
  );
}

/** One evaluation, down to the evidence for each assertion. */
export function Result({ result }: { result: EvalResult }) {
  const { findings, complete, baseline } = result;
  return (
    <>
      <Split columns="minmax(0, 1fr) 22rem">
        <Stack gap="sm">
          {complete === false && (
            <Notice tone="warn">It leaves out part of this version's suite, so it is no pass.</Notice>
          )}
          {!findings && <Hint>The details of this result were erased.</Hint>}
          {!!findings?.failures.length && (
            <Notice tone="warn" title="Why it did not pass">
              <Sentences items={findings.failures} />
            </Notice>
          )}
          {findings && <Displaced displaces={findings.displaces} />}
          {findings?.run_summary && <Comparison summary={findings.run_summary} baseline={baseline} />}
        </Stack>
        <Origin result={result} />
      </Split>
      {findings && <Details key={result.id} result={result} />}
    </>
  );
}
