import { Group } from '@mantine/core';
import type { Capabilities } from '#libs/shared/contracts';
import { Facts, Hint, Mono } from '../ui/text.js';
import styles from './findings.module.css';

const LABELS: [keyof Capabilities, string][] = [
  ['hooks', 'Runs unasked'],
  ['mcpServers', 'MCP servers'],
  ['lspServers', 'LSP servers'],
  ['alsoRuns', 'Also runs'],
  ['hosts', 'Contacts'],
  ['domains', 'Domains'],
  ['programs', 'Starts'],
  ['envVars', 'Reads'],
  ['allowedTools', 'Allowed tools'],
];

export const countCapabilities = (capabilities: Capabilities | null): number =>
  LABELS.reduce((sum, [kind]) => sum + (capabilities?.[kind]?.length ?? 0), 0);

/** `isNew` draws attention to them. */
export function CapabilityList({ capabilities, isNew }: { capabilities: Capabilities; isNew?: boolean }) {
  if (countCapabilities(capabilities) === 0) {
    return <Hint>The audit saw no host, program, environment variable, hook or allowed tool.</Hint>;
  }
  const chips = (items: string[]) => (
    <Group gap={4}>
      {items.map((item) => (
        <span key={item} className={styles.chip} data-tone={isNew ? 'warn' : 'neutral'}>
          <Mono text={item} />
        </span>
      ))}
    </Group>
  );
  const facts = LABELS.map(
    ([kind, label]) => [label, !!capabilities[kind]?.length && chips(capabilities[kind])] as const,
  );
  return <Facts facts={Object.fromEntries(facts)} />;
}
