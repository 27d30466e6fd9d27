import {
  ActionIcon,
  Button,
  Input,
  NativeSelect,
  PasswordInput,
  SimpleGrid,
  Stack,
  TextInput,
} from '@mantine/core';
import { Plus, X } from 'lucide-react';
import { useState, type ChangeEvent } from 'react';
import { MEMBER_ROLES, type GroupRole, type MemberRole, type SsoSettings } from '#libs/contracts';
import { useOrg } from '../../api/org.js';
import { useSession } from '../../api/session.js';
import { FormDialog } from '../../ui/form-dialog.js';
import { Notice } from '../../ui/tones.js';
import styles from './sign-in.module.css';

export interface TaggedSettings extends SsoSettings {
  etag: string | undefined;
}

const NEW_ROW: GroupRole = { group: '', role: 'viewer' };

function GroupRoles({ rows, onChange }: { rows: GroupRole[]; onChange: (rows: GroupRole[]) => void }) {
  return (
    <Input.Wrapper
      label="Roles by group"
      labelElement="div"
      description="A person gets the highest role among their groups."
    >
      <Stack gap="xs" mt={6}>
        {rows.map((row, index) => {
          const change = (part: Partial<GroupRole>) =>
            onChange(rows.map((old) => (old === row ? { ...row, ...part } : old)));
          return (
            <div key={index} className={styles.groupRole}>
              <TextInput
                aria-label={`Group ${index + 1}`}
                placeholder="A group at your provider"
                value={row.group}
                onChange={(event) => change({ group: event.currentTarget.value })}
              />
              <NativeSelect
                aria-label={`Role of group ${index + 1}`}
                data={MEMBER_ROLES}
                value={row.role}
                onChange={(event) => change({ role: event.currentTarget.value as MemberRole })}
              />
              <ActionIcon
                variant="subtle"
                color="gray"
                aria-label={`Remove group ${index + 1}`}
                onClick={() => onChange(rows.filter((old) => old !== row))}
              >
                <X size={14} />
              </ActionIcon>
            </div>
          );
        })}
        <Button
          variant="default"
          w="fit-content"
          leftSection={<Plus size={14} />}
          onClick={() => onChange([...rows, { ...NEW_ROW }])}
        >
          Add a group
        </Button>
      </Stack>
    </Input.Wrapper>
  );
}

export function SsoDialog({ settings, onClose }: { settings: TaggedSettings; onClose: () => void }) {
  const org = useOrg();
  const { kind } = useSession();
  const { provider } = settings;
  const [groupRoles, setGroupRoles] = useState(provider?.groupRoles ?? [{ ...NEW_ROW }]);
  const [form, setForm] = useState({
    issuer: provider?.issuer ?? '',
    clientId: provider?.clientId ?? '',
    clientSecret: '',
    scopes: provider?.scopes.join(' ') ?? 'profile email',
    groupsClaim: provider?.groupsClaim ?? 'groups',
    defaultRole: provider?.defaultRole ?? '',
  });
  const field = (name: keyof typeof form) => ({
    value: form[name],
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      setForm({ ...form, [name]: event.currentTarget.value }),
  });
  const issuer = form.issuer.trim();
  const keepsSecret = !!provider?.hasClientSecret && issuer === provider.issuer;
  const save = () =>
    org.members.saveSso(
      {
        issuer,
        clientId: form.clientId.trim(),
        clientSecret: form.clientSecret.trim() || (keepsSecret ? undefined : null),
        scopes: form.scopes.split(/[\s,]+/).filter(Boolean),
        groupsClaim: form.groupsClaim.trim(),
        groupRoles: groupRoles
          .map(({ group, role }) => ({ group: group.trim(), role }))
          .filter(({ group }) => group),
        defaultRole: MEMBER_ROLES.find((role) => role === form.defaultRole) ?? null,
      },
      { ifMatch: settings.etag },
    );
  return (
    <FormDialog
      title="Single sign-on"
      verb="Save"
      size="lg"
      done="Single sign-on is saved."
      submit={save}
      onClose={onClose}
    >
      <TextInput
        label="Issuer"
        type="url"
        placeholder="https://login.example.com"
        required
        data-autofocus
        {...field('issuer')}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput label="Client ID" required autoComplete="off" {...field('clientId')} />
        <PasswordInput
          label="Client secret"
          placeholder={keepsSecret ? 'Stored; type to replace it' : 'None for a public client'}
          autoComplete="new-password"
          {...field('clientSecret')}
        />
        <TextInput label="Scopes" description="Some providers need groups here." {...field('scopes')} />
        <TextInput
          label="Groups claim"
          description="In the ID token or in userinfo."
          required
          {...field('groupsClaim')}
        />
      </SimpleGrid>
      <GroupRoles rows={groupRoles} onChange={setGroupRoles} />
      <NativeSelect
        label="Everyone else"
        description="A role here admits anybody who has an account at the provider."
        data={[{ value: '', label: 'may not enter' }, ...MEMBER_ROLES]}
        {...field('defaultRole')}
      />
      {provider && issuer !== provider.issuer ? (
        <Notice tone="warn">A new issuer signs every member out. Its people count as new members.</Notice>
      ) : (
        kind === 'member' && <Notice tone="warn">These roles hold at once, for you too.</Notice>
      )}
    </FormDialog>
  );
}
