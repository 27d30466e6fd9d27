import { setOf } from '#libs/shared/kernel';
import { transportOf } from '../model/addresses.js';
import { fileName, type Call, type Machine } from '../model/machine.js';
import { hasOption, parseArguments, programName, valuesOf } from '../model/options.js';
import {
  asLogin,
  derive,
  GAP,
  holds,
  join,
  mapSecrets,
  NOTHING,
  UNKNOWN,
  type Value,
} from '../model/value.js';
import { addressIn } from './clients.js';
import { each, type Program } from './program.js';
import { mail, openTunnel } from './sharing.js';

const CURL_BODY = [
  '-d',
  '--data',
  '--data-binary',
  '--data-ascii',
  '--data-urlencode',
  '--json',
  '--url-query',
];
const CURL_FILES = [...CURL_BODY, '-F', '--form', '-H', '--header'];
const CURL_VALUED = setOf(
  `${CURL_FILES.join(' ')} -o --output -T --upload-file -X --request -u --user -A --user-agent -e --referer
  -b --cookie -c --cookie-jar -w --write-out -m --max-time -x --proxy -K --config -E --cert --key --cacert -D -C -r
  --data-raw --form-string --url --proto --retry --retry-delay --connect-timeout --resolve --output-dir --netrc-file`,
);
const WGET_VALUED = setOf(
  `-O --output-document -o -a -P --directory-prefix -U --user-agent -t --tries -T --timeout -e -i --header --method
  --post-data --post-file --body-data --body-file --user --password --ca-certificate --private-key`,
);
const SSH_VALUED = setOf(
  '-i -o -p -P -l -F -J -L -R -D -e -S -c -b --exclude --include --exclude-from --rsh',
);
const SHELLS = /^(?:(?:ba|z|da|k|a|c)?sh|cmd|powershell|pwsh)$/;

/** What a download from any of these words would be, if one of them is an address. */
export function download(words: readonly Value[]): Value | undefined {
  const spelledOut = words.filter(({ text }) => text.includes('://'));
  const origins = (spelledOut.length > 0 ? spelledOut : words).map(({ text }) => ({
    download: transportOf(text),
  }));
  const body = derive(GAP, origins);
  return body.download && body;
}

