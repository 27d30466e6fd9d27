import { Stack } from '@mantine/core';
import { HOLD_REASON_TEXT, pluginNameOf, type Capabilities, type Finding } from '#libs/shared/contracts';
import { useSession } from '../../api/session.js';
import { PluginParts } from '../../plugin/plugin-parts.js';
import { RunsUnasked, withoutUnasked } from '../../plugin/runs-unasked.js';
import { nameOfVersion } from '../../skill/address.js';
import { CapabilityList, countCapabilities } from '../../skill/capabilities.js';
import { CommitDetails } from '../../skill/commit.js';
import { anchorOf, SeverityTag } from '../../skill/findings.js';
import { Actor } from '../../ui/actor.js';
import { Card, Section, Split } from '../../ui/page.js';
import { Digest, Facts, Hint, Mono, Time, Visible } from '../../ui/text.js';
import { Cautions } from './cautions.js';
import { Gate } from './gate.js';
import { focusOn } from './keys.js';
import { RecalledLines } from './recalled-lines.js';
import type { ReviewCase } from './review-case.js';
import styles from './review.module.css';

function Reach({ shown: { skill, review } }: { shown: ReviewCase }) {
  const { kind, base } = review;
  // A plugin's hooks and servers have a section of their own.
  const listed = (all: Capabilities | null) => (all && skill.plugin ? withoutUnasked(all) : all);
  // Of a first install, every domain is shown.
  const added = base ? review.newCapabilities : skill.capabilities;
  const [capabilities, newCapabilities] = [listed(skill.capabilities), listed(added)];
  if (kind === 'flagged') {
    return (
      <Section title="Capabilities">{capabilities && <CapabilityList capabilities={capabilities} />}</Section>
    );
  }
  return (
    <Section title={skill.plugin ? 'Other new capabilities' : 'New capabilities'}>
      {!newCapabilities ? (
        <Hint>The audit recorded none for this version.</Hint>
      ) : base && !base.purged && countCapabilities(newCapabilities) === 0 ? (
        <Hint text={`The audit saw nothing that ${nameOfVersion(base, skill.scope)} cannot reach too.`} />
      ) : skill.plugin && countCapabilities(newCapabilities) === 0 ? (
        <Hint>The audit saw no further host, program, environment variable or allowed tool.</Hint>
      ) : (
        <CapabilityList capabilities={newCapabilities} isNew />
      )}
    </Section>
  );
}

function FindingLink({ finding }: { finding: Finding }) {
  const jump = () => focusOn(document.getElementById(anchorOf(finding)));
  return (
    <button type="button" className={styles.jump} onClick={jump}>
      <SeverityTag finding={finding} />
      <b>{finding.rule}</b>
      <Mono text={`${finding.path}:${finding.line}`} />
    </button>
  );
}

function Origin({ shown: { skill, version, review } }: { shown: ReviewCase }) {
  const isOwn = useSession().actor === version.submittedBy;
  return (
    <Card>
      <Facts
        facts={{
          Name: skill.name !== pluginNameOf(skill.key) && <Visible text={skill.name} />,
          'Submitted by': (
            <>
              <Actor id={version.submittedBy} />
              {isOwn && ' (you)'}
            </>
          ),
          Submitted: <Time at={version.submittedAt} />,
          'Held because':
            review.heldFor.length > 0 && review.heldFor.map((reason) => HOLD_REASON_TEXT[reason]).join(' '),
          Operation: version.operation,
          Source: <Mono text={skill.source} />,
          Commit: skill.commit && !review.lastCommit && <Digest digest={skill.commit} />,
          Trust: skill.trust,
        }}
      />
    </Card>
  );
}

/** What a reviewer should know before the diff. `waits` is as of now. */
export function Summary({ shown, waits }: { shown: ReviewCase; waits: ReviewCase['waits'] }) {
  const { audit, plugin, capabilities, scope } = shown.skill;
  const { findings, advice = [] } = audit;
  const { lastCommit } = shown.review;
  return (
    <>
      <Cautions shown={shown} waits={waits} />
      <Split columns="minmax(0, 1fr) 22rem">
        <Stack gap="lg">
          <RecalledLines review={shown.review} />
          <Gate review={shown.review} />
          {lastCommit && (
            <Section title="Commit">
              <CommitDetails commit={lastCommit} />
            </Section>
          )}
          {plugin && capabilities && (
            <RunsUnasked
              capabilities={capabilities}
              added={shown.review.newCapabilities}
              isUpdate={!!shown.review.base}
            />
          )}
          {plugin && <PluginParts plugin={plugin} scope={scope} />}
          <Reach shown={shown} />
          <Section title="Findings">
            {findings.length > 0 && (
              <div>
                {findings.map((finding) => (
                  <FindingLink key={anchorOf(finding)} finding={finding} />
                ))}
              </div>
            )}
            {findings.length === 0 && <Hint>No rule matched.</Hint>}
            {advice.map((text) => (
              <Hint key={text} text={`Advice: ${text}`} />
            ))}
          </Section>
        </Stack>
        <Origin shown={shown} />
      </Split>
    </>
  );
}
