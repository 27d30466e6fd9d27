import { Group, Stack, Text } from '@mantine/core';
import type { LearnAction, LearnResult, Omission } from '#libs/contracts';
import { counted, formatBytes } from '../../ui/format.js';
import { Card, Section } from '../../ui/page.js';
import { Facts, Mono } from '../../ui/text.js';
import { Notice, StatusTag, Tag } from '../../ui/tones.js';
import { WHY_LEFT_OUT, WHY_UNCONFIRMABLE } from './reasons.js';

const ACTIONS: Record<LearnAction, string> = {
  create: 'new',
  unchanged: 'exists already',
  conflict: 'conflicts',
};

/** `names` are those of the request's references, in its order. */
export function LeftOut({ omissions, names }: { omissions: Omission[]; names: string[] }) {
  if (omissions.length === 0) return null;
  const sources = names
    .map((name, index) => ({
      name,
      reasons: omissions.filter((each) => each.index === index).map(({ reason }) => reason),
    }))
    .filter(({ reasons }) => reasons.length > 0);
  return (
    <Section title="Left out">
      {sources.map(({ name, reasons }, index) => (
        <div key={index}>
          <Mono text={name} />
          {[...new Set(reasons)].map((reason) => {
            const times = reasons.filter((other) => other === reason).length;
            return (
              <Text key={reason} size="sm" c="dimmed">
                {WHY_LEFT_OUT[reason]} {times > 1 && `(${times} times)`}
              </Text>
            );
          })}
        </div>
      ))}
    </Section>
  );
}

export function LessonReview({ result, names }: { result: LearnResult; names: string[] }) {
  const { sources, skill, memory, conflicts } = result;
  const audit = (
    <Group gap={4}>
      <StatusTag status={skill.auditVerdict} />
      {skill.auditCodes.map((code) => (
        <Tag key={code}>{code}</Tag>
      ))}
    </Group>
  );
  return (
    <Stack gap="lg">
      <Section title="What would be kept">
        <Card>
          <Facts
            facts={{
              Text: `${formatBytes(sources.selectedBytes)}, from ${sources.provenance.length} of ${counted(names.length, 'source')}`,
              Secrets: sources.redactionCount > 0 ? `${sources.redactionCount} redacted` : 'none found',
              Draft: (
                <>
                  <Mono text={skill.key} /> ({ACTIONS[skill.action]})
                </>
              ),
              Memory: `${formatBytes(memory.summaryBytes)} (${ACTIONS[memory.action]})`,
              Audit: audit,
              Publishing: skill.approvalRequired && 'will need an approval',
            }}
          />
        </Card>
      </Section>
      <LeftOut omissions={sources.omissions} names={names} />
      {conflicts.map((conflict) => (
        <Notice key={conflict} tone="bad" title="This cannot be confirmed">
          {WHY_UNCONFIRMABLE[conflict]}
        </Notice>
      ))}
    </Stack>
  );
}
