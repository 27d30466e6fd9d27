import { SimpleGrid } from '@mantine/core';
import { Link, useParams } from 'react-router';
import type { CallOptions, OrgClient } from '#libs/shared/client';
import { describeEvals, evalRunnerCommand, type AutomationStatus } from '#libs/shared/contracts';
import { isGone } from '../../api/errors.js';
import { pathWith } from '../../api/paths.js';
import { isBound, useCan, useSession } from '../../api/session.js';
import { counted, formatBytes, formatDuration } from '../../ui/format.js';
import { Card, Page } from '../../ui/page.js';
import { Loaded } from '../../ui/states.js';
import { Digest, Facts, Mono, Time } from '../../ui/text.js';
import { StatusTag } from '../../ui/tones.js';
import { AutomationActions } from './automation-actions.js';
import { useLiveRead } from '../../api/live-read.js';
import { ExecutionHistory } from './execution-history.js';
import { scheduleInWords } from '../../automation/schedule-words.js';

/** The active execution need not be the last: the slots that it overlaps are recorded after it. */
async function readAutomation({ automations }: OrgClient, id: string, options: CallOptions) {
  const newest = async (status: 'pending' | 'running') =>
    (await automations.runs(id, { status, limit: 1 }, options)).items[0];
  // In the order of an execution's life, so that one which moves on meanwhile is not missed.
  const active = (await newest('pending')) ?? (await newest('running'));
  const automation = await automations.get(id, options);
  return { automation, active };
}

function Definition({ automation }: { automation: AutomationStatus }) {
  const { id, profileId, schedule, timezone, nextRunAt, origin, promptBytes, promptSha256 } = automation;
  const { timeoutMs, maxRetries, retryBackoffMs, jitterSec, monitor, evals } = automation;
  const seesBlueprints = !isBound(useSession());
  const bundle = origin && <Mono text={origin.bundleId} />;
  return (
    <Card>
      <SimpleGrid cols={{ base: 1, sm: 2 }} verticalSpacing="xs" style={{ alignItems: 'start' }}>
        <Facts
          facts={{
            'Next run': nextRunAt ? (
              <Time at={nextRunAt} exact zone={timezone} />
            ) : (
              'None while it is disabled'
            ),
            Cron: <Mono text={schedule} />,
            Profile: <Mono text={profileId} />,
            Id: <Mono text={id} />,
            Blueprint:
              origin && seesBlueprints ? (
                <Link to={pathWith(`/blueprints/${origin.bundleId}`, { target: profileId })}>{bundle}</Link>
              ) : (
                bundle
              ),
          }}
        />
        <Facts
          facts={{
            Evaluates: evals && describeEvals(evals),
            Runner: evals && <Mono text={evalRunnerCommand(profileId, evals)} />,
            Prompt: !evals && (
              <>
                {formatBytes(promptBytes)}, digest <Digest digest={promptSha256} />
              </>
            ),
            Timeout: formatDuration(timeoutMs),
            Retries: maxRetries
              ? `${counted(maxRetries, 'time')}, ${formatDuration(retryBackoffMs)} apart`
              : 'None',
            Jitter: jitterSec > 0 && `Up to ${formatDuration(jitterSec * 1000)}`,
            Monitor: monitor ? 'Announces an output only when it changes' : 'Off',
          }}
        />
      </SimpleGrid>
    </Card>
  );
}

export function Component() {
  const { id = '' } = useParams();
  const mayManage = useCan('org.admin');
  const query = useLiveRead(
    ['automation', id],
    (org, options) => readAutomation(org, id, options),
    ({ active }) => active !== undefined,
  );
  const automation = query.data?.automation;
  return (
    <Page
      title={automation?.name ?? id}
      back={{ to: '/automations', label: 'Automations' }}
      tags={automation && <StatusTag status={automation.enabled ? 'enabled' : 'disabled'} />}
      description={automation && scheduleInWords(automation)}
      actions={
        mayManage && query.data && !isGone(query.error) && <AutomationActions key={id} {...query.data} />
      }
    >
      <Loaded query={query}>
        {({ automation, active }) => (
          <>
            <Definition automation={automation} />
            <ExecutionHistory
              key={id}
              id={id}
              zone={automation.timezone}
              latest={[automation.lastRun, active?.id, active?.status]}
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
