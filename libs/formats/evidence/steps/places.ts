// Takes out of a step what tells how a machine is laid out, and whose it is.
import { posix } from 'node:path';
import { setOf } from '#libs/shared/kernel';

export interface Machine {
  /** The workspace, to which paths become relative. */
  root: string;
  home: string;
  user?: string;
}

const ANY_HOME =
  /(?<![\w.~-])(?:\/(?:home|Users)|(?:[A-Za-z]:|\/mnt\/[a-z]|\/[a-z])[\\/]+Users)[\\/]+([^\s\\/'":;|&)]+)/g;
/** These name no one, and are common words of commands. */
const ROLES = setOf(`
  root admin user dev developer app node ubuntu debian runner test tester build builder agent code work home git docker postgres
  deploy jenkins vagrant vscode codespace sandbox claude codex shared public default
`);

const literal = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** It matches with either kind of slash, and takes a slash that follows. */
const folderPattern = (folder: string) =>
  new RegExp(
    String.raw`(?<![\w.~/-])${folder
      .split('/')
      .map(literal)
      .join(String.raw`[\\/]+`)}(?![\w-]|\.\w)([\\/](?=[\w.*@$[]))?`,
    'g',
  );

function relativeTo(text: string, folder: string, path: string): string {
  if (folder.length < 2) return text;
  return text.replace(folderPattern(folder), (_all, slash: string | undefined, at: number) => {
    if (!slash) return path || '.';
    // A program needs its `./`.
    return path ? `${path}/` : at === 0 ? './' : '';
  });
}

/** The home folder that a path lies in, if it is where systems put those. */
export const homeOf = (path: string): string | undefined => [...path.matchAll(ANY_HOME)][0]?.[0];

export class Places {
  private readonly users: RegExp | undefined;

  constructor(private readonly machine: Machine) {
    const { root, home, user } = machine;
    const homes = [home, homeOf(root) ?? ''].map((folder) => posix.basename(folder));
    const names = [user ?? '', ...homes].filter((name) => name.length > 2 && !ROLES.has(name.toLowerCase()));
    const anyName = names.map(literal).join('|');
    this.users = anyName
      ? new RegExp(`(?<=[^A-Za-z\\d])(?<!--)(?:${anyName})(?![A-Za-z\\d])`, 'gi')
      : undefined;
  }

  /** `~/src/web` and the workspace's whole path are one folder. */
  expand(text: string): string {
    const home = homeOf(this.machine.root) ?? this.machine.home;
    return text.replace(/(?<![\w/.-])(?:~|\$HOME|\$\{HOME\})(?=\/)/g, () => home);
  }

  path(path: string): string {
    return this.anonymous(relativeTo(this.expand(path), this.machine.root, '').replace(/^\.\//, ''));
  }

  command(text: string, ranIn: string): string {
    const { root } = this.machine;
    const folder = this.expand(ranIn);
    const isInside = `${folder}/`.startsWith(`${root}/`);
    const near = isInside ? relativeTo(this.expand(text), folder, '') : this.expand(text);
    const up = isInside ? posix.relative(`/${folder}`, `/${root}`) : '$OLDPWD';
    const line = this.anonymous(relativeTo(near, root, up).replace(/^git -C ["']?\.["']? /, 'git '));
    const place = this.path(folder);
    return folder === root ? line : `cd ${/\s/.test(place) ? `"${place}"` : place} && ${line}`;
  }

  private anonymous(text: string): string {
    const { home } = this.machine;
    // Within quotes a shell does not expand `~`.
    const signAt = (all: string, at: number) => (/["=]/.test(all[at - 1] ?? '') ? '$HOME' : '~');
    const own =
      home.length < 2
        ? text
        : text.replace(
            folderPattern(home),
            (_all, slash: string | undefined, at: number) => signAt(text, at) + (slash ?? ''),
          );
    const any = own.replace(ANY_HOME, (_all, _name, at: number) => signAt(own, at));
    return this.users
      ? any.replace(this.users, (name, at: number) =>
          /\w/.test(any[at + name.length] ?? '') ? '${USER}' : '$USER',
        )
      : any;
  }
}
