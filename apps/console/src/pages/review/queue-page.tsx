import { Group, Stack, Tabs } from '@mantine/core';
import { allPages } from '#libs/shared/client';
import { isPluginKey, pluginNameOf, type InboxItem, type Review } from '#libs/shared/contracts';
import { reviewPath } from '../../api/paths.js';
import { usePages, useRead } from '../../api/reads.js';
import { useSession } from '../../api/session.js';
import { RecallAlerts } from '../../devices/recall-alerts.js';
import { countsOfUnasked, withoutUnasked } from '../../plugin/runs-unasked.js';
import { nounOf } from '../../skill/address.js';
import { countCapabilities } from '../../skill/capabilities.js';
import { useReviewFlags } from '../../skill/use-review-flags.js';
import { Actor } from '../../ui/actor.js';
import { PagedTable } from '../../ui/data-table.js';
import { counted } from '../../ui/format.js';
import { Page, Section } from '../../ui/page.js';
import { Empty } from '../../ui/states.js';
import { Hint, RowLink, Time, Visible } from '../../ui/text.js';
import { OwnerTag, PluginTag, ScopeTag, Tag } from '../../ui/tones.js';
import { useUrlChoice } from '../../ui/url-state.js';
import { AskingRollouts } from './asking-rollouts.js';
import { BrokenSkills } from './broken-skills.js';
import { Inbox, keyOf, LIVE } from './inbox.js';
import { InboxCount } from './inbox-count.js';
import { Keys, stepFocus } from './keys.js';
import { Regressions } from './regressions.js';

const REASON_TAGS = {
  policy: 'policy',
  agent_write: 'written by an agent',
  after_recall: 'follows a recall',
  confidential: 'confidential',
  new_domain: 'new domain',
  new_hook: 'new hook',
  wider_tools: 'wider tools',
  runs_unasked: 'runs unasked',
  proposal: 'proposal',
  evals: 'needs evals',
  weaker_evals: 'weaker evals',
};

function kindOf({ key, version, scope, operation, servedVersion, servedScope, skillState }: Review): string {
  if (skillState === 'disabled' || skillState === 'archived') return `The ${nounOf(key)} is ${skillState}`;
  if (servedVersion === null) return operation === 'install' ? `New ${nounOf(key)}` : 'No version is served';
  if (servedScope !== scope) return `Replaces the wider scope's v${servedVersion}`;
  if (servedVersion === version) return 'Served now, and flagged by a rescan';
  return `${operation === 'rollback' ? 'Rollback' : 'Update'} from v${servedVersion}`;
}

function Name({ review, talk }: { review: Review; talk?: InboxItem }) {
  const { key, scope, version } = review;
  return (
    <>
      <Group gap={6}>
        <RowLink to={reviewPath(review, { version })} data-review>
          <Visible text={pluginNameOf(key)} /> v{version}
        </RowLink>
        <PluginTag of={key} />
        <ScopeTag scope={scope} />
        <OwnerTag owner={review.owner} />
        {talk?.changesRequested && <Tag tone="warn">changes requested</Tag>}
      </Group>
      <Hint size="xs">
        {kindOf(review)}
        {!!talk?.comments && `, with ${counted(talk.comments, 'comment')}`}
      </Hint>
    </>
  );
}

function Why({ review: { key, audit, heldFor, newCapabilities, rejections } }: { review: Review }) {
  const rules = [...new Set(audit.findings.filter(({ waived }) => !waived).map(({ rule }) => rule))];
  const isPlugin = isPluginKey(key);
  const unasked = isPlugin ? countsOfUnasked(newCapabilities) : [];
  const gained = countCapabilities(
    isPlugin && newCapabilities ? withoutUnasked(newCapabilities) : newCapabilities,
  );
  return (
    <Group gap={4}>
      {heldFor
        .filter((reason) => reason !== 'warnings' && reason !== 'rejected')
        .map((reason) => (
          <Tag key={reason} tone={reason === 'after_recall' ? 'bad' : 'neutral'}>
            {REASON_TAGS[reason]}
          </Tag>
        ))}
      {unasked.map((count) => (
        <Tag key={count} tone="warn">
          {count}
        </Tag>
      ))}
      {rules.map((rule) => (
        <Tag key={rule} tone="warn">
          {rule}
        </Tag>
      ))}
      {rejections.length > 0 && <Tag tone="bad">rejected before</Tag>}
      {gained > 0 && <Tag>{counted(gained, 'new capability', 'new capabilities')}</Tag>}
    </Group>
  );
}

function Queue() {
  const queue = usePages(['reviews'], (org, page, options) => org.skills.listReviews(page, options), LIVE);
  const regressions = useReviewFlags(LIVE)?.regressions ?? [];
  const { data: waiting = [] } = useRead(
    ['comments on held versions'],
    async (org, options) => (await allPages((page) => org.inbox.list({ ...page, all: true }, options))).items,
    LIVE,
  );
  const talks = new Map(waiting.map((item) => [keyOf(item), item]));
  const empty = (
    <Empty title="Nothing waits for approval">
      A version comes here when the audit warns of something, when an agent wrote it, when another team
      proposes it, when it follows a recall, when it changes a plugin's hooks or servers, or when the policy
      asks for an approval or for passing evals.
    </Empty>
  );
  return (
    <Stack gap="lg">
      <PagedTable
        label="Held versions"
        query={queue}
        empty={empty}
        keyOf={keyOf}
        columns={{
          Version: (review) => <Name review={review} talk={talks.get(keyOf(review))} />,
          'Held for': (review) => <Why review={review} />,
          'Submitted by': ({ submittedBy }) => <Actor id={submittedBy} />,
          Submitted: ({ submittedAt }) => <Time at={submittedAt} />,
        }}
      />
      {regressions.length > 0 && (
        <Section
          title="Regressions"
          description="These served versions succeed clearly less often than an earlier one. A change of tasks or model can cause that too."
        >
          <Regressions regressions={regressions} />
        </Section>
      )}
    </Stack>
  );
}

export function Component() {
  const isInTeams = !!useSession().teams?.length;
  const [tab, setTab] = useUrlChoice('tab', isInTeams ? ['inbox', 'all'] : ['all', 'inbox']);
  const broken = useReviewFlags(LIVE)?.evalRegressions ?? [];
  const keys = (
    <Keys
      shortcuts={[
        { key: 'j', does: 'Next version', run: () => stepFocus('[data-review]', 1) },
        { key: 'k', does: 'Previous version', run: () => stepFocus('[data-review]', -1) },
        { key: 'Enter', does: 'Open it' },
      ]}
    />
  );
  return (
    <Page title="Review" description="What waits for a decision, oldest first." actions={keys}>
      <RecallAlerts />
      <Tabs value={tab} onChange={setTab} keepMounted={false}>
        <Tabs.List mb="md">
          <Tabs.Tab value="inbox">
            Waiting for you <InboxCount />
          </Tabs.Tab>
          <Tabs.Tab value="all">Everything</Tabs.Tab>
        </Tabs.List>
        <Tabs.Panel value="inbox">
          <Inbox />
        </Tabs.Panel>
        <Tabs.Panel value="all">
          <Queue />
        </Tabs.Panel>
      </Tabs>
      <BrokenSkills broken={broken} />
      <AskingRollouts />
    </Page>
  );
}
