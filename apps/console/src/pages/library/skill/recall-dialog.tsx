import { List, Text, Textarea } from '@mantine/core';
import { useState } from 'react';
import {
  describeHolder,
  devicesHold,
  type RecallPreview,
  type RecallReceipt,
  type Withdrawal,
} from '#libs/shared/contracts';
import { useOrgIn } from '../../../api/org.js';
import { nounOf } from '../../../skill/address.js';
import { useFreshRead } from '../../../skill/use-fresh-read.js';
import { FormDialog } from '../../../ui/form-dialog.js';
import { useFields } from '../../../ui/form.js';
import { counted, listed } from '../../../ui/format.js';
import { Loaded } from '../../../ui/states.js';
import { Notice, ScopeTag } from '../../../ui/tones.js';
import { useUrlPatch } from '../../../ui/url-state.js';
import type { Subject } from './use-skill.js';

const named = (versions: number[]) => listed(versions.map((version) => `v${version}`));

function outcomeOf(withdrawal: Withdrawal): string {
  const { wasServed, servedVersion, widerVersion, passedOver, heldVersion, fixedFor } = withdrawal;
  const instead = servedVersion ? `v${servedVersion}` : widerVersion && `the org's v${widerVersion}`;
  return [
    instead ? `Agents ${wasServed ? 'get' : 'keep'} ${instead}.` : 'Agents get no version of it.',
    passedOver.length > 0 && `A rollback went back over ${named(passedOver)}, so that is not served again.`,
    fixedFor && `This ends the fixed version of ${listed(fixedFor.map(describeHolder))}.`,
    heldVersion && `The held v${heldVersion} will need an approval.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function Withdrawals({ withdrawn }: { withdrawn: Withdrawal[] }) {
  if (withdrawn.length === 0)
    return <Text size="sm">No skill uses these files now, so agents see no change.</Text>;
  return (
    <List size="sm" spacing={6} aria-label="Affected skills">
      {withdrawn.map((withdrawal) => (
        <List.Item key={`${withdrawal.scope} ${withdrawal.key}`}>
          <b>{withdrawal.key}</b> <ScopeTag scope={withdrawal.scope} /> loses {named(withdrawal.versions)}.{' '}
          {outcomeOf(withdrawal)}
        </List.Item>
      ))}
    </List>
  );
}

function NearCopies({ copies }: { copies: RecallPreview['nearCopies'] }) {
  if (copies.length === 0) return null;
  return (
    <Notice tone="warn" title="These are nearly the same, and stay served. Look at them too.">
      {copies.map(({ key, scope, version }) => (
        <div key={`${scope} ${key}`}>
          <b>{key}</b> v{version} <ScopeTag scope={scope} />
        </div>
      ))}
    </Notice>
  );
}

export function RecallDialog({ subject: { key, scope }, version }: { subject: Subject; version: number }) {
  const { skills } = useOrgIn(scope);
  const patch = useUrlPatch();
  const { values, bind } = useFields({ reason: '' });
  const preview = useFreshRead(['recall preview', key, scope, version], (_, options) =>
    skills.previewRecall(key, version, options),
  );
  const { data: held } = useFreshRead(['recall holders', key, scope, version], (_, options) =>
    skills.exposure(key, { version, scope, limit: 1 }, options),
  );
  const [foreseen, setForeseen] = useState<Withdrawal[]>();

  function submit() {
    setForeseen(preview.data?.withdrawn);
    return skills.recall(key, { version, reason: values.reason.trim() });
  }

  /** A recall is urgent, so a change since the preview does not stop it. It is told instead. */
  function describe({ withdrawn }: RecallReceipt): string {
    const asForeseen = JSON.stringify(withdrawn) === JSON.stringify(foreseen);
    const outcomes = asForeseen ? [] : withdrawn.map((each) => `${each.key}: ${outcomeOf(each)}`);
    return [
      `Recalled from ${counted(withdrawn.length, nounOf(key))}.`,
      ...outcomes,
      'This is who had it.',
    ].join(' ');
  }

  return (
    <FormDialog
      title={`Recall version ${version}?`}
      verb="Recall"
      danger
      disabled={!preview.data && !preview.error}
      submit={submit}
      done={describe}
      onSuccess={() => patch({ tab: 'usage', of: String(version) }, { push: true })}
    >
      <Text size="sm">
        These exact files are withdrawn from the whole org, under every key, and cannot be installed again.
        The next version waits for a reviewer.
      </Text>
      <Loaded query={preview}>
        {({ withdrawn, nearCopies }) => (
          <>
            <Withdrawals withdrawn={withdrawn} />
            <NearCopies copies={nearCopies} />
          </>
        )}
      </Loaded>
      {held && (
        <Text size="sm">
          <b>{devicesHold(held.outstanding)} it.</b>
          {held.outstanding > 0 && ' Each removes it when an agent next runs there.'}
        </Text>
      )}
      <Textarea label="Reason" required data-autofocus {...bind('reason')} />
    </FormDialog>
  );
}
