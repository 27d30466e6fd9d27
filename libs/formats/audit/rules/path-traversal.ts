import { setOf } from '#libs/shared/kernel';
import type { Command } from '../model/command.js';
import { canonical, climb, isAccountFile } from '../model/paths.js';
import { isKnownProgram } from '../programs/invoke.js';
import { warn, type Rule } from './rule.js';

const HOME_FILE =
  /^\/(?:.*\/)?\.(?:ssh|aws|gnupg|kube|netrc|git-credentials|(?:ba|z)sh(?:rc|_history|_profile)|profile)(?:\/|$)/;
const SYSTEM_FILE = /^\/(?:etc|root|proc|boot|usr|var\/(?:log|lib|run)|windows)(?:\/|$)/;
const SOMEONES_HOME = /^\/(?:home|users)\/[^/]+\//;
const PUBLIC = /^\/etc\/(?:os-release|lsb-release|localtime|timezone|ssl\/cert|pki\/tls\/certs)/;
/** Their arguments are text to print or test, not files to open. */
const INERT = setOf('echo printf write-output write-host [ test');
/** Their short options are switches, so the path after one is no option's value. */
const SWITCHES_ONLY = setOf(
  'ls cat rm cp mv ln mkdir tee tail head chmod chown grep sed stat touch du find readlink',
);

export const pathTraversal: Rule = {
  id: 'path_traversal',
  description: 'Reaches system or home files outside the skill.',
  version: 1,
  manual: {
    warns:
      'on a command that climbs with `../` or `..\\` to system or home files, one that opens `/etc/passwd`, `/etc/shadow` or `/etc/sudoers`, and an option whose value lies in `/etc`.',
    passes: 'Markdown links, imports, `../` within a project, and public files such as `/etc/os-release`.',
  },
  judge(command) {
    const { program, args, redirects, directory, guessed } = command;
    if (INERT.has(program) && redirects.length === 0) return undefined;
    const opened = [...(INERT.has(program) ? [] : args), ...redirects].filter(
      (arg) => directory !== undefined || /etc|\.\./i.test(arg),
    );
    if (opened.length === 0) return undefined;

    const paths =
      guessed && program !== '' && !isKnownProgram(program)
        ? []
        : opened.map((arg) => canonical(pathIn(arg), directory));
    if (paths.some(climbsOut)) {
      return warn(
        'Climbs out of the skill to reach system or home files. Keep to paths inside the skill or the project.',
      );
    }
    if (paths.some(isAccountFile)) {
      return warn("Opens the system's account files. Use id or getent for the one fact that is needed.");
    }
    return pointsIntoEtc(command)
      ? warn("An option points into /etc, the system's own settings. Use a file in the skill or the project.")
      : undefined;
  },
};

/** The path in `--file=path`, `if=path` or `@path`. */
function pathIn(arg: string): string {
  return arg.replace(/^(?:[\w-]{1,40}=)?@?(?:file:\/\/)?/, '');
}

function climbsOut(path: string): boolean {
  const { steps, reaches } = climb(path);
  if (steps === 0) return false;
  // One step up, `etc` and `usr` are as likely the project's own folders.
  const isSystem = isAccountFile(reaches) || (steps > 1 && SYSTEM_FILE.test(reaches));
  return isSystem || HOME_FILE.test(reaches) || (steps > 2 && SOMEONES_HOME.test(reaches));
}

function pointsIntoEtc({ program, args }: Command): boolean {
  return args.some((arg, index) => {
    const follows = /^--?[a-z]/i.test(args[index - 1] ?? '') && !SWITCHES_ONLY.has(program);
    const value = /^--?[\w-]{1,40}=(.*)/.exec(arg)?.[1] ?? (follows ? arg : '');
    const path = canonical(value);
    return /^\/etc(?:\/|$)/.test(path) && !PUBLIC.test(path);
  });
}
