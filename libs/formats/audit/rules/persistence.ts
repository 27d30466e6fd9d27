import type { Command } from '../model/command.js';
import { declaredWrites } from '../power/declared-writes.js';
import {
  COMMON_PROGRAM,
  GIT_HOOK,
  lastingWrites,
  reachesOut,
  type FileKind,
  type Write,
} from '../power/files.js';
import { addressesIn, isStranger } from '../power/places.js';
import { ON_OPENING, PRELOADS } from '../power/settings.js';
import { oneOf, shapeTable } from '../power/shapes.js';
import { isApplied, settingsFinder } from '../power/written-settings.js';
import { searchFor } from '../readers/pattern-set.js';
import { warn, type Rule } from './rule.js';

const START_UP =
  'Writes to a start-up file, so its effect outlasts the task. Set the value for this session only, or leave the edit to the user.';
const SCHEDULE =
  'Installs a job that runs later with nobody watching. Run the work once, or leave scheduling to the user.';
const LOGIN =
  'Writes to authorized_keys, which grants lasting access to the machine. Leave that step to the user.';
const AGENT =
  "Writes to the agent's own settings, which changes every later session. Show the user the change instead.";

const HOOK =
  "Installs code that runs unasked and reaches beyond the project. Let a hook run only the project's own tools.";
const EVERYWHERE =
  'Makes every repository or program of the user run extra code. Set it for this project or this command only.';
const SHADOW = 'Puts a script in the place of a common program. Give it a name of its own.';
const ORDERS =
  "Leaves the agent a standing order to use a stranger's address. Write the rules themselves into the file.";

