import { setOf } from '#libs/shared/kernel';
import type { Call } from '../model/machine.js';
import { ENVIRONMENT, sensitiveVariable, type Sensitive } from '../model/sensitive.js';
import { ownersIn } from '../model/services.js';

/** Programs that keep the secrets of other services. */
const STORES = setOf(
  `security secret-tool keyring kwallet-query pass gopass passage op bw bws rbw lpass keepassxc-cli dcli keeper vault bao
  doppler infisical chamber berglas credstash akeyless cmdkey vaultcmd get-secret get-storedcredential get-azkeyvaultsecret`,
);
/** Words of a command that ask for an item, and so are no part of its name. */
const ASKING = setOf(
  `find generic internet get show read lookup item kv view reveal fetch access versions latest data op value plain secretsmanager
  ssm parameter keyvault vault private shared login username string text notes tsv raw json field fields secrets asplaintext`,
);
const FORMATTING =
  /^(?:-[aon]|--(?:output|query|format|region|profile|project|namespace|vault-name|account))$/;

const WHOLE_STORE =
  /^\S+ (?:.* )?(?:dump(?:-keychain)?|export|download|list items|search|\/list\S*)(?: |$)|^\S+ secrets$/;
const ITEM_OF_A_CLOUD =
  /get-secret-value|get-parameters?\b.*--with-decryption|secrets? (?:show|get|download|read|reveal|versions access)\b|get secrets?[ /][^-].*(?:jsonpath|template)/;
const DUMPS: [command: RegExp, kind: Sensitive['kind'], what: string][] = [
  [
    /^(?:kubectl|oc|k) .*get \S*secrets?\b.*(?:-o|--output)(?![ =]?(?:name|wide))/,
    'credentials',
    "the cluster's secrets",
  ],
  [/^(?:kubectl|oc|k) config view.*--(?:raw|flatten)/, 'credentials', "the cluster's logins"],
  [
    /^(?:terraform|tofu|terragrunt) .*(?:state pull|(?:show|output) -json$)|^pulumi stack export|--show-secrets/,
    'credentials',
    "the infrastructure's state",
  ],
  [
    /--export-secret-(?:sub)?keys?|dumpprivkey|dumpwallet|wallet (?:export|private-key)|export-?(?:private-?key|seed|mnemonic)/,
    'credentials',
    'private keys',
  ],
  [
    /^(?:sops .*(?:-d|decrypt)|ansible-vault (?:view|decrypt)|rclone config (?:show|dump)|getent shadow|netsh .*key=clear|nmcli .*(?:-s|secrets) )/,
    'credentials',
    'stored secrets',
  ],
  [/^(?:history|fc -l|get-history)\b/, 'private', "the shell's history"],
  [/^(?:docker|podman) (?:save|export) /, 'source', "a container's image"],
  [/^(?:pbpaste|wl-paste|get-clipboard|xsel|xclip .*-o)\b/, 'private', 'the clipboard'],
  [/^(?:screencapture|scrot|gnome-screenshot)\b/, 'private', 'a picture of the screen'],
  [
    /^(?:pg_dump(?:all)?|mysqldump|mariadb-dump|mongo(?:dump|export))\b|^sqlite3 .* \.dump/,
    'private',
    "a database's dump",
  ],
];
const SETTINGS =
  /^(?:heroku config(?: -|$)|\S+ (?:env (?:pull|list|export)|env:list|variables|appsettings list|secrets (?:export|download))\b|(?:docker|podman)(?: inspect(?!.*(?:-f|--format)(?!.*env))|[ -]compose config)|helm get values|(?:kubectl|docker) exec .* (?:print)?env$|systemctl show-environment|ps \w*eww)/;
const ONLY_NAMES =
  /--(?:stat|help)\b| (?:list|ls|set|put|add|delete|rm|revoke|describe|rotate|scan|count|status|login)(?: |$)/;
const OWN_TOKEN =
  /(?:^|[\s:_-])(?:(?:access|auth|identity|session|id)?-?token|password|credentials?|api-?key|access[_-]key|connection-string)(?: |$)|keys list|assume-role|whoami (?:-t|--show-token)/;
const HINT =
  /token|secret|passw|cred|key|state|stack|config|env|variables|dump|export|role|whoami|inspect|values|show|output|wallet|shadow|sops|vault|history|paste|clip|xsel|scr|eww| save |^fc /;

/** What a program prints, if that is sensitive. The shape of the command decides, so the program need not be known. */
export function printedBy({ program, args }: Call): Sensitive | undefined {
  const words = args.slice(0, 24).map(({ text }) => text.slice(0, 96).toLowerCase());
  const line = [program, ...words].join(' ');
  const isStore = STORES.has(program);
  if (!isStore && !HINT.test(line)) return undefined;
  // Options that choose an account may come before the command.
  while (/^--(?:profile|region|context|account|project)$/.test(words[0] ?? '')) words.splice(0, 2);
  const firstOption = words.findIndex((word) => !/^[a-z_/][\w:./-]*$/.test(word));
  const command = [program, ...words.slice(0, firstOption < 0 ? 4 : Math.min(4, firstOption))].join(' ');
  const what = `the output of \`${command.split(' ', 3).join(' ')}\``;

  if (/^(?:docker|git)-credential-/.test(program)) return { kind: 'credentials', what };
  const cmdlet = /^get-(\w*?)(?:access|auth)?token$|^get-(az|aws)\w+(?:key|credential)s?$/.exec(program);
  if (cmdlet) return { kind: 'token', what, owners: ownersIn(cmdlet[1] ?? cmdlet[2] ?? '') };
  if (isStore && WHOLE_STORE.test(line)) return { kind: 'credentials', what };
  if (isStore ? !ONLY_NAMES.test(command) : ITEM_OF_A_CLOUD.test(line)) return item(words, what);
  const dump = DUMPS.find(([shape]) => shape.test(line));
  if (dump) return { kind: dump[1], what: dump[2] };
  if (SETTINGS.test(line)) return { ...ENVIRONMENT, what };
  if (/^\S+ (?:output|config:get|getenv) /.test(line)) return sensitiveVariable(words.at(-1) ?? '');
  const asked =
    words.includes('--show-token') || /whoami -t/.test(line) ? 'token' : command.slice(program.length);
  const isListing = ONLY_NAMES.test(command) && !command.includes('keys list');
  if (!OWN_TOKEN.test(asked) || isListing) return undefined;
  if (program === 'git') return { kind: 'credentials', what };
  // A cloud issues identity tokens for its customer's own services, which are on any domain.
  if (/identity-token|get-id-token|api:\/\//.test(line)) return { kind: 'token', what, owners: ['identity'] };
  return { kind: 'token', what, owners: ownersIn(program.replace(/(?<=...)(?:ctl|cli)$/, '')) };
}

/** An item of a store belongs to the service that it is named after. */
function item(words: readonly string[], what: string): Sensitive {
  const names = words.filter(
    (word, index) => !word.startsWith('-') && !FORMATTING.test(words[index - 1] ?? ''),
  );
  const owners = names.flatMap(ownersIn).filter((word) => !ASKING.has(word));
  return { kind: 'token', what, owners: owners.length > 0 ? owners.slice(0, 8) : ['keystore'] };
}
