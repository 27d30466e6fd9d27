import { join } from 'node:path';
import { SKILL_FILE } from '#libs/formats/skill-format';
import { isObject } from '#libs/shared/kernel';
import { hasOption } from '../../runner/known-agents.js';
import { readManaged } from '../../setup/managed.js';
import { placeOf } from '../../setup/places.js';
import { SettingsFile } from '../../setup/settings-file.js';
import { namesIn } from './home.js';
import { valuesOf, type Launch } from './launch.js';

const FEATURES_OFF = ['hooks', 'plugins', 'apps', 'memories'];
const PERMISSION_OPTIONS = [
  '-s',
  '--sandbox',
  '--approve-for-me',
  '--dangerously-bypass-approvals-and-sandbox',
];

function skillsOffIn(folders: string[]): string {
  const files = folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name, SKILL_FILE)));
  return `skills.config=[${files.map((file) => `{path=${JSON.stringify(file)},enabled=false}`).join(',')}]`;
}

/**
 * `CODEX_HOME` stays, since the login and the provider are there, and what else it holds is switched off.
 * Skills in `~/.agents` are hidden by the trial's home.
 */
export function codexLaunch({ args, env, model }: Launch): Launch {
  const { home, mcp } = placeOf('codex', env);
  const managed = readManaged('codex');
  const config = hasOption(args, '--ignore-user-config') ? {} : new SettingsFile(mcp).settings;
  const servers = [config, ...managed.files].flatMap(({ mcp_servers: all }) =>
    Object.entries(isObject(all) ? all : {}).filter(([, one]) => isObject(one) && (one.command ?? one.url)),
  );
  const overrides = [
    ...FEATURES_OFF.map((feature) => `features.${feature}=false`),
    ...servers.map(([name]) => `mcp_servers.${name}.enabled=false`),
    skillsOffIn([home, managed.folder].map((folder) => join(folder, 'skills'))),
    'notify=[]',
  ];
  const set = (name: string) =>
    valuesOf(args, '-c', '--config').flatMap((one) =>
      one.startsWith(`${name}=`) ? one.slice(name.length + 1) : [],
    );
  const choosesPermissions = hasOption(args, ...PERMISSION_OPTIONS) || set('sandbox_mode').length > 0;
  const chosen = valuesOf(args, '-m', '--model').at(-1);
  const named =
    chosen ??
    model ??
    set('model')
      .at(-1)
      ?.replace(/^["']|["']$/g, '') ??
    config.model;
  // Options before `exec` would be lost to those after it. Words before them belong to a wrapper.
  const options = args.findIndex((arg) => arg.startsWith('-'));
  return {
    args: [
      ...(args.includes('exec') ? args : args.toSpliced(options < 0 ? args.length : options, 0, 'exec')),
      ...['--json', '--skip-git-repo-check', '--ephemeral'].filter((flag) => !hasOption(args, flag)),
      ...(choosesPermissions ? [] : ['--sandbox', 'workspace-write']),
      ...(model && !chosen ? ['--model', model] : []),
      ...overrides.flatMap((override) => ['-c', override]),
    ],
    env: { ...env, CODEX_HOME: namesIn(home).length > 0 ? home : env.CODEX_HOME },
    model: typeof named === 'string' ? named : undefined,
  };
}
