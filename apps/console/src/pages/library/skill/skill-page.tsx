import { Tabs } from '@mantine/core';
import type { ReactElement } from 'react';
import { isOutsideAscii, isPluginKey, pluginNameOf } from '#libs/shared/contracts';
import { useScope } from '../../../api/org.js';
import { pathWith } from '../../../api/paths.js';
import { isBound, useSession } from '../../../api/session.js';
import { useSkillAddress } from '../../../skill/address.js';
import { Page } from '../../../ui/page.js';
import { Loaded } from '../../../ui/states.js';
import { Visible } from '../../../ui/text.js';
import { OwnerTag, PluginTag, ScopeTag, StatusTag, Tag } from '../../../ui/tones.js';
import { useUrlState } from '../../../ui/url-state.js';
import { AsOfNotice } from '../as-of-notice.js';
import { ActivityTab } from './activity-tab.js';
import { AuditTab } from './audit-tab.js';
import { ConversationTab } from './conversation-tab.js';
import { EvalsTab } from './evals-tab.js';
import { FilesTab } from './files-tab.js';
import { OutcomesTab } from './outcomes-tab.js';
import { OverviewTab } from './overview-tab.js';
import { RolloutTab } from './rollout/rollout-tab.js';
import { EditButton, SkillActions } from './skill-actions.js';
import { Standing } from './standing.js';
import { UsageTab } from './usage-tab.js';
import { useSeesHistory, useSubject, type Subject } from './use-skill.js';
import { VersionsTab } from './versions-tab.js';

/** On a phone the tabs scroll sideways, and the chosen one must be among those in sight. */
function reveal(tab: HTMLElement | null): void {
  tab?.parentElement?.scrollTo({ left: tab.offsetLeft - tab.offsetWidth });
}

function SkillTabs({ subject }: { subject: Subject }) {
  const { shown, versions } = subject;
  const [asked, setTab] = useUrlState('tab');
  const seesWholeOrg = !isBound(useSession());
  const { asOf } = useSkillAddress();
  const seesHistory = useSeesHistory(subject);
  const hasHistory = versions.length > 0;
  const isPresent = hasHistory && !asOf;
  const hasOutcomes = isPresent && seesHistory && !isPluginKey(subject.key);
  const panels: Record<string, ReactElement | false | null> = {
    overview: shown && <OverviewTab skill={shown.skill} />,
    files: shown && <FilesTab shown={shown} />,
    versions: hasHistory && <VersionsTab subject={subject} />,
    conversation: isPresent && <ConversationTab subject={subject} />,
    audit: shown && <AuditTab subject={subject} shown={shown} />,
    evals: hasOutcomes && <EvalsTab subject={subject} />,
    outcomes: hasOutcomes && <OutcomesTab subject={subject} />,
    rollout: hasOutcomes && <RolloutTab subject={subject} />,
    usage: isPresent && seesHistory && <UsageTab subject={subject} />,
    activity: isPresent && seesHistory && seesWholeOrg && <ActivityTab subject={subject} />,
  };
  const names = Object.keys(panels).filter((name) => panels[name]);
  const chosen = names.includes(asked) ? asked : names[0];
  return (
    <Tabs keepMounted={false} value={chosen} onChange={setTab}>
      <Tabs.List mb="lg">
        {names.map((name) => (
          <Tabs.Tab key={name} ref={name === chosen ? reveal : null} value={name} tt="capitalize">
            {name}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {names.map((name) => (
        <Tabs.Panel key={name} value={name}>
          {panels[name]}
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}

const MOST_NAMED = 64;

export function Component() {
  const { key, version, asOf } = useSkillAddress();
  const view = useScope();
  const query = useSubject();
  const skill = query.data?.shown?.skill;
  const isOther =
    !!version && !!query.data?.versions.some((each) => each.version === skill?.version && !each.served);
  const { actor } = useSession();
  const held = query.data?.versions.find(({ status }) => status === 'pending');
  // The editor opens one's own held version, and otherwise the served one.
  const isOwnHeld = held?.submittedBy === actor && held.version === skill?.version;
  const Actions = !isOther ? SkillActions : isOwnHeld && EditButton;

  const tags = skill && (
    <>
      {isOutsideAscii(skill.name) && <Visible text={skill.name.slice(0, MOST_NAMED).toWellFormed()} />}
      <PluginTag of={key} />
      <Tag>v{skill.version}</Tag>
      {isOther ? <StatusTag status={skill.status} /> : <StatusTag status={skill.state} />}
      {skill.pinned && <Tag>pinned</Tag>}
      <ScopeTag scope={skill.scope} />
      <OwnerTag owner={skill.owner} />
    </>
  );
  return (
    <Page
      title={pluginNameOf(key)}
      back={{
        to: pathWith('/library', { ...view, asOf, tab: isPluginKey(key) ? 'plugins' : undefined }),
        label: 'Library',
      }}
      tags={tags}
      description={skill && <Visible text={skill.description} />}
      actions={query.data && skill && !asOf && Actions && <Actions subject={query.data} skill={skill} />}
    >
      {asOf && <AsOfNotice asOf={asOf} />}
      <Loaded query={query}>
        {(subject) => (
          <>
            {!asOf && <Standing subject={subject} isOther={isOther} />}
            <SkillTabs subject={subject} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
