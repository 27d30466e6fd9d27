import { Button } from '@mantine/core';
import { useRead } from '../../api/reads.js';
import { DiffView } from '../../skill/diff-view.js';
import type { FindingActions } from '../../skill/findings.js';
import { counted } from '../../ui/format.js';
import { Section } from '../../ui/page.js';
import { Loaded } from '../../ui/states.js';
import { useUrlState } from '../../ui/url-state.js';
import type { ReviewCase } from './review-case.js';

function describe({ skill, waits, base, files }: ReviewCase): string {
  if (waits === 'flagged') return 'No file has changed. Those with findings are shown whole.';
  const count = counted(files.length, 'file');
  if (!base) return `There is nothing to compare it with, so this is the whole skill: ${count}.`;
  if (base.scope !== skill.scope) {
    const wider = base.scope === 'global' ? 'the org' : base.scope.replace(':', ' ');
    return `${count}, against version ${base.version} of ${wider}, which it would replace in this scope.`;
  }
  return `${count}, against version ${base.version}${waits ? ', the last one approved' : ''}.`;
}

export function Changes({ shown, actionsOf }: { shown: ReviewCase; actionsOf: FindingActions }) {
  const { key, version, audit } = shown.skill;
  const [since] = useUrlState('since');
  const [compare, setCompare] = useUrlState('compare');
  const isSince = !!since && compare === 'since';
  const lately = useRead(
    ['diff since', key, since, version],
    (org, options) => org.skills.diff(key, { from: Number(since), to: version }, options),
    { enabled: isSince },
  );
  const toggle = since && (
    <Button variant="default" onClick={() => setCompare(isSince ? null : 'since')}>
      {isSince ? 'Show the whole change' : `Show what changed since version ${since}`}
    </Button>
  );
  const description = isSince
    ? `Only what changed since version ${since}. A decision covers the whole change.`
    : describe(shown);
  const comments = { findings: audit.findings, actionsOf };
  return (
    <Section title="Changes" description={description} actions={toggle}>
      {isSince ? (
        <Loaded query={lately}>{({ files }) => <DiffView files={files} {...comments} />}</Loaded>
      ) : (
        <DiffView files={shown.files} {...comments} />
      )}
    </Section>
  );
}
