import { Box, Group, Text } from '@mantine/core';
import { Lock, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { isPluginKey, type Scope, type SkillOwner } from '#libs/shared/contracts';
import styles from './ui.module.css';

export type Tone = 'neutral' | 'info' | 'good' | 'warn' | 'bad';

const WORDS_OF_TONE = {
  good: [
    'active',
    'approved',
    'pass',
    'passed',
    'success',
    'succeeded',
    'ok',
    'enabled',
    'delivered',
    'completed',
  ],
  warn: ['pending', 'warn', 'stale', 'partial', 'paused', 'skipped', 'asked', 'ungraded'],
  bad: ['blocked', 'block', 'rejected', 'recalled', 'failure', 'failed', 'error', 'timeout', 'rolled_back'],
  info: ['running', 'queued'],
};
const TONES = new Map(
  Object.entries(WORDS_OF_TONE).flatMap(([tone, words]) => words.map((word) => [word, tone as Tone])),
);

export function Tag({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className={styles.tag} data-tone={tone}>
      {children}
    </span>
  );
}

/** A state, status, verdict or outcome, in the API's own word. */
export function StatusTag({ status, tone = TONES.get(status) }: { status: string; tone?: Tone }) {
  return <Tag tone={tone}>{status.replaceAll('_', ' ')}</Tag>;
}

/** Nothing for the org's own scope, which needs no mention. */
export function ScopeTag({ scope }: { scope: Scope | null }) {
  return scope && scope !== 'global' ? <Tag tone="info">{scope.replace(':', ' ')}</Tag> : null;
}

export function TeamTag({ team, restricted }: { team: string; restricted?: boolean }) {
  const Icon = restricted ? Lock : Users;
  return (
    <Tag>
      <Icon size={11} role="img" aria-label={restricted ? 'Restricted to the team' : 'Team'} /> {team}
    </Tag>
  );
}

/** Nothing for what no team owns. */
export function OwnerTag({ owner }: { owner: SkillOwner | null | undefined }) {
  return owner ? <TeamTag {...owner} /> : null;
}

/** Nothing for a skill's key. */
export function PluginTag({ of }: { of: string }) {
  return isPluginKey(of) ? <Tag tone="info">plugin</Tag> : null;
}

interface NoticeProps {
  tone?: Tone;
  title?: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = 'info', title, action, children }: NoticeProps) {
  return (
    <Group className={styles.notice} data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'} gap="sm">
      <Box flex="1 1 14rem" miw={0}>
        {title && (
          <Text size="sm" fw={600}>
            {title}
          </Text>
        )}
        {children}
      </Box>
      {action}
    </Group>
  );
}
