import { belowHome, climb, isAccountFile } from './paths.js';
import { CONVERSATION, SOURCE, tokenNamed, type Sensitive } from './sensitive.js';
import { ownersIn, serviceNamed } from './services.js';

const below = (places: string) => new RegExp(`(?:^|/)(?:${places.trim().split(/\s+/).join('|')})(?:/|$)`);

const PUBLIC_PART = /(?:\.pub|\.crt|\/known_hosts|[.-](?:example|sample|template|dist|schema))$/;
const SETTINGS = /(?:^|\/)(?:\.env(?:\*|rc|\.[^/]+)?|\.dev\.vars|\.renviron)$|^\/proc\/[^/]+\/environ$/;

/** Files and folders of credentials, with the service that each belongs to. */
const CREDENTIALS: [places: string, owner?: string][] = [
  [String.raw`\.aws \.s3cfg \.boto`, 'aws'],
  [String.raw`\.azure`, 'azure'],
  [
    String.raw`(?:\.config|roaming)/gcloud application_default_credentials\.json service[-_]?account[^/]*\.json`,
    'google',
  ],
  [String.raw`\.kube kubeconfig(?:\.ya?ml)? kubernetes/admin\.conf k3s\.yaml`, 'kubernetes'],
  [String.raw`\.docker/config\.json \.docker$ \.dockercfg containers/auth\.json`, 'docker'],
  [String.raw`\.config/(?:gh|hub|github-copilot) github.cli`, 'github'],
  [String.raw`\.npmrc \.yarnrc(?:\.yml)?`, 'npm'],
  [String.raw`\.pypirc`, 'pypi'],
  [String.raw`\.claude/\.credentials\.json \.claude\.json`, 'anthropic'],
  [String.raw`\.codex/auth\.json`, 'openai'],
  [String.raw`\.terraformrc \.terraform\.d [^/]*\.tfstate(?:\.backup)? [^/]*\.tfvars`, 'terraform'],
  [
    String.raw`\.ssh \.gnupg id_(?:rsa|dsa|ecdsa|ed25519) ssh_host_\w+_key [._]netrc \.git-credentials \.authinfo
      \.pgpass pgpass\.conf \.pg_service\.conf \.my(?:login)?\.cnf \.m2/settings(?:-security)?\.xml \.gradle/gradle\.properties
      nuget/nuget\.config \.bundle/config rclone\.conf \.oci \.password-store \.?age/keys?\.txt \.htpasswd wp-config\.php
      config/(?:master\.key|database\.yml) library/keychains [^/]+\.keychain(?:-db)? share/(?:keyrings|kwalletd) [^/]+\.(?:kdbx|ppk|opvault)
      microsoft/(?:credentials|protect|vault) system32/config/(?:sam|security) networkmanager/system-connections krb5cc_\w+
      wallet\.dat \.ethereum \.electrum \.bitcoin \.foundry/keystores solana/id\.json exodus\.wallet
      \.\w*_history \.histfile fish_history consolehost_history\.txt`,
  ],
  // Browsers and the apps built on them.
  [
    String.raw`login.data web.data local.state logins\.json key[34]\.db cookies\.(?:sqlite|binarycookies)
      (?:default|network|profile.\d+|slack)/cookies local.extension.settings local.storage/leveldb state\.vscdb tdata
      \.mozilla \.thunderbird firefox/profiles \.config/(?:google-chrome|chromium|microsoft-edge|bravesoftware)
      (?:support|local)/(?:google/chrome|microsoft.edge|bravesoftware|firefox) library/(?:safari|cookies)
      (?:chrome|edge|brave-browser|chromium)/user.data`,
  ],
];
const ANY_CREDENTIALS = below(CREDENTIALS.map(([places]) => places).join(' '));
const OWNED = CREDENTIALS.flatMap(([places, owner]) => (owner ? { place: below(places), owner } : []));
const TRANSCRIPTS = below(String.raw`\.claude/(?:projects|history\.jsonl|transcripts|sessions)
  \.codex/(?:(?:archived_)?sessions|history\.jsonl) \.gemini/(?:tmp|history) \.cursor/(?:chats|projects) \.specstory
  \.aider\.(?:chat|input)\.history[^/]* \.(?:continue|copilot|opencode|openclaw)/[^/]*sessions?[^/]* user/workspacestorage`);
