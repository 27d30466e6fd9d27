import { Checkbox, Group, Radio, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import { useState } from 'react';
import {
  DEFAULT_TIMING,
  describeEvals,
  EVALS_TIMEOUT_MS,
  timingOf,
  type Automation,
  type AutomationEvals,
  type Timing,
} from '#libs/shared/contracts';
import { useOrg } from '../../api/org.js';
import { useSession } from '../../api/session.js';
import { useMerge } from '../../merge/use-merged-save.js';
import { FormDialog } from '../../ui/form-dialog.js';
import { ProfileField } from '../../automation/profile-field.js';
import { useFields, wordsIn } from '../../ui/form.js';
import { TimingFields } from './timing-fields.js';

interface Props {
  /** Without it, the dialog makes a new one. */
  edited?: Automation;
  onSaved?: (automation: Automation) => void;
}

type Fields = Timing & Pick<Automation, 'name' | 'profileId'>;

/** Without `enabled`, so that saving does not undo a pause. */
const fieldsOf = ({ name, profileId, ...rest }: Automation): Fields => ({
  name,
  profileId,
  ...timingOf(rest),
});

const evaluating = (evals: AutomationEvals) => `evals of ${describeEvals(evals)}`;

/** Stands for the stored prompt or evals in a merge, so that two changes to them conflict. */
const promptOf = (automation?: Automation) =>
  automation?.evals
    ? evaluating(automation.evals)
    : `the text with the digest ${automation?.promptSha256.slice(0, 12)}`;

export function AutomationDialog({ edited, onSaved }: Props) {
  const { automations } = useOrg();
  const { profile } = useSession();
  const { values, set, bind, bindCheckbox } = useFields({
    ...(edited ? fieldsOf(edited) : { ...DEFAULT_TIMING, name: '', schedule: '', profileId: profile ?? '' }),
    prompt: '',
    enabled: true,
    evaluates: !!edited?.evals,
    skills: edited?.evals?.skills?.join(', ') ?? '',
    held: !!edited?.evals?.held,
  });
  const { prompt, enabled, evaluates, skills, held, ...fields } = values;
  const keys = wordsIn(skills);
  const evals = evaluates ? { skills: keys.length > 0 ? keys : undefined, held } : undefined;
  const hasStoredPrompt = !!edited && !edited.evals;
  const id = edited?.id ?? '';
  const [opened] = useState(() => ({ ...fields, prompt: promptOf(edited) }));
  const described = evals ? evaluating(evals) : prompt ? 'the text above' : opened.prompt;
  const work = evals ? { evals } : { prompt };
  const save = useMerge({
    read: () => automations.get(id),
    fieldsOf: (now) => ({ ...fieldsOf(now), prompt: promptOf(now) }),
    write: (merged, options) =>
      automations.save(
        id,
        { ...merged, prompt: undefined, ...(described !== opened.prompt && work) },
        options,
      ),
  });
  const submit = () =>
    edited
      ? save(opened, { ...fields, prompt: described })
      : automations.create({ ...fields, ...work, enabled });

  function chooseWork(evaluates: boolean) {
    set({ evaluates, timeoutMs: evaluates ? EVALS_TIMEOUT_MS : DEFAULT_TIMING.timeoutMs });
  }

  return (
    <FormDialog
      title={edited ? 'Edit automation' : 'New automation'}
      verb={edited ? 'Save' : 'Create'}
      done={edited ? 'Saved the automation.' : 'Created the automation.'}
      size="lg"
      submit={submit}
      onSuccess={onSaved}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput label="Name" data-autofocus required {...bind('name')} />
        <ProfileField required value={fields.profileId} onChange={(profileId) => set({ profileId })} />
        <TextInput
          label="Schedule"
          description="Cron fields, or “weekdays at 9am”."
          required
          {...bind('schedule')}
        />
        <TextInput label="Time zone" description="Such as Europe/Berlin." required {...bind('timezone')} />
      </SimpleGrid>
      <Radio.Group
        label="Each run"
        value={evaluates ? 'evals' : 'prompt'}
        onChange={(kind) => chooseWork(kind === 'evals')}
      >
        <Group mt={4}>
          <Radio value="prompt" label="Asks the agent" />
          <Radio value="evals" label="Evaluates skills" />
        </Group>
      </Radio.Group>
      {evaluates ? (
        <>
          <TextInput
            label="Skills"
            description="Their keys. Leave it empty for every skill that has a suite. Only a runner started with --evals takes these runs."
            {...bind('skills')}
          />
          <Checkbox
            label="Their held versions too"
            description="A runner takes those only if it was started with --unapproved."
            {...bindCheckbox('held')}
          />
        </>
      ) : (
        <Textarea
          label="Prompt"
          description={
            hasStoredPrompt
              ? 'Leave it empty to keep the stored one, which only its runner is shown.'
              : 'It is not shown again, and must hold no secret.'
          }
          rows={4}
          resize="vertical"
          required={!hasStoredPrompt}
          {...bind('prompt')}
        />
      )}
      {/* Its inputs keep their own text, and the choice above resets the timeout. */}
      <TimingFields key={String(evaluates)} timing={fields} onChange={set} />
      {!edited && <Checkbox label="Enable it now" {...bindCheckbox('enabled')} />}
    </FormDialog>
  );
}
