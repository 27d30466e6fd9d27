import { Checkbox, Radio, Stack, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { ApiError, scopeQueryOf } from '#libs/shared/client';
import type { Draft, DraftDetail, InstallReceipt, Scope } from '#libs/shared/contracts';
import { useOrgIn } from '../../api/org.js';
import { skillPath } from '../../api/paths.js';
import type { Tagged } from '../../api/reads.js';
import { useMayActIn } from '../../api/session.js';
import { nameOfScope } from '../../skill/address.js';
import { FormDialog } from '../../ui/form-dialog.js';
import { useFields } from '../../ui/form.js';

const ORG = 'global';

/** The words for a refusal that one of its boxes can overcome. */
const REFUSALS: Partial<Record<string, string>> = {
  source_conflict: 'A skill has this key already. Tick the box to replace it.',
  held_by_another: "Another author's version of this skill waits for review. Tick the box to replace it.",
  precondition_failed:
    'Someone changed this draft meanwhile, so nothing was published. Read the new text first.',
};

function outcomeOf({ key, version, state }: InstallReceipt): string {
  if (state === 'pending') return `${key} v${version} is held for review.`;
  return `Published ${key} v${version}${state === 'active' ? '' : `, but it is ${state}`}.`;
}

interface AudienceProps {
  draft: Draft;
  to: Scope;
  onChange: (to: Scope) => void;
}

/** Nothing to choose for a draft of the whole org, or for a key that is bound. */
function Audience({ draft: { scope, sourceScope }, to, onChange }: AudienceProps) {
  if (!useMayActIn(ORG) || (scope === ORG && sourceScope)) return null;
  const isNarrow = to !== ORG;
  return (
    <>
      <Radio.Group
        label="Who gets it"
        value={isNarrow ? 'narrow' : ORG}
        onChange={(choice) => onChange(choice === ORG ? ORG : narrowScopeOf({ scope, sourceScope }))}
      >
        <Stack gap="xs" mt="xs">
          <Radio value="narrow" label={sourceScope ? `Agents in ${scope}` : 'Agents in one project'} />
          <Radio value={ORG} label="Every agent in the org" />
        </Stack>
      </Radio.Group>
      {isNarrow && !sourceScope && (
        <TextInput
          label="Project"
          required
          value={scopeQueryOf(to).project ?? ''}
          onChange={({ currentTarget }) => onChange(`project:${currentTarget.value.trim()}`)}
        />
      )}
    </>
  );
}

/** A draft whose source is unknown has no project until someone types one. */
const narrowScopeOf = ({ scope, sourceScope }: Pick<Draft, 'scope' | 'sourceScope'>): Scope =>
  sourceScope ? scope : 'project:';

export function PublishDialog({ shown }: { shown: Tagged<DraftDetail> }) {
  const [draft] = useState(shown);
  const { drafts } = useOrgIn(draft.scope);
  const navigate = useNavigate();
  const [isTaken, setTaken] = useState(false);
  const { values, set, bindCheckbox } = useFields({
    to: draft.edits?.scope ?? narrowScopeOf(draft),
    force: false,
    acceptIncomplete: false,
  });

  async function publish() {
    try {
      return await drafts.publish(draft.key, values, { ifMatch: draft.etag });
    } catch (error) {
      const code = error instanceof ApiError ? error.code : '';
      if (code === 'source_conflict' || code === 'held_by_another') setTaken(true);
      throw REFUSALS[code] ? new Error(REFUSALS[code], { cause: error }) : error;
    }
  }

  function changeAudience(scope: Scope) {
    // Consent to replace one scope's skill does not cover another's.
    set({ to: scope, force: false });
    setTaken(false);
  }

  return (
    <FormDialog
      title={`Publish ${draft.key}`}
      verb="Publish"
      submit={publish}
      done={outcomeOf}
      onSuccess={(receipt) => receipt.state !== 'pending' && void navigate(skillPath(receipt))}
    >
      <Text size="sm">
        {draft.approvalRequired
          ? 'It will be held for review. The draft stays until a reviewer approves it.'
          : draft.edits
            ? `It becomes the next version of ${draft.edits.key}, and the draft goes.`
            : 'It becomes a skill that agents get, and the draft goes.'}
      </Text>
      {!draft.edits && <Audience draft={draft} to={values.to} onChange={changeAudience} />}
      {draft.edits && draft.edits.scope !== draft.sourceScope && (
        <Checkbox
          required
          label={`Give its text to all agents in ${nameOfScope(draft.edits.scope)}, which the skill belongs to`}
        />
      )}
      {draft.incomplete && (
        <Checkbox
          required
          label="Publish it although its text was cut off"
          {...bindCheckbox('acceptIncomplete')}
        />
      )}
      {isTaken && <Checkbox label="Replace the skill that has this key" {...bindCheckbox('force')} />}
    </FormDialog>
  );
}
