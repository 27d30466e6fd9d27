import { Stack, Tabs, Title } from '@mantine/core';
import { Link } from 'react-router';
import {
  CONNECTABLE,
  connectionFor,
  managedConnectionFor,
  normalizeUrl,
  type Connectable,
  type ManagedOptions,
  type Place,
} from '#libs/shared/client';
import { AGENT_NAMES } from '#libs/shared/contracts';
import { useRead } from '../../api/reads.js';
import { isOrgOwner, useSession } from '../../api/session.js';
import { useTeams } from '../../teams/use-teams.js';
import { Section } from '../../ui/page.js';
import { Picker } from '../../ui/picker.js';
import { ScopePicker } from '../../ui/scope-picker.js';
import { Snippet } from '../../ui/snippet.js';
import { Loaded } from '../../ui/states.js';
import { Hint } from '../../ui/text.js';
import { useUrlOption } from '../../ui/url-state.js';
import { mayOpen } from './entries.js';

const NAMES: Record<Connectable, string> = { ...AGENT_NAMES, mcp: 'Any MCP client' };

const MODES = {
  managed: { label: 'All machines', options: {} },
  lockdown: { label: 'All machines, locked down', options: { lockdown: true } },
  windows: { label: 'All Windows machines', options: { windows: true } },
  'windows-lockdown': {
    label: 'All Windows machines, locked down',
    options: { windows: true, lockdown: true },
  },
} satisfies Record<string, { label: string; options: ManagedOptions }>;

type Mode = keyof typeof MODES;

const MODE_NAMES = Object.keys(MODES) as Mode[];

interface Choice {
  agent: Connectable;
  place: Place;
  team: string | undefined;
  mode: Mode | undefined;
}

function snippetsFor({ agent, place, team, mode }: Choice) {
  if (mode && agent !== 'mcp') return managedConnectionFor(agent, place, MODES[mode].options).snippets;
  // Only the key names the team. It then brings that team's view wherever it is used.
  const key = connectionFor(agent, { ...place, team }).snippets.find(({ id }) => id === 'key');
  return connectionFor(agent, place).snippets.map((snippet) => (snippet.id === key?.id ? key : snippet));
}

function Steps(choice: Choice) {
  const makesKeys = mayOpen(useSession(), { needs: 'org.admin' });
  const snippets = snippetsFor(choice);
  const keyHint = makesKeys ? (
    <>
      You can also make it under <Link to="/settings/keys">Keys</Link>.
    </>
  ) : (
    'Only an owner of the org can make one.'
  );
  return (
    <Stack gap="lg">
      {snippets.map(({ id, title, note, text }) => (
        <div key={id}>
          <Title order={3}>{title}</Title>
          <Hint mb={6}>
            {note} {id === 'key' && keyHint}
          </Hint>
          <Snippet text={text} label={`the ${id} snippet`} />
        </div>
      ))}
    </Stack>
  );
}

/** A key of no team is served the whole library, so someone in a team is shown how to get that team's. */
function useKeysTeam() {
  const session = useSession();
  const own = (session.teams ?? []).map(({ team }) => team);
  const all = (useTeams().data ?? []).map(({ id }) => id);
  const isOwner = isOrgOwner(session);
  const teams = isOwner ? all : own;
  const [team = isOwner ? undefined : own[0], setTeam] = useUrlOption('for', teams);
  const picker = teams.length > 0 && (
    <Picker
      aria-label="Team"
      any={isOwner ? 'No team' : undefined}
      data={teams.map((value) => ({ value, label: `team ${value}` }))}
      value={team}
      onChange={setTeam}
    />
  );
  return { team, picker };
}

export function Component() {
  const [agent = 'claude-code', setAgent] = useUrlOption('agent', CONNECTABLE);
  const [mode, setMode] = useUrlOption('push', MODE_NAMES);
  const isManaged = !!mode && agent !== 'mcp';
  const { team, picker } = useKeysTeam();
  const query = useRead(['place'], async (client, options): Promise<Place> => {
    const { org, project, profile, publicUrl } = await client.folders.index(options);
    const server = normalizeUrl(publicUrl ?? location.origin);
    return { server, org: org.slug, project: project ?? undefined, profile: profile ?? undefined };
  });
  return (
    <Section
      title="Connect an agent"
      description="No snippet holds a secret."
      actions={
        <>
          {agent !== 'mcp' && (
            <Picker
              aria-label="Machines"
              any="One machine"
              data={MODE_NAMES.map((value) => ({ value, label: MODES[value].label }))}
              value={mode}
              onChange={setMode}
            />
          )}
          {!isManaged && picker}
          {!isManaged && <ScopePicker />}
        </>
      }
    >
      <Tabs value={agent} onChange={setAgent}>
        <Tabs.List>
          {CONNECTABLE.map((name) => (
            <Tabs.Tab key={name} value={name} px="xs">
              {NAMES[name]}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={agent} pt="md">
          <Loaded query={query}>
            {(place) => <Steps agent={agent} place={place} team={team} mode={mode} />}
          </Loaded>
        </Tabs.Panel>
      </Tabs>
    </Section>
  );
}
