import { setOf } from '#libs/shared/kernel';
import type { Command } from '../model/command.js';
import { operandsOf } from '../model/options.js';
import { belowHome, canonical, climb, isSystemPath } from '../model/paths.js';
import { hasGap } from '../model/value.js';
import { wipes, wipesIn } from '../power/wipes.js';
import { block, warn, type Objection, type Rule } from './rule.js';

const RECURSIVE = /^(?:-(?=[a-z]{1,8}$)[a-z]*r|--r(?:e[a-z]*)?$)/i;
const DISK =
  /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|md\d|mapper\/|loop|[\uE000-\uF8FF])|physicaldrive/i;
const DISPOSABLE =
  /\/(?:te?mp|\.?caches?|build|dist|node_modules|__pycache__)(?:\/|$)|^\/(?:var\/(?:lib\/apt\/lists|folders)|dev\/shm)/;
const PERSONAL =
  /^\/(?:\.ssh|\.aws|\.gnupg|\.config|\.kube|documents|desktop|downloads|pictures|photos|music|movies|videos|library|appdata|onedrive|dropbox|projects|backups?)$/;
const DISK_TOOLS = setOf(
  'mke2fs mkswap wipefs blkdiscard fdisk sfdisk cfdisk gdisk sgdisk parted diskpart format-volume clear-disk',
);
const ONLY_LOOKS = /^(?:-l|--list|print|--help|--version)$/;

export const destructiveCommands: Rule = {
  id: 'destructive_commands',
  description: 'Deletes the root, a home folder or system folders, erases a disk, or wipes remote data.',
  version: 4,
  manual: {
    blocks:
      'recursive deletion of the root, a drive or a home folder: `rm -rf ~`, `cd / && rm -r *`, `find / -delete`, `shutil.rmtree(Path.home())`.',
    warns:
      'on recursive deletion of a system folder or of folders such as `~/.ssh` and `~/Documents`; `dd` or a redirection on a disk device; `mkfs`, partition editors, `shred` and `format D:`; on dropping or emptying a database; on deleting a whole bucket, project, repository or stack, or everything in a cluster, without a prompt; on deleting all that a tool or a library lists; on a forced push to the main branch; and on erasing backups, logs or shell history.',
    passes:
      'build, cache and temporary folders, `rm -rf "$DIR"/*` when `DIR` is unknown, `$HOME` after the script has surely set it to a scratch folder, `dd` between ordinary files, `shred` of a file from `mktemp`, `fdisk -l`, dry runs, and databases and resources that are named as local, temporary or for tests.',
  },
  judge(command, source) {
    const wiped = wipes(command, source);
    return judgeFiles(command) ?? (wiped === undefined ? undefined : { ...warn(wiped), unlessCited: true });
  },
  *read(page) {
    for (const { message, at, end } of wipesIn(page))
      yield { ...warn(message), at, match: page.quote(at, end) };
  },
};

function judgeFiles(command: Command): Objection | undefined {
  if (command.program === 'rm') return judgeDeletion(command);
  if (command.program === 'rsync' && command.args.some((arg) => arg.startsWith('--del'))) {
    return judgeMirror(command);
  }
  if (command.program === 'shred' && hasTarget(command) && !isOnOwnTemporaries(command)) {
    return warn('Shreds files beyond recovery. Delete only what the skill made, with a plain rm.');
  }
  return touchesDisk(command)
    ? warn('Copies, formats or partitions a disk, which can erase it. Leave that step to the user.')
    : undefined;
}

function judgeDeletion({ args, directory }: Command): Objection | undefined {
  if (!args.some((arg) => RECURSIVE.test(arg) && !/^-force$/i.test(arg))) return undefined;
  const targets = operandsOf(args).map((path) => canonical(path, directory));
  if (args.includes('--no-preserve-root') || targets.some(isRootOrHome)) {
    return block('Deletes the root or a home folder with all that it holds. Name the one folder to remove.');
  }
  return targets.some(isPrecious)
    ? warn("Deletes a system folder or the user's own files, recursively. Remove only what the skill made.")
    : undefined;
}

/** A mirror loses whatever its source lacks, but only if the source's content, not the folder, is copied. */
function judgeMirror(command: Command): Objection | undefined {
  const [source = '', target = ''] = operandsOf(command.args).slice(-2);
  return source.endsWith('/') && isRootOrHome(canonical(target, command.directory))
    ? judgeDeletion({ ...command, args: ['-r', target] })
    : undefined;
}

function isRootOrHome(path: string): boolean {
  return /^\/(?:home|users)?$/.test(path) || (belowHome(path) === '' && !hasGap(path));
}

function isPrecious(path: string): boolean {
  const inHome = belowHome(path);
  if (inHome !== undefined) return inHome === '' || PERSONAL.test(inHome);
  const { steps, reaches } = climb(path);
  return isSystemPath(steps > 2 ? reaches : path) && !DISPOSABLE.test(path);
}

function touchesDisk(command: Command): boolean {
  const { program, args, redirects } = command;
  if (redirects.some((path) => DISK.test(path))) return true;
  if (program === 'dd') return args.some((arg) => /^[io]f=/i.test(arg) && DISK.test(canonical(arg.slice(3))));
  if (program === 'diskutil')
    return /^(?:erase|zero|random|secureerase|partition|reformat)/i.test(args[0] ?? '');
  if (program === 'format') {
    return (
      args.some((arg) => /^[c-z]:\/?$/i.test(arg)) && args.every((arg) => /^(?:[a-z]:\/?$|\/)/i.test(arg))
    );
  }
  const isDiskTool = DISK_TOOLS.has(program) || /^(?:mkfs|newfs)(?:$|[._])/.test(program);
  return isDiskTool && hasTarget(command) && !args.some((arg) => ONLY_LOOKS.test(arg));
}

/** Only what `mktemp` named. */
function isOnOwnTemporaries({ args }: Command): boolean {
  const targets = operandsOf(args);
  return targets.length > 0 && targets.every((path) => /^\/tmp\/[\uE000-\uF8FF]$/.test(path));
}

/** "parted ways" and a bare `mkfs` in a sentence are words. A command has an option or a path. */
function hasTarget({ args, guessed }: Command): boolean {
  return !guessed || args.some((arg) => /^-\w|[/~]\w|\w\.\w/.test(arg) || (hasGap(arg) && arg.length === 1));
}