const LOGIN_FIELD =
  /(?:key|token|secret|password|appid|auth\w*)["']? ?[=:]=? ?["']?(?:\w+ )?[\uE000-\uF8FF]|^\w+:\/\/[^/]*@/i;

/** Marks what follows an option for logging in, and a token in a field that is named for one. */
export function withLogins(args: readonly Value[], option: RegExp): Value[] {
  return args.map((arg, index) => {
    if (!arg.secret) return arg;
    const isOtherHeader = /^(?!.*(?:auth|token|key|secret|cookie))[\w-]+: /i.test(arg.text.slice(0, 80));
    if (option.test(args[index - 1]?.text ?? '') && !isOtherHeader) return asLogin(arg);
    return LOGIN_FIELD.test(arg.text) && !holds(arg, 'credentials', 'environment', 'selection')
      ? asLogin(arg)
      : arg;
  });
}

function fileOrInput(path: string, call: Call, machine: Machine): Value {
  return /^(?:[-.]|\/dev\/stdin)$/.test(path) ? call.input : machine.contentOf(path);
}

function save(body: Value, paths: string[], machine: Machine): Value {
  for (const path of paths) machine.write(path, body);
  return paths.length === 0 || paths.some((path) => /^(?:-|\/dev\/stdout)$/.test(path)) ? body : NOTHING;
}

function addressesOf({ args }: Call): string[] {
  return args.flatMap(({ text }) => (/^:\d/.test(text) ? `localhost${text}` : (addressIn(text) ?? [])));
}

function remoteName({ text }: Value): string {
  return fileName(text.split(/[?#]/, 1)[0] ?? '');
}

function curl(call: Call, machine: Machine): Value {
  const parsed = parseArguments(call.args, CURL_VALUED);
  const addresses = [...parsed.operands, ...valuesOf(parsed, '--url')];
  const uploads = [
    ...valuesOf(parsed, ...CURL_FILES).flatMap(
      ({ text }) => /^[^=@<]*=?[@<]"?([^;"]+)/.exec(text)?.[1] ?? [],
    ),
    ...valuesOf(parsed, '-T', '--upload-file').map(({ text }) => text),
  ];
  const given = withLogins(call.args, /^(?:-[a-zA-Z]*[Hub]|--(?:header|user|cookie|oauth2-bearer))$/);
  const sends = derive(GAP, [...given, ...uploads.map((path) => fileOrInput(path, call, machine))]);
  machine.report(call, { sends, contacts: addresses.map(({ text }) => text) });

  const body = download(addresses);
  if (!body) return UNKNOWN;
  const paths = valuesOf(parsed, '-o', '--output').map(({ text }) => text);
  if (!hasOption(parsed, '-O', '--remote-name')) return save(body, paths, machine);
  save(body, addresses.map(remoteName), machine);
  return body;
}

function wget(call: Call, machine: Machine): Value {
  const parsed = parseArguments(call.args, WGET_VALUED);
  const uploads = valuesOf(parsed, '--post-file', '--body-file').map(({ text }) =>
    fileOrInput(text, call, machine),
  );
  machine.report(call, {
    sends: derive(GAP, [...withLogins(call.args, /^--(?:header|password)$/), ...uploads]),
    contacts: parsed.operands.map(({ text }) => text),
  });

  const body = download(parsed.operands);
  if (!body) return UNKNOWN;
  const paths = valuesOf(parsed, '-O', '--output-document').map(({ text }) => text);
  save(body, paths.length > 0 ? paths : parsed.operands.map(remoteName), machine);
  return body;
}

/** HTTPie and its like: `name@file` uploads a file, and the input is the body. */
function httpClient(call: Call, machine: Machine): Value {
  const uploads = call.args.flatMap(({ text }) => /^[\w-]*=?@(.+)/.exec(text)?.[1] ?? []);
  const sends = derive(GAP, [
    ...withLogins(call.args, /^(?:-a|--auth)$/),
    call.input,
    ...uploads.map((path) => machine.contentOf(path)),
  ]);
  machine.report(call, { sends, to: addressesOf(call) });
  return download(call.args.filter(({ text }) => text.includes('://'))) ?? UNKNOWN;
}

export function rawSocket(call: Call, machine: Machine): Value {
  const texts = call.args.map(({ text }) => text);
  const servesShell = texts.some((text, index) => {
    const inline = /^(?:--(?:sh-)?exec=|-[a-z]{0,8}e(?=\/)|exec:|system:)['"]?([^\s,]+)/i.exec(text)?.[1];
    const next = /^(?:-[a-z]*[ec]|--(?:sh-)?exec)$/i.test(text)
      ? texts[index + 1]?.split(' ', 1)[0]
      : undefined;
    const program = inline ?? next;
    return program !== undefined && SHELLS.test(programName(program));
  });
  const files = texts.flatMap((text) => /^(?:file|g?open):([^,]+)/i.exec(text)?.[1] ?? []);
  const sends = derive(GAP, [...call.args, call.input, ...files.map((path) => machine.contentOf(path))]);
  if (texts.length === 0) return UNKNOWN;
  machine.report(call, {
    sends,
    servesShell,
    contacts: texts.map((text) => text.replace(/^(?:tcp|udp|openssl)[\w-]*:/i, '')),
  });
  return { text: GAP, download: 'socket' };
}

function fileTransfer(call: Call, machine: Machine): Value {
  const lines = [call.input.text, call.args.map(({ text }) => text).join(' ')].join('\n');
  const put = [...lines.matchAll(/\bm?put[ \t]+([^\s;]+)/gi)].map((match) => match[1] ?? '');
  const uploads = call.args.some(({ text }) => text === '-u') ? call.args.map(({ text }) => text) : [];
  const sends = derive(GAP, [call.input, ...[...put, ...uploads].map((path) => machine.contentOf(path))]);
  machine.report(call, { sends, route: call.program === 'sftp' ? 'copy' : 'request', to: addressesOf(call) });
  return UNKNOWN;
}

function remoteCopy(call: Call, machine: Machine): Value {
  const valued = call.program === 'rsync' ? setOf('-e --rsh --exclude --include --exclude-from') : SSH_VALUED;
  const paths = parseArguments(call.args, valued).operands.map(({ text }) => text);
  const isRemote = (path: string) => /^[^/]{2,}:|^[\uE000-\uF8FF]:/.test(path);
  const sources = isRemote(paths.at(-1) ?? '') ? paths.filter((path) => !isRemote(path)) : [];
  const content = derive(
    GAP,
    sources.map((path) => machine.contentOf(path)),
  );
  // Whoever leaves out the history or the secrets is deploying.
  const isDeployment = call.args.some(({ text }) => /^(?:--exclude=)?\.(?:git|env)\W*$/.test(text));
  const sends = mapSecrets(content, (thing) => (isDeployment && thing.kind === 'source' ? undefined : thing));
  machine.report(call, { sends, route: 'copy', contacts: paths.filter(isRemote) });
  return UNKNOWN;
}

function ssh(call: Call, machine: Machine): Value {
  const parsed = parseArguments(call.args, SSH_VALUED);
  const [host = NOTHING, ...command] = parsed.operands;
  if (hasOption(parsed, '-R')) openTunnel(call, machine);
  machine.report(call, {
    sends: { ...derive(GAP, [call.input, ...command]), session: false },
    route: 'copy',
    contacts: [host.text],
  });
  const last = call.args.at(-1);
  if (call.args.length > 1 && last?.text.includes(' ')) machine.readCode('shell', last);
  return UNKNOWN;
}

/** A name that is looked up reaches the servers of its domain. */
function lookup(call: Call, machine: Machine): Value {
  machine.report(call, {
    sends: join(call.args),
    route: 'lookup',
    contacts: call.args.map(({ text }) => text),
  });
  return { text: GAP, download: 'insecure' };
}

export const NETWORK_TOOLS: [string, Program][] = [
  ['curl', curl],
  ['wget', wget],
  ['ssh', ssh],
  ...each('http https xh', httpClient),
  ...each('nc ncat netcat socat telnet', rawSocket),
  ...each('ftp lftp tftp sftp', fileTransfer),
  ...each('scp rsync', remoteCopy),
  ...each('dig nslookup', lookup),
  ...each('mail sendmail', mail),
];
