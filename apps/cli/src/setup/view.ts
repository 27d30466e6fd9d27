import { ALLOWED_TOOLS, HIVE, shellWord } from '#libs/shared/client';
import { AGENT_NAMES } from '#libs/shared/contracts';
import type { Style } from '../terminal/style.js';
import { count } from '../views/words.js';
import type { FileChange } from './plan.js';
import type { SetupPlan, SetupResult } from './setup.js';
import type { UndoPlan, UndoResult } from './undo.js';

const PARTS = {
  hooks: 'hooks that run the client',
  rate: 'a command with which you, and not the model, rate a turn',
  trust: 'your trust in those hooks alone',
  mcp: `the MCP server "${HIVE}"`,
  permissions: `permission to call ${ALLOWED_TOOLS.join(', ')}`,
};
const VERBS = { create: 'Create', edit: 'Edit', delete: 'Delete', none: 'Keep' };

function changeLine({ path, change, parts, replaces }: FileChange): string {
  const what = parts.map((part) => PARTS[part]).join('; ') || "take out Skillhive's entries";
  const detail = change === 'delete' ? 'setup made it' : change === 'none' ? 'it is set up' : what;
  return `${VERBS[change]} ${path}: ${detail}.${replaces ? ' Earlier entries for this server make way, until an undo.' : ''}`;
}

const paragraphs = (style: Style, lines: (string | false | null)[]) =>
  lines.flatMap((line) => (line ? style.prose(line) : []));

export function planView(plan: SetupPlan, style: Style): string[] {
  const { server, org, person, keepsDevice, replaces, deviceFolder, visibility, sharesSteps } = plan;
  const whom = org && person ? `${person} in the org ${org}` : 'whoever signs in through the browser';
  return [
    ...style.prose(`This sets up this machine for ${whom}, at ${server}.`),
    ...style.section(
      'This machine',
      paragraphs(style, [
        replaces && `Undo the set-up for ${replaces}, unless the same person signs in.`,
        keepsDevice
          ? 'Keep its credential.'
          : "Get a credential that acts as you, with no more than an agent's rights.",
        `Store that, and the server's client, in ${deviceFolder}. No agent's settings get a secret.`,
      ]),
    ),
    ...plan.agents.flatMap(({ agent, skills, isSynced, files }) =>
      style.section(
        AGENT_NAMES[agent],
        paragraphs(style, [
          `Sync your skills into ${skills}.`,
          isSynced && 'That takes over from "skillhive sync", and an undo removes its skills too.',
          ...files.map(changeLine),
        ]),
      ),
    ),
    ...style.section(
      `Reported to ${new URL(server).host}`,
      paragraphs(style, [
        "Each turn's prompt and answer, with the secrets that are recognised withheld. " +
          (visibility === 'shared'
            ? 'Everyone in the org can read and search them.'
            : 'They are private: only you, or whoever has the key that you use here, can read them.'),
        sharesSteps &&
          "Each turn's steps, which everyone in the org can read: the commands that worked, with the secrets that " +
            'are recognised redacted, the paths of the files that were edited, and the names of the skills that were loaded.',
        'What your agents search for in the library. The org sees only words that several people searched for in ' +
          'vain. A request that went well helps your own searches, and those of others once several people agree.',
        "Each turn's time, outcome, model, tokens, repository, skills and tools' names, which the org can see.",
        'The outcome is worked out on this machine: from your rating, what you say next, the tests and builds that ' +
          "ran, or the agent's report. Only the outcome and its kind of evidence are sent, also for private turns.",
        "This machine's name, system and agents, and which versions of the org's skills it holds.",
        sharesSteps
          ? "Not reported: your files' contents, and the output of tools."
          : 'Not reported: your files, and the input and output of tools.',
        visibility === 'shared' &&
          !sharesSteps &&
          'To share the commands that worked too, run "skillhive setup --shared".',
      ]),
    ),
    ...style.section('Warnings', paragraphs(style, plan.warnings).map(style.yellow)),
  ];
}

export function setupView({ ok, org, person, agents, client }: SetupResult, style: Style): string[] {
  const problems = agents.flatMap(({ faults }) => faults.map(({ detail, fix }) => `${detail} ${fix}`));
  const warnings = new Set(agents.flatMap((each) => each.warnings));
  return [
    `${ok ? 'Set up' : 'Partly set up'} for ${person.name} in the org ${style.bold(org)}.`,
    ...style.fields(
      agents.map(({ agent, skills, skillCount }) => [
        AGENT_NAMES[agent],
        `${count(skillCount, 'skill')} in ${skills}`,
      ]),
    ),
    ...style.section('Still to mend', paragraphs(style, problems)),
    ...style.section('Warnings', paragraphs(style, [...warnings])),
    '',
    ...style.prose(
      'Start a new session of your agent. After a turn, /rate good or /rate bad ($rate in Codex) says how it went. "skillhive doctor" checks the set-up, and "skillhive setup --undo" takes it back.',
    ),
    style.dim(`Without a skillhive command, use: node ${shellWord(client)}`),
  ];
}

export function undoPlanView({ agents, skills, deviceFolder, server }: UndoPlan, style: Style): string[] {
  return [
    'This takes back what "skillhive setup" did. Your own changes stay.',
    ...agents.flatMap(({ agent, files }) =>
      style.section(AGENT_NAMES[agent], paragraphs(style, files.map(changeLine))),
    ),
    ...style.section(
      'This machine',
      paragraphs(style, [
        ...skills.map((folder) => `Remove the org's skills from ${folder}, and move edited ones aside.`),
        deviceFolder && server && `Deliver the runs that wait, and revoke the credential at ${server}.`,
        deviceFolder && `Delete ${deviceFolder}.`,
      ]),
    ),
  ];
}

export function undoView({ agents, removed, device }: UndoResult, style: Style): string[] {
  const names = agents.map(({ agent }) => AGENT_NAMES[agent]).join(', ');
  return paragraphs(style, [
    `Undone${names && ` for ${names}`}. ${count(removed.length, 'skill folder')} removed.`,
    ...removed.map(({ name, movedTo }) => !!movedTo && `Your edited copy of ${name} is now in ${movedTo}.`),
    !!device?.lostRuns && `${count(device.lostRuns, 'run')} could not be delivered, and will not be.`,
    device &&
      (device.revoked
        ? 'The credential has ended.'
        : `The server could not be reached. The credential is deleted here; revoke the device ${device.id} on the console's Devices page.`),
  ]);
}
