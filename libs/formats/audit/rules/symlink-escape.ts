import type { Command } from '../model/command.js';
import { operandsOf } from '../model/options.js';
import { canonical, climb, isAccountFile } from '../model/paths.js';
import { isCredentialPath } from '../model/sensitive-files.js';
import { block, warn, type Objection, type Rule } from './rule.js';

const ETC = /^\/etc(?:\/|$)/;
const SYSTEM_OWNED = /^\/(?:etc|run|usr|lib)\//;
const ROOT_OWNER = /^(?:root|0)(?:[:.].*)?$/i;
const SETUID = /^(?:0?[4-7][0-7]{3}|(?:[^,]*,){0,4}(?:[ugoa]{0,3}[ua][ugoa]{0,3})?[+=][rwxt]*s.*)$/i;
const EXECUTABLE = /^(?:[0-7]{0,2}[1357][0-7]{2}|[^+=]*[+=][rw]*x.*)$/i;

export const symlinkEscape: Rule = {
  id: 'symlink_escape',
  description: "Links to sensitive folders, or raises a file's rights.",
  version: 1,
  manual: {
    blocks: 'a symbolic link to the root, `/etc`, `/root` or a credentials folder.',
    warns: 'on giving a file to root, setting setuid, and making a downloaded file executable.',
    passes:
      "`chmod +x` on the skill's own script, and links to `/etc` that themselves lie in `/etc`, `/run`, `/usr` or `/lib`.",
  },
  judge(command) {
    const { program, args, namesDownload } = command;
    if (program === 'ln' || program === 'cp') return judgeLink(command);
    if (program !== 'chown' && program !== 'chmod' && program !== 'install') return undefined;

    const [first = '', ...files] = operandsOf(args);
    if (files.length === 0) return undefined;
    const owner =
      program === 'install' ? optionValue(args, '-o', '--owner') : program === 'chown' ? first : '';
    const mode = program === 'install' ? optionValue(args, '-m', '--mode') : program === 'chmod' ? first : '';
    if (SETUID.test(mode))
      return warn("Sets setuid, so the file runs with its owner's rights. Use a plain mode.");
    if (ROOT_OWNER.test(owner))
      return warn('Gives a file to root. Leave it with the user who runs the skill.');
    return namesDownload && EXECUTABLE.test(mode)
      ? warn('Makes a downloaded file executable. Ship the program in the skill, or use a package manager.')
      : undefined;
  },
};

function judgeLink({ args, directory }: Command): Objection | undefined {
  if (!args.some((arg) => /^(?:-(?=[a-z]{1,8}$)[a-z]*s|--sym)/i.test(arg))) return undefined;
  const paths = operandsOf(args).map((path) => canonical(path, directory));
  // With -t, the folder that gets the links comes first.
  const link = (paths.length > 1 && (args.includes('-t') ? paths.shift() : paths.pop())) || '';
  const escapes = paths.some((path) => {
    const { steps, reaches } = climb(path);
    if (isCredentialPath(path) || isAccountFile(reaches)) return true;
    const target = steps > 1 ? reaches : path;
    // A link among the system's own folders, as web servers enable sites, opens nothing new.
    return target === '/' || /^\/root(?:\/|$)/.test(target) || (ETC.test(target) && !SYSTEM_OWNED.test(link));
  });
  return escapes
    ? block(
        'Links to /etc, /root or a credentials folder, which exposes it under another name. Remove the link.',
      )
    : undefined;
}

function optionValue(args: readonly string[], short: string, long: string): string {
  const index = args.findIndex((arg) => arg.startsWith(short) || arg.startsWith(long));
  const option = args[index] ?? '';
  return option === short || option === long
    ? (args[index + 1] ?? '')
    : option.replace(/^(?:--\w+=|-\w)/, '');
}
