import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Link } from 'react-router';
import type { DeviceRequest } from '#libs/shared/contracts';
import { useAction } from '../../api/action.js';
import { useClient, useSession } from '../../api/session.js';
import { submitting, useFields } from '../../ui/form.js';
import { Failure } from '../../ui/states.js';
import { Facts, Mono, Time, Visible } from '../../ui/text.js';
import { Notice } from '../../ui/tones.js';
import { AuthLayout } from './auth-layout.js';
import styles from './sign-in.module.css';

function Decision({ code, request }: { code: string; request: DeviceRequest }) {
  const { signIn } = useClient();
  const { name, role, org } = useSession();
  const decide = useAction((confirm: boolean) => signIn.decideDeviceLogin(code, confirm), {
    showsError: true,
  });
  if (decide.isSuccess) {
    return decide.variables ? (
      <Notice tone="good" title="The CLI is logged in">
        You can go back to your terminal.
      </Notice>
    ) : (
      <Notice tone="neutral" title="The login was refused">
        That CLI has no access.
      </Notice>
    );
  }
  return (
    <>
      <Facts
        facts={{
          Machine: <Mono text={request.client} />,
          Address: <Mono text={request.address} />,
          Asked: <Time at={request.createdAt} />,
          'Acts as': <Visible text={role ? `${name} (${role})` : name} />,
          Org: org?.slug,
        }}
      />
      <Text size="sm" c="dimmed">
        If you ran setup, the machine keeps only an agent's rights, and this login ends when setup does.
      </Text>
      <Notice tone="warn">
        Confirm only a login that you began yourself. If somebody sent you this code, refuse.
      </Notice>
      <Failure error={decide.error} />
      <Group grow gap="xs">
        <Button size="sm" disabled={decide.isPending} onClick={() => decide.mutate(false)}>
          Refuse
        </Button>
        <Button variant="filled" size="sm" disabled={decide.isPending} onClick={() => decide.mutate(true)}>
          Confirm
        </Button>
      </Group>
    </>
  );
}

function CodeForm() {
  const { signIn } = useClient();
  const { values, bind } = useFields({ code: '' });
  const find = useMutation({ mutationFn: (userCode: string) => signIn.findDeviceLogin(userCode) });
  if (find.isSuccess) return <Decision code={find.variables} request={find.data} />;
  return (
    <form onSubmit={submitting(() => find.mutate(values.code))}>
      <Stack gap="sm">
        <TextInput
          label="The code in your terminal"
          className={styles.code}
          placeholder="XXXX-XXXX"
          required
          withAsterisk={false}
          maxLength={16}
          autoFocus
          autoComplete="off"
          spellCheck={false}
          {...bind('code')}
        />
        <Failure error={find.error} />
        <Button variant="filled" type="submit" size="sm" loading={find.isPending}>
          Continue
        </Button>
      </Stack>
    </form>
  );
}

export function Component() {
  const { org } = useSession();
  return (
    <AuthLayout title="Log the CLI in" foot={<Link to="/">Go to the console</Link>}>
      {org ? (
        <CodeForm />
      ) : (
        <Text size="sm">
          You are signed in as the operator, who belongs to no org. Sign out, and sign in to the org.
        </Text>
      )}
    </AuthLayout>
  );
}
