import { Button, Group, Modal, Text } from '@mantine/core';
import { useEffect } from 'react';
import { useBeforeUnload, useBlocker } from 'react-router';
import { holdPage } from '../api/session.js';

/** While it is rendered, leaving the page asks first. */
export function LeaveGuard() {
  const blocker = useBlocker(
    ({ currentLocation, nextLocation }) => currentLocation.pathname !== nextLocation.pathname,
  );
  useEffect(holdPage, []);
  useBeforeUnload((event) => event.preventDefault());
  if (blocker.state !== 'blocked') return null;
  return (
    <Modal opened onClose={() => blocker.reset()} title="Discard your changes?">
      <Text size="sm">They have not been saved.</Text>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" data-autofocus onClick={() => blocker.reset()}>
          Keep editing
        </Button>
        <Button color="red" onClick={() => blocker.proceed()}>
          Discard
        </Button>
      </Group>
    </Modal>
  );
}
