import { Button, Checkbox, Text } from '@mantine/core';
import { useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { allPages, ApiError, scopeQueryOf } from '#libs/client';
import type { Draft, InstallReceipt } from '#libs/contracts';
import { useOrg } from '../../api/org.js';
import { reviewPath, skillPath } from '../../api/paths.js';
import { useRead } from '../../api/reads.js';
import { useCan } from '../../api/session.js';
import { FormDialog } from '../../ui/form-dialog.js';
import { Notice } from '../../ui/tones.js';
import type { TaggedDraft } from './tagged-draft.js';

/** The server's words for these speak of flags and ETags. */
const REFUSALS: Partial<Record<string, string>> = {
  source_conflict: 'A skill has this key already. Tick the box to replace it.',
  precondition_failed:
    'Someone changed this draft meanwhile, so nothing was published. Read the new text first.',
};

function outcomeOf({ key, version, state }: InstallReceipt): string {
  if (state === 'pending') return `${key} v${version} is held for review.`;
  return `Published ${key} v${version}${state === 'active' ? '' : `, but it is ${state}`}.`;
}

export function PublishDialog({ shown, onClose }: { shown: TaggedDraft; onClose: () => void }) {
  const [draft] = useState(shown);
  const { drafts } = useOrg().in(scopeQueryOf(draft.scope));
  const navigate = useNavigate();
  const [isTaken, setTaken] = useState(false);
  const [force, setForce] = useState(false);

  async function publish() {
    try {
      return await drafts.publish(draft.key, { force }, { ifMatch: draft.etag });
    } catch (error) {
      const code = error instanceof ApiError ? error.code : '';
      if (code === 'source_conflict') setTaken(true);
      throw REFUSALS[code] ? new Error(REFUSALS[code], { cause: error }) : error;
    }
  }

  return (
    <FormDialog
      title={`Publish ${draft.key}`}
      verb="Publish"
      submit={publish}
      done={outcomeOf}
      onSuccess={(receipt) => receipt.state !== 'pending' && void navigate(skillPath(receipt))}
      onClose={onClose}
    >
      <Text size="sm">
        {draft.approvalRequired
          ? 'It will be held for review. The draft stays until a reviewer approves it.'
          : 'It becomes a skill that agents get, and the draft goes.'}
      </Text>
      {isTaken && (
        <Checkbox
          label="Replace the skill that has this key"
          checked={force}
          onChange={() => setForce(!force)}
        />
      )}
    </FormDialog>
  );
}

/** A draft does not say that it was published and is held. The catalog does. */
export function HeldNotice({ draft: { key, scope, bundleHash } }: { draft: Draft }) {
  const { data } = useRead(
    ['held skills'],
    (org, options) => allPages((page) => org.skills.list({ ...page, state: 'pending' }, options)),
    { enabled: useCan('history.read') },
  );
  const held = data?.items.find((skill) => skill.key === key && skill.scope === scope);
  if (held?.digest !== bundleHash) return null;
  const link = (
    <Button component={Link} to={reviewPath(held, { version: held.version })} variant="default">
      Open the review
    </Button>
  );
  return (
    <Notice tone="warn" title={`Held for review as version ${held.version}`} action={link}>
      No agent gets it yet. The draft stays until a reviewer approves it.
    </Notice>
  );
}