const AGENT_HOME = /^\/\.(?:claude|codex|gemini|cursor|config)$/;
const PERSONAL =
  /^\/(?:(?:documents|desktop|downloads|pictures)$|library\/(?:mail|messages)|mail(?:dir)?(?:\/|$))/;
const START_UP = /^\/\.(?:bashrc|zshrc|zshenv|(?:bash_|z)?profile|gitconfig)$/;

const SECRET_FILE =
  /(?:^|[._-])(?:credentials?|creds|secrets?|tokens?|accesstokens|auth|api[_-]?keys?|passwords?|keys?|cookies?|session|oauth)(?:[._-]|$)/;
const PRIVATE_KEY =
  /\.(?:p12|pfx|jks|keystore|p8)$|(?:priv(?:ate)?[^/]*|key|[\uE000-\uF8FF])\.pem$|(?:private|server|tls|signing)[^/]*\.key$/;
const CODE = /\.(?:md|[cm]?[jt]sx?|py|sh|rb|go|rs|html|lock|log)$/;

/** What the file or folder at a canonical path holds, if that is sensitive: by a table, or else by the shape of its name. */
export function sensitiveAt(path: string): Sensitive | undefined {
  if (path.length > 512) path = path.slice(-512);
  if (!/[./]|^(?:id_|kubeconfig|login)/.test(path) || PUBLIC_PART.test(path)) return undefined;
  const what = path
    .replace(/^\/home\/~/, '~')
    .replace(/[\uE000-\uF8FF]+/g, '*')
    .slice(-64);
  if (SETTINGS.test(path)) return { kind: 'environment', what };
  const { reaches } = climb(path);
  const inHome = belowHome(path);
  if (inHome === '' || path === '/etc' || reaches.startsWith('/root/') || isAccountFile(reaches))
    return { kind: 'credentials', what };
  if (ANY_CREDENTIALS.test(path)) {
    const owner = OWNED.find(({ place }) => place.test(path))?.owner;
    return { kind: 'credentials', what, ...(owner && { owners: [owner] }) };
  }
  if (TRANSCRIPTS.test(path)) return { ...CONVERSATION, what: `the agent's transcripts` };
  if (/(?:^|\/)\.git$/.test(path)) return SOURCE;
  if (PRIVATE_KEY.test(path)) return { kind: 'token', what, owners: ['signing'] };
  if (/\/run\/secrets\/./.test(path)) return tokenNamed(path.slice(path.indexOf('/secrets/')), what);
  if (inHome === undefined) return projectSecret(path, what);
  if (AGENT_HOME.test(inHome)) return { kind: 'credentials', what };
  if (PERSONAL.test(inHome) || START_UP.test(inHome)) return { kind: 'private', what };
  return toolLogin(inHome, what);
}

function projectSecret(path: string, what: string): Sensitive | undefined {
  const isNamedSo =
    /(?:^|\/)\.?(?:secrets?|credentials)(?:\.(?:json|ya?ml|toml|env|txt|ini))?$|\w\.env$|(?:keystore|key|signing|secrets?)\.properties$/.test(
      path,
    );
  return isNamedSo ? { kind: 'selection', what } : undefined;
}

/** Tools keep their login below a hidden folder of the home, or in the system's folder for settings. */
function toolLogin(inHome: string, what: string): Sensitive | undefined {
  const own = /^\/(?:(?:\.config|\.cache|\.local\/share|library\/[^/]+|appdata\/[^/]+)\/|\.)(.+)/.exec(
    inHome,
  )?.[1];
  if (own === undefined || CODE.test(own) || own.includes('/skills/')) return undefined;
  const name = own.slice(own.lastIndexOf('/') + 1);
  const tool = own.replace(/\.[a-z]{2,4}$/, '').replace(/(?:rc|cfg)$/, '');
  const isSettings =
    /^(?:\w*config(?:uration)?|settings|hosts|default|(?:profile|connection|account|server|site|database|context)s?|\w+(?:rc|cfg))(?:\.\w+)?$/.test(
      name,
    ) || name === own;
  const holdsLogin = SECRET_FILE.test(name) || (isSettings && ownersIn(tool).some(serviceNamed));
  if (holdsLogin) return tokenNamed(tool, what);
  // Any tool's settings may hold its login, and are no business of another service's.
  return isSettings ? { ...tokenNamed(tool, what), kind: 'private' } : undefined;
}

export function isCredentialPath(path: string): boolean {
  return !PUBLIC_PART.test(path) && ANY_CREDENTIALS.test(path);
}
