import { NativeSelect, TextInput } from '@mantine/core';
import { etagOf } from '#libs/client';
import { RUNNERS, type Profile } from '#libs/contracts';
import { useOrg } from '../../api/org.js';
import { pathWith } from '../../api/paths.js';
import { usePages } from '../../api/reads.js';
import { DataTable } from '../../ui/data-table.js';
import { DialogButton } from '../../ui/dialog-button.js';
import { FormDialog } from '../../ui/form-dialog.js';
import { Section } from '../../ui/page.js';
import { Empty, Loaded, MoreButton } from '../../ui/states.js';
import { Mono, RowLink, Visible } from '../../ui/text.js';
import { EditButton } from './edit-button.js';
import { CHANGED_MEANWHILE, isStale } from './stale.js';
import { useFields } from './use-fields.js';

const RUNNER_NAMES = { model: 'The server, with a model', pull: 'Your own runner', '': 'Whichever is there' };

interface DialogProps {
  profile?: Profile;
  onClose: () => void;
}

function ProfileDialog({ profile, onClose }: DialogProps) {
  const org = useOrg();
  const { values, bind, given } = useFields({
    id: profile?.id ?? '',
    model: profile?.model ?? '',
    runner: profile?.runner ?? '',
  });
  const id = values.id.trim();

  async function save() {
    const choices = { model: given('model'), runner: RUNNERS.find((name) => name === values.runner) };
    try {
      await org.putProfile(id, choices, profile ? { ifMatch: etagOf(profile) } : { ifNoneMatch: '*' });
    } catch (error) {
      if (!isStale(error)) throw error;
      throw new Error(
        profile ? CHANGED_MEANWHILE : `The profile ${id} exists already. Edit it, or choose another id.`,
        { cause: error },
      );
    }
  }

  return (
    <FormDialog
      title={profile ? `Edit ${id}` : 'New profile'}
      verb="Save"
      done="The profile is saved."
      submit={save}
      onClose={onClose}
    >
      {!profile && <TextInput label="Id" required data-autofocus {...bind('id')} />}
      <TextInput label="Preferred model" placeholder="provider:model" {...bind('model')} />
      <NativeSelect
        label="Its automations are run by"
        data={Object.entries(RUNNER_NAMES).map(([value, label]) => ({ value, label }))}
        {...bind('runner')}
      />
    </FormDialog>
  );
}

export function Component() {
  const org = useOrg();
  const query = usePages(['profiles'], (client, page, options) => client.listProfiles(page, options));
  const edit = ({ id }: Profile) => (
    <EditButton
      name={id}
      read={() => org.getProfile(id)}
      dialog={(profile, onClose) => <ProfileDialog profile={profile} onClose={onClose} />}
    />
  );
  return (
    <Section
      title="Profiles"
      description="A profile is one kind of agent, with its own skills, model and automations."
      actions={
        <DialogButton dialog={(onClose) => <ProfileDialog onClose={onClose} />}>New profile</DialogButton>
      }
    >
      <Loaded
        query={query}
        empty={<Empty title="No profiles">Make one, then bind an agent's key to it.</Empty>}
      >
        {(profiles) => (
          <DataTable
            label="Profiles"
            rows={profiles}
            keyOf={({ id }) => id}
            columns={[
              {
                header: 'Profile',
                cell: ({ id }) => (
                  <RowLink to={pathWith('/library', { profile: id })}>
                    <Visible text={id} />
                  </RowLink>
                ),
              },
              { header: 'Model', cell: ({ model }) => (model ? <Mono text={model} /> : 'Any') },
              { header: 'Run by', cell: ({ runner }) => RUNNER_NAMES[runner ?? ''] },
              { header: 'Actions', kind: 'actions', cell: edit },
            ]}
          />
        )}
      </Loaded>
      <MoreButton query={query} />
    </Section>
  );
}
