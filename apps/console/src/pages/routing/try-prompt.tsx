import { Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useOrg } from '../../api/org.js';
import { Card, Section } from '../../ui/page.js';
import { Failure } from '../../ui/states.js';
import { Tag } from '../../ui/tones.js';
import { FAMILY_NAMES } from './families.js';
import { Verdict } from './model-table.js';

/** A prompt may hold a secret, so it stays out of the URL. */
export function TryPrompt({ workspaces }: { workspaces: string[] }) {
  const org = useOrg();
  const [prompt, setPrompt] = useState('');
  const [workspace, setWorkspace] = useState('');
  const {
    mutate,
    data: route,
    error,
    isPending,
  } = useMutation({
    mutationFn: () => org.runs.route({ prompt, workspace: workspace.trim() || undefined }),
  });
  return (
    <Section title="Try a prompt">
      <Card>
        <Stack gap="sm">
          <form
            onSubmit={(event) => {
              event.preventDefault();
              mutate();
            }}
          >
            <Group gap="xs" align="flex-end">
              <TextInput
                size="xs"
                flex="3 1 16rem"
                label="Prompt"
                placeholder="Fix the flaky login test"
                required
                withAsterisk={false}
                autoComplete="off"
                value={prompt}
                onChange={({ currentTarget }) => setPrompt(currentTarget.value)}
              />
              <TextInput
                size="xs"
                flex="1 1 10rem"
                label="Workspace"
                placeholder="None"
                list="workspaces"
                value={workspace}
                onChange={({ currentTarget }) => setWorkspace(currentTarget.value)}
              />
              <Button type="submit" loading={isPending}>
                Choose a model
              </Button>
            </Group>
            <datalist id="workspaces">
              {workspaces.map((known) => (
                <option key={known} value={known} />
              ))}
            </datalist>
          </form>
          <Failure error={error} />
          <Text component="div" size="sm" c="dimmed" role="status">
            {route ? (
              <>
                <Tag>{FAMILY_NAMES[route.family]}</Tag> <Verdict route={route} />
              </>
            ) : (
              'No model is called, and the prompt is not stored.'
            )}
          </Text>
        </Stack>
      </Card>
    </Section>
  );
}
