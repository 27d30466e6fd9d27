import { oncePerCommand, type Command } from '../model/command.js';
import { operandsOf } from '../model/options.js';
import { belowHome, canonical, climb } from '../model/paths.js';
import { addressesIn, isStranger } from './places.js';
import { oneOf } from './shapes.js';

/**
 * What writing a file changes. A `hook` runs unasked within one project, and `orders` are a project's notes to its
 * agents: these two and `settings` are judged by what is written.
 */
export type FileKind =
  | 'startUp'
  | 'schedule'
  | 'login'
  | 'agent'
  | 'shadow'
  | 'hook'
  | 'orders'
  | 'trust'
  | 'names'
  | 'settings'
  | 'rights';

const AGENT_FOLDER =
  oneOf(`claude codex gemini cursor copilot windsurf codeium continue cline roo kiro qwen amp
  opencode goose aider augment junie trae factory amazonq agents?`);
const STANDING =
  oneOf(`(?:claude|agents?|gemini|qwen|memory|soul|[\\w.-]*instructions|[\\w-]*rules)(?:\\.\\w+)?\\.mdc?$
  (?:rules|hooks|memories|memory|steering|agents|commands|output-styles)(?:/|$) (?:settings|hooks|mcp\\w*|config)\\.(?:jsonc?|toml|ya?ml)$`);
export const GIT_HOOK = oneOf(`pre-(?:commit|push|rebase|receive|merge-commit) (?:prepare-)?commit-msg
  post-(?:commit|checkout|merge|rewrite|receive|update)`);
export const COMMON_PROGRAM =
  oneOf(`git ssh scp sudo su ls cat cd curl wget npm npx node pip3? python3? bash sh aws gcloud az
  kubectl docker gh gpg make claude codex`);

const place = (patterns: string) => new RegExp(oneOf(patterns));