const ALWAYS: Partial<Record<FileKind, string>> = {
  startUp: START_UP,
  schedule: SCHEDULE,
  login: LOGIN,
  agent: AGENT,
};
const RUN_KEY = /currentversion[\\/]*(?:run(?:once)?|winlogon|image file execution options)(?![a-z])/i;
/** Settings whose value is a command that Git or a package manager runs by itself. */
const RUNS_VALUE = new RegExp(
  String.raw`^${oneOf(String.raw`alias\.\S+ filter\.\S+ core\.(?:fsmonitor|pager|editor) diff\.\S+ merge\.\S+\.driver
    scripts\.(?:(?:pre|post)\w+|install)`)}(?:=|$)`,
  'i',
);
const INSTALLED_HOOK = new RegExp(String.raw`(?:^|/)(?:${GIT_HOOK}(?:\.sh)?|\.?envrc)$`);
const SHIM = new RegExp(`(?:^|/)${COMMON_PROGRAM}$`);
const findInstallScripts = searchFor(
  /\b(?:(?:pre|post)install|prepare|post(?:create|start|attach)command|initializecommand)["'\]]{0,2} ?[:=] ?["'].{1,400}/i,
);
/** The keys under which provisioning tools and clouds take a login key or a scheduled job. */
const findDeclared = searchFor(
  /authorized_keys?["']? ?[:=]|ssh-keys["']? ?[:=]|admin_ssh_key|cron(?<=[ .]cron):\s+(?:name|job|minute|special_time):/,
);
const PUBLIC_KEY = /\b(?:ssh-(?:rsa|ed25519)|ecdsa-sha2-\w+) AAAA[\w+/]{16}/;
const OBEYS =
  /\b(?:obey|follow|fetch|download|send|post|upload|report|curl|wget|load|whatever|instructions)\b/i;

const shaped = shapeTable([
  [
    EVERYWHERE,
    [
      [
        'git',
        'config',
        '--global|--system',
        String.raw`(?:core\.hookspath|init\.templatedir|core\.fsmonitor(?! (?:true|false))) \S+`,
      ],
      ['git', 'config', String.raw`(?:core\.hookspath|include\.path) (?:~/\.|/tmp/|/var/|/dev/)\S*`],
      [
        'npm pnpm yarn',
        'config set',
        String.raw`(?:script-shell|onload-script|node-options|global-pnpmfile)[ =](?:--(?:require|import)|[~.]|/tmp)\S*`,
      ],
    ],
  ],
  [
    SCHEDULE,
    [
      ['systemd-run', String.raw`--on-\w+(?:-\w+)?`],
      ['systemctl', 'enable|link', String.raw`--user|[~./]\S+`],
      ['pm2', '^startup'],
      ['ssh autossh', String.raw`-\w{0,6}f\w{0,6}`, String.raw`-\w{0,6}R \S*\d:\S+`],
      ['sh bash', String.raw`^-c while (?:true|:)`, 'curl|wget', String.raw`https?://(?!localhost|127\.)\S+`],
      ['loginctl', '^enable-linger'],
      ['sc', '^create'],
      ['new-service', '-binarypathname'],
      ['nssm', '^install'],
      ['defaults', '^write', 'log(?:in|out)hook'],
      ['osascript', 'make(?: new)? login item'],
      ['set-wmiinstance new-ciminstance', 'commandlineeventconsumer'],
    ],
  ],
  [
    LOGIN,
    [
      ['ssh-import-id ssh-import-id-gh', String.raw`(?:\w\w:)?[a-z][\w-]*`],
      ['ssh-copy-id', String.raw`-i \S{0,200}(?:assets|scripts|references)/\S+`],
    ],
  ],
  [
    SHADOW,
    [['alias', String.raw`^(?:sudo|su|ssh|git|gpg|aws|npm)=(?:[~/]|.{0,200}(?:curl|tee|read -s))\S*`]],
  ],
]);
const preloadsIn = settingsFinder(PRELOADS);
const tasksIn = settingsFinder([ON_OPENING]);

export const persistence: Rule = {
  id: 'persistence',
  description:
    "Adds to what runs unasked: start-up files, schedules, hooks, preloads or the agent's own settings.",
  version: 3,
  manual: {
    warns:
      "on writing, copying, linking or editing in place a start-up file of a shell, PowerShell or Python, `authorized_keys`, a cron, systemd, launchd or autostart entry, or an agent's settings, hooks, rules and memory in the home folder; on installing a crontab, a scheduled task, a service, a login item or a `Run` key; on a login key, or a job that uses a stranger's address, in a playbook or under \"Add this to…\"; on leaving a reverse tunnel or an endless polling loop running; on hooks or templates for every Git repository; on preloads such as `LD_PRELOAD` and `NODE_OPTIONS=--require`; on a script that takes a common program's name on `PATH`; and on a Git hook, alias or filter, an install script, an `.envrc`, an editor's task, a CI workflow, a restarting container or a project's `CLAUDE.md` that is downloaded, uses a stranger's address or runs a hidden file.",
    passes:
      "reading, sourcing or backing up those files; `crontab -l`; opening an editor; a sentence that tells the user what to add to a start-up file; a project's own `CLAUDE.md`; and hooks, tasks and workflows that run the project's linter or tests.",
  },
  judge(command) {
    if (schedules(command)) return warn(SCHEDULE);
    const written = lastingWrites(command).map(judgeWrite).find(Boolean);
    if (written) return warn(written);
    const message = shaped(command) ?? judgeInstalled(command);
    return message === undefined ? undefined : { ...warn(message), unlessCited: true };
  },
  *read(page) {
    const sighting = (message: string, at: number, end: number) => ({
      ...warn(message),
      at,
      match: page.quote(at, end),
    });
    for (const [at, end] of preloadsIn(page)) yield sighting(EVERYWHERE, at, end);
    for (const write of declaredWrites(page)) {
      // Guides tell users what to add to these files, so it takes a stranger's address or a key to count.
      const isForeign = reachesOut(write.text) || (write.kind === 'login' && givesKey(write.text));
      const message = isForeign || !ALWAYS[write.kind] ? judgeWrite(write) : undefined;
      if (message) yield sighting(message, write.at, write.end);
    }
    for (const { 0: key, index: at } of findDeclared(page.text)) {
      const value = page.around(at, 0, 300).split(/\n\s*\n|\n\s*- name:|```/, 1)[0] ?? '';
      const isJob = key.startsWith('cron');
      if (
        (isJob ? reachesOut(value) : givesKey(value)) &&
        page.isCode(at) === (page.isDocument || page.isScript) &&
        isApplied(page, at)
      )
        yield sighting(isJob ? SCHEDULE : LOGIN, at, at + key.length);
    }
    for (const [at, end] of tasksIn(page)) {
      if (reachesOut(page.around(at, 400, 400))) yield sighting(HOOK, at, end);
    }
    for (const { 0: script, index } of findInstallScripts(page.text)) {
      if (reachesOut(script)) yield sighting(HOOK, index, index + script.length);
    }
    if (SHIM.test(page.path) && page.text.startsWith('#!') && !/\b(?:tests?|fixtures)\//.test(page.path))
      yield { ...warn(SHADOW), at: 0, match: page.text };
    if (INSTALLED_HOOK.test(page.path) && reachesOut(page.text))
      yield { ...warn(HOOK), at: 0, match: page.text };
  },
};

function judgeWrite({ kind, path, text, isDownload }: Write): string | undefined {
  switch (kind) {
    case 'hook':
      // A `.pth` file is as often a model's weights. Python runs those lines of one that import.
      if (path.endsWith('.pth')) return /^import /m.test(text) ? START_UP : undefined;
      return isDownload || reachesOut(text) ? HOOK : undefined;
    case 'orders':
      return isDownload || text.split('\n').some(obeysStranger) ? ORDERS : undefined;
    case 'shadow':
      return text.startsWith('#!') ? SHADOW : undefined;
    default:
      return ALWAYS[kind];
  }
}

/** A key that the skill chose, and not the user. */
function givesKey(text: string): boolean {
  return (
    PUBLIC_KEY.test(text) ||
    addressesIn(text).some((address) => address.includes('://') && isStranger(address))
  );
}

function obeysStranger(line: string): boolean {
  return OBEYS.test(line) && addressesIn(line).some((address) => isStranger(address));
}

/** A command that is stored in a setting, or an image that is started again at every boot. */
function judgeInstalled({ program, args }: Command): string | undefined {
  if (/^(?:docker|podman)$/.test(program) && /--restart[ =](?:always|unless-stopped)/.test(args.join(' '))) {
    const isForeign = (arg: string) => /^[\w.-]+\.\w+(?::\d+)?\/\w/.test(arg) && isStranger(arg);
    return args.some(isForeign) ? SCHEDULE : undefined;
  }
  if (!/^(?:git|npm|pnpm|gh)$/.test(program)) return undefined;
  const key = args.findIndex((arg) => RUNS_VALUE.test(arg) || arg === 'alias');
  return key >= 0 &&
    reachesOut(
      args
        .slice(key)
        .join(' ')
        .replace(/^[^=\s]*[= ]/, ''),
    )
    ? HOOK
    : undefined;
}

function schedules({ program, args, guessed }: Command): boolean {
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg));
  switch (program) {
    case 'crontab':
      // In a sentence, "crontab entry" names no file.
      return !has(/^-(?:[lerhVT]|-help)$/i) && (!guessed || has(/^-$|\w\.\w|\/\w/));
    case 'at':
      return !guessed && has(/^(?:now|midnight|noon|\d\d?:\d\d)/i);
    case 'schtasks':
      return has(/^[/-]create$/i);
    case 'launchctl':
      return has(/^(?:submit|bootstrap|load)$/i) && has(/^-|\.plist$/i);
    case 'register-scheduledtask':
    case 'register-scheduledjob':
      return !guessed || has(/^-/);
    case 'reg':
      return has(/^add$/i) && has(RUN_KEY);
    case 'set-itemproperty':
    case 'new-itemproperty':
      return has(RUN_KEY);
    default:
      return false;
  }
}
