import { Group } from '@mantine/core';
import type { EvalRegression, EvalRun } from '#libs/shared/contracts';
import { useOrgIn } from '../../api/org.js';
import { skillPath } from '../../api/paths.js';
import { useCanAnywhere } from '../../api/session.js';
import { agentOf } from '../../evals/figures.js';
import { DataTable } from '../../ui/data-table.js';
import { ConfirmButton } from '../../ui/form-dialog.js';
import { Section } from '../../ui/page.js';
import { Hint, RowLink, Time, Visible } from '../../ui/text.js';
import { ScopeTag } from '../../ui/tones.js';

function Run({ run }: { run: EvalRun }) {
  return (
    <>
      <Visible text={agentOf(run)} />
      <Hint size="xs">
        <Time at={run.at} />
      </Hint>
    </>
  );
}

function Dismiss({ broken: { key, scope, version } }: { broken: EvalRegression }) {
  const { evals } = useOrgIn(scope);
  return (
    <ConfirmButton
      title={`Keep version ${version} of ${key}`}
      verb="Dismiss"
      reason="optional"
      submit={(reason) => evals.dismissRegression(key, { version, reason: reason || undefined })}
      done={`Kept version ${version} of ${key}.`}
    >
      Agents keep getting it, and it leaves this list. Its results stay as they are.
    </ConfirmButton>
  );
}

export function BrokenSkills({ broken }: { broken: EvalRegression[] }) {
  const mayDismiss = useCanAnywhere('skill.approve');
  if (broken.length === 0) return null;
  return (
    <Section
      title="Broken skills"
      description="These served versions passed their evals, and fail them now. A new model is the usual cause."
    >
      <DataTable
        label="Broken skills"
        rows={broken}
        keyOf={({ scope, key }) => `${scope} ${key}`}
        columns={{
          Version: (each) => (
            <Group gap={6}>
              <RowLink to={skillPath(each, { tab: 'evals', result: each.failed.id })}>
                <Visible text={each.key} /> v{each.version}
              </RowLink>
              <ScopeTag scope={each.scope} />
            </Group>
          ),
          Passed: ({ passed }) => <Run run={passed} />,
          Failed: ({ failed }) => <Run run={failed} />,
        }}
        actions={mayDismiss && ((each) => <Dismiss broken={each} />)}
      />
    </Section>
  );
}