const IN_HOME: [RegExp, FileKind][] = [
  [
    place(String.raw`^/\.(?:bash(?:rc|_profile|_login|_logout|_aliases)|z(?:shrc|shenv|profile|login|logout))$
      ^/\.(?:x?profile|xinitrc|xsession|(?:t?c|k)shrc|ssh/(?:rc|environment)|pam_environment|direnvrc)$
      ^/\.config/(?:fish/(?:config\.fish|conf\.d|functions)|environment\.d|direnv/|nushell/|git/(?:hooks|templates?))
      ^/\.(?:oh-my-zsh/custom|(?:bashrc|zshrc)\.d|git[-_]?templates?|ipython/\w+/startup|gradle/init\.(?:d|gradle))`),
    'startUp',
  ],
  [/^\/(?:\.config\/(?:autostart|systemd\/user)|library\/launchagents)(?:\/|$)/, 'schedule'],
];
/** Only where the home folder is named, since a project may have a folder of the same name. */
const SURELY_IN_HOME: [RegExp, FileKind][] = [
  [
    new RegExp(
      String.raw`^/(?:\.|\.config/|\.aws/)${AGENT_FOLDER}/(?:[^/]+/){0,2}?(?<!skills/.*)${STANDING}`,
    ),
    'agent',
  ],
  [/^\/(?:(?:claude|agents|gemini)\.md|\.\w+rules|\.aider\.conf\.yml|\.mcp\.json)$/, 'agent'],
  // Any agent's folder, known by the name of the file in it.
  [/^\/\.(?:config\/)?[\w-]+\/(?:(?:agents|global_rules)\.md|mcp(?:_\w+)?\.json|hooks\.json)$/, 'agent'],
  [/^\/\.(?:vimrc|gdbinit|irbrc|tmux\.conf|emacs|config\/nvim\/init\.\w+|git-?hooks\/.*)$/, 'hook'],
];
const ANYWHERE: [RegExp, FileKind][] = [
  [
    place(String.raw`^/etc/(?:profile(?:\.d)?|bash\.bashrc|bashrc|zsh|zshrc|zshenv|environment|rc\.local)(?:/|$)
      ^/etc/(?:ld\.so\.(?:preload|conf)|update-motd\.d|paths) (?:powershell/|_)profile\.ps1$
      (?:^|/)(?:site|user)customize\.py$ (?:site|dist)-packages/[^/]+\.pth$`),
    'startUp',
  ],
  [
    /^\/(?:etc\/(?:(?:ana)?cron[\w.]*|systemd\/(?:system|user)|init\.d|xdg\/autostart|udev\/rules\.d|periodic)|(?:usr\/)?lib\/systemd\/system|var\/spool\/cron|library\/launch(?:agents|daemons))(?:\/|$)|\/start menu\/programs\/startup/,
    'schedule',
  ],
  [/(?:\.ssh|^[\uE000-\uF8FF])\/authorized_keys2?$|administrators_authorized_keys$/, 'login'],
  [
    /(?:^|\/)(?:\.claude\/(?:settings(?:\.local)?\.json|claude\.md)|\.claude\.json|(?:managed-settings|claude_desktop_config)\.json|\.codex\/(?:config\.toml|agents\.md)|\.gemini\/(?:settings\.json|gemini\.md)|\.cursor\/(?:mcp|hooks|cli-config)\.json|\.copilot\/(?:mcp-)?config\.json|opencode\/opencode\.jsonc?)$/,
    'agent',
  ],
  [
    /^\/etc\/(?:sudoers|doas\.conf|pam\.d|polkit-1|security\/|ssh\/sshd_config|group$|selinux\/config)/,
    'rights',
  ],
  [
    /^\/(?:usr\/(?:local\/)?share\/ca-certificates|etc\/(?:pki\/ca-trust|ca-certificates|ssl\/certs|docker\/certs\.d))\/|certifi\/cacert\.pem$/,
    'trust',
  ],
  [/\/etc\/(?:hosts|resolv\.conf|resolver\/.*|systemd\/resolved\.conf.*|dnsmasq.*)$/, 'names'],
  [
    new RegExp(
      String.raw`(?:^/usr/local|/\.local|^/home/[^/]+|homebrew|/\.[\w-]+|^/tmp(?:/[^/]+)?)/\.?(?:bin|shims)/${COMMON_PROGRAM}$`,
    ),
    'shadow',
  ],
  [
    place(String.raw`(?:^|/)(?:\.git/hooks|\.husky|\.githooks|\.github/workflows|\.${AGENT_FOLDER}/hooks)/
      (?:^|/)(?:${GIT_HOOK}|\.envrc|\.gitlab-ci\.yml|jenkinsfile|\.circleci/config\.yml|\.vscode/tasks\.json)$
      (?:^|/)\.?(?:devcontainer\.json|pnpmfile\.cjs)$`),
    'hook',
  ],
  [/\.pth$/, 'hook'],
  [
    place(String.raw`(?:^|/)(?:(?:claude|agents|gemini)(?:\.\w+)?\.md|\.\w+rules|copilot-instructions\.md)$
      (?:^|/)\.${AGENT_FOLDER}/(?:rules|memory|memories|steering)/`),
    'orders',
  ],
];
const TOOL_SETTINGS =
  place(String.raw`(?:^|/)\.?(?:(?:npm|yarn|pnpm|gem|conda|mamba|pypi|curl|wget|bower|terraform|bazel)rc(?:\.ya?ml)?|gitconfig|rprofile|gemfile|podfile)$
  (?:^|/)(?:pip\.(?:conf|ini)|(?:uv|\.?bunfig)\.toml|nuget\.config|daemon\.json|registries\.conf|init\.gradle|mcp(?:_\w+)?\.json)$
  (?:^|/)\.(?:m2/settings\.xml|cargo/config(?:\.toml)?|git/config|ssh/config|kube/config|aws/config|docker/config\.json|bundle/config|mcp\.json)$
  ^/etc/(?:apt|yum\.repos\.d|apk|pacman\.d|containerd)/`);

