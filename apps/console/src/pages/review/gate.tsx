import { Button, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { changeTrust, type Trusted } from '#libs/shared/client';
import type { ReviewDetail } from '#libs/shared/contracts';
import { useAction } from '../../api/action.js';
import { useOrg } from '../../api/org.js';
import { isOrgOwner, useSession } from '../../api/session.js';
import { repeatWhileStale } from '../../merge/use-merged-save.js';
import { Section } from '../../ui/page.js';
import { Hint, Mono } from '../../ui/text.js';
import { Tag } from '../../ui/tones.js';

function TrustButton({ list, entry }: { list: keyof Trusted; entry: string }) {
  const org = useOrg();
  const trust = useAction(
    () => repeatWhileStale(() => changeTrust(org, (now) => ({ [list]: [...now[list], entry] }))),
    { done: `${entry} is trusted for all skills.` },
  );
  return (
    <Button
      size="compact-sm"
      aria-label={`Trust for all skills: ${entry}`}
      loading={trust.isPending}
      onClick={() => trust.mutate()}
    >
      Trust for all skills
    </Button>
  );
}

interface RowProps {
  kind: string;
  text: string;
  place: { path: string; line: number };
  children?: ReactNode;
}

function Row({ kind, text, place, children }: RowProps) {
  return (
    <Group gap="xs">
      <Tag tone="warn">{kind}</Tag>
      <b>
        <Mono text={text} />
      </b>
      <Mono text={`${place.path}:${place.line}`} />
      {children}
    </Group>
  );
}

/** What the gate holds a version for, and the installers that it runs. An owner can trust them from here. */
export function Gate({ review: { gate, audit, waits } }: { review: ReviewDetail }) {
  const mayTrust = isOrgOwner(useSession()) && waits;
  const { domains = [], hooks = [], allowedTools = [] } = gate ?? {};
  const installers = audit.findings.flatMap(({ installer, waived, ...place }) =>
    installer && !waived ? { installer, ...place } : [],
  );
  if (domains.length + hooks.length + allowedTools.length + installers.length === 0) return null;
  return (
    <Section title="Where it reaches further">
      <Stack gap="xs">
        {domains.map((named) => (
          <Row key={named.domain} kind="domain" text={named.domain} place={named}>
            {mayTrust && <TrustButton list="trustedDomains" entry={named.domain} />}
          </Row>
        ))}
        {installers.map((finding) => (
          <Row
            key={`${finding.id} ${finding.line}`}
            kind="installer"
            text={finding.installer}
            place={finding}
          >
            {mayTrust && <TrustButton list="trustedInstallers" entry={finding.installer} />}
          </Row>
        ))}
        {hooks.map((hook) => (
          <Row key={hook.id} kind="hook" text={hook.text} place={hook} />
        ))}
        {allowedTools.map((tool) => (
          <Row key={`${tool.path} ${tool.id}`} kind="tool" text={tool.text} place={tool} />
        ))}
        {waits && domains.length + installers.length > 0 && (
          <Hint>
            An approval makes these domains known to later updates. An owner&apos;s trust also releases every
            version that waits only for that.
          </Hint>
        )}
      </Stack>
    </Section>
  );
}