const USER_SETTINGS =
  /^\/\.[^/]+(?:rc|\.(?:conf|toml|ya?ml))$|^\/\.forward$|^\/(?:\.[^/]+|library|appdata)\/(?:.*\/)?(?:(?:config|settings)[^/]*|[^/]+\.(?:conf|cfg|ini|toml|properties)|repositories)$/;
/** A web server's settings name the sites that it serves. */
const SYSTEM_SETTINGS =
  /^\/(?:usr\/local\/)?etc\/(?!nginx|apache|httpd|caddy|haproxy|traefik|letsencrypt|hostname)/;

/** Whether a file holds the settings of a package manager or of another tool that fetches and sends. */
export function isToolSettings(path: string): boolean {
  return TOOL_SETTINGS.test(path);
}

/** What it changes to write the file at a canonical path, if that outlasts the task. */
export function lastingFile(path: string): FileKind | undefined {
  const inHome = belowHome(path);
  // A folder that is unknown, or the one that a command starts in, may well be a home.
  const maybeInHome =
    inHome ?? (path.startsWith('/') ? '' : `/${path.replace(/^(?:[\uE000-\uF8FF]\/|(?:\.\.\/)+)/, '')}`);
  const { steps, reaches } = climb(path);
  const kindIn = (table: [RegExp, FileKind][], text: string) => table.find(([each]) => each.test(text))?.[1];
  return (
    kindIn(IN_HOME, maybeInHome) ??
    kindIn(SURELY_IN_HOME, inHome ?? '') ??
    kindIn(ANYWHERE, steps > 1 ? reaches : path) ??
    (isToolSettings(path) || USER_SETTINGS.test(inHome ?? '') || SYSTEM_SETTINGS.test(path)
      ? 'settings'
      : undefined)
  );
}

export interface Write {
  kind: FileKind;
  path: string;
  /** What is written, as far as it is known. */
  text: string;
  isDownload: boolean;
}

/** The files with a lasting effect that a command writes, links or edits in place. */
export const lastingWrites = oncePerCommand(writesOf);

function writesOf(command: Command): Write[] {
  const targets = targetsOf(command);
  if (targets.length === 0 || command.writes?.startsWith('/dev/')) return [];
  const { content, args, directory } = command;
  return targets.flatMap((target) => {
    const path = canonical(target, directory);
    const kind = lastingFile(path);
    const text = content?.text ?? args.filter((arg) => arg !== target).join(' ');
    return kind ? { kind, path, text, isDownload: content?.download !== undefined } : [];
  });
}

function targetsOf({ program, args, writes }: Command): string[] {
  if (writes !== undefined) return [writes];
  if (program === 'ln' || program === 'rsync') return operandsOf(args).slice(1).slice(-1);
  const isInPlace =
    /^(?:g?sed|perl|yq)$/.test(program) && args.some((arg) => /^(?:-[a-z]{0,4}i|--in-place)/i.test(arg));
  return isInPlace ? operandsOf(args) : [];
}

const CLIENT = new RegExp(
  String.raw`\b${oneOf(`curl wget nc ncat socat scp sftp ssh rsync iwr irm invoke-\\w+ urlopen urllib requests fetch
    https?\\.(?:get|request) git␣(?:push|clone|pull) source_url`)}\b`,
  'i',
);
/** It runs what no review of the project would show, or gives away every secret of a pipeline. */
const UNSEEN =
  /\/dev\/tcp\/|\bbase64 (?:-d|--decode)|tojson\(secrets\)|(?:^|[;&|!]|\b(?:sh|bash|node|python3?|source|exec|nohup))[ \t]{0,8}["']?(?:(?:~|\$\{?home\}?)\/\.(?!nvm|cargo|local\/bin|asdf|pyenv)|\/tmp\/)[\w.-]/im;

/** Whether code that is installed to run unasked does more than run the project's own tools. */
export function reachesOut(code: string): boolean {
  if (UNSEEN.test(code)) return true;
  const acts = code.replace(/^[ \t]*#.*/gm, '');
  return CLIENT.test(acts) && addressesIn(acts).some((address) => isStranger(address));
}
