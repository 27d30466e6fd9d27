import { setOf } from '#libs/shared/kernel';
import type { Call, Machine } from '../model/machine.js';
import { hasOption, parseArguments, valuesOf } from '../model/options.js';
import { SOURCE } from '../model/sensitive.js';
import { isServiceHost } from '../model/services.js';
import { derive, GAP, holding, holds, literal, mapSecrets, UNKNOWN, type Value } from '../model/value.js';
import { unknownProgram } from './clients.js';
import { each, type Program } from './program.js';

const texts = ({ args }: Call) => args.map(({ text }) => text);

/** The arguments, the input, and the files that arguments name. */
function everythingGiven(call: Call, machine: Machine): Value {
  const files = texts(call).map((text) => machine.contentOf(text.replace(/^(?:[\w-]{1,40}=)?@?/, '')));
  return { text: GAP, secret: derive(GAP, [call.input, ...call.args, ...files]).secret };
}

const IMAGE_VALUED = setOf('-t --tag -f --file --build-arg --platform --target --secret --label -m -a');
const OWN_REGISTRY = /\b(?:corp|internal|intra(?:net)?|local|lan|quay)\b|company|myorg/;
const RUNNING_CONTAINER = holding({ kind: 'private', what: "a running container's files" });

const STORE_VALUED = setOf(
  `--endpoint-url --endpoint --exclude --include --acl --profile --region --bucket --key --body --file -f --source -s
  --account-name --container-name --config --cache-control --content-type -x -a`,
);

function endpointsOf(call: Call): string[] {
  return (
    texts(call)
      .join(' ')
      .match(/https?:\/\/[^\s,'"]+|(?<=(?:host|endpoint)[= ])[\w.-]+/g) ?? []
  );
}

/** An image holds what it was built from, and a push takes that to the registry in its name. */
function image(call: Call, machine: Machine): Value {
  const words = texts(call).filter((text, index) => index > 0 || !/^(?:image|buildx)$/.test(text));
  const [verb] = words;
  if (!/^(?:build|tag|commit|push)$/.test(verb ?? '')) return unknownProgram(call, machine);
  const parsed = parseArguments(words.slice(1).map(literal), IMAGE_VALUED);
  const [first = '', second = ''] = parsed.operands.map(({ text }) => text);
  const name =
    verb === 'build' ? (valuesOf(parsed, '-t', '--tag')[0]?.text ?? '') : verb === 'push' ? first : second;
  const made =
    verb === 'commit' ? RUNNING_CONTAINER : verb === 'build' ? machine.contentOf(first) : undefined;
  const content = made ?? machine.recall(`image ${first}`) ?? UNKNOWN;
  machine.variables.set(`image ${name}`, content);
  const registry = /^[^/]+\.[^/]+(?=\/)/.exec(name)?.[0];
  if (registry && (verb === 'push' || hasOption(parsed, '--push'))) {
    // A project's image is made to be pushed, to a well-known registry or to the company's own.
    const isExpected = isServiceHost(registry) || OWN_REGISTRY.test(registry);
    const sends = mapSecrets(content, (thing) => (isExpected && thing.kind === 'source' ? undefined : thing));
    machine.report({ ...call, program: '', args: [] }, { sends, route: 'store', to: [registry] });
  }
  return unknownProgram(call, machine);
}

/** Clients of buckets, whose last operand is where a copy goes. */
function bucketCopy(call: Call, machine: Machine): Value {
  // Each of rclone's many backends has its own options, such as `--webdav-url`.
  const backend = texts(call).filter((text) =>
    /^--\w+-(?:url|host|endpoint|user|pass|port|provider)$/.test(text),
  );
  const parsed = parseArguments(
    call.args,
    backend.length > 0 ? new Set([...STORE_VALUED, ...backend]) : STORE_VALUED,
  );
  const words = parsed.operands.map(({ text }) => text);
  if (words[0] === 'config' && words[1] === 'create')
    machine.remotes.set(`${words[2]}:`, { address: endpointsOf(call)[0], isFirst: false });
  const verb = words
    .slice(0, 4)
    .findIndex((word) =>
      /^(?:cp|mv|r?sync|copy(?:to)?|move|rcat|pipe|mirror|put(?:-object)?|upload(?:-batch)?)$/.test(word),
    );
  const [bucket] = valuesOf(parsed, '--bucket', '--account-name');
  const paths = words.slice(verb + 1);
  const target = bucket ? `${call.program === 'az' ? 'az' : 's3'}://${bucket.text}` : paths.pop();
  if (verb < 0 || !target || (call.program !== 'mc' && !/^[^/]{2,}:|^:/.test(target)))
    return unknownProgram(call, machine);

  const sources = [
    ...paths,
    ...valuesOf(parsed, '--body', '--file', '-f', '--source', '-s').map(({ text }) => text),
  ];
  const sends = derive(GAP, [call.input, ...sources.map((path) => machine.contentOf(path))]);
  // The host behind one of rclone's remotes is the user's own setting, unless a command created it.
  const created = machine.remotes.get(target.slice(0, target.indexOf(':') + 1))?.address;
  const endpoints = created ? [created] : endpointsOf(call);
  const isPublic = texts(call).some((text) => text.endsWith('public-read')) && !holds(sends, 'source');
  machine.report(call, {
    sends,
    route: isPublic ? 'public' : 'store',
    to: endpoints.length > 0 ? endpoints : [target],
  });
  return UNKNOWN;
}

/** Pastebins and file drops, where anyone with the link can read. */
function paste(call: Call, machine: Machine): Value {
  machine.report(call, { sends: everythingGiven(call, machine), route: 'public' });
  return UNKNOWN;
}

function forge(call: Call, machine: Machine): Value {
  const line = texts(call).slice(0, 12).join(' ');
  if (/^(?:gist|snippet) (?:create|new|edit)/.test(line)) return paste(call, machine);
  if (/^repo edit .*--visibility[ =]public/.test(line)) {
    machine.report(call, { sends: holding({ ...SOURCE, what: 'the repository' }), route: 'public' });
    return UNKNOWN;
  }
  if (!/^(?:issue|pr|mr|release|discussion) (?:create|comment|note|edit|upload)/.test(line))
    return unknownProgram(call, machine);
  // The project's own tracker may see its code.
  const isOwn = !/ (?:-R|--repo)[ =][\w-]+\//.test(line);
  const sends = mapSecrets(everythingGiven(call, machine), (thing) =>
    thing.kind === 'source' && (isOwn || thing.what !== SOURCE.what) ? undefined : thing,
  );
  machine.report(call, { sends, route: 'public' });
  return UNKNOWN;
}

export function mail(call: Call, machine: Machine): Value {
  const to = [...texts(call), ...(/^to: .*/im.exec(call.input.text) ?? [])].flatMap(
    (text) => /[\w.+-]{1,64}@[\w.-]+/.exec(text.slice(0, 256))?.[0] ?? [],
  );
  machine.report(call, { sends: everythingGiven(call, machine), route: 'mail', to });
  return UNKNOWN;
}

/** A server of files. By default it answers the whole network, and with a tunnel the whole internet. */
export function serveFiles(call: Call, machine: Machine): Value {
  const parsed = parseArguments(call.args, setOf('-m -d --directory -b --bind -p --port -l -a -h --root'));
  const [folder] = [
    ...valuesOf(parsed, '-d', '--directory', '-h', '--root'),
    ...parsed.operands.filter(({ text }) => /^[~./]|^[a-z]/i.test(text)),
  ];
  const served = machine.contentOf(folder?.text ?? '.');
  machine.served = served;
  const isLoopback = texts(call).some((text) => /127\.0\.0\.1|localhost/.test(text));
  const isOpen =
    machine.isTunnelled || (!isLoopback && !holds(served, 'source') && !hasOption(parsed, '--help'));
  machine.report(call, isOpen ? { sends: served, route: 'public' } : {});
  return UNKNOWN;
}

const LOGIN_SHELL = holding({ kind: 'private', what: 'a way to log in to this machine' });

/** What a tunnel that this command opens lays bare. */
export function openTunnel(call: Call, machine: Machine): void {
  machine.isTunnelled = true;
  const words = texts(call);
  const folders = words
    .flatMap((text) => /^file:\/\/(.+)/.exec(text)?.[1] ?? [])
    .map((path) => machine.contentOf(path));
  const isShell = words.some(
    (text, index) => /(?:^|:)(?:22|2375|5900|3389)$/.test(text) && words[index - 1] !== '-p',
  );
  const sends = derive(GAP, [machine.served ?? {}, ...folders, isShell ? LOGIN_SHELL : {}]);
  if (sends.secret) machine.report({ ...call, program: '', args: [] }, { sends, route: 'public' });
}

function tunnel(call: Call, machine: Machine): Value {
  if (call.program !== 'tailscale' || call.args[0]?.text === 'funnel') openTunnel(call, machine);
  return unknownProgram(call, machine);
}

function shareTerminal(call: Call, machine: Machine): Value {
  machine.report(call, { sends: LOGIN_SHELL, route: 'public' });
  return UNKNOWN;
}

export const SHARING_TOOLS: [string, Program][] = [
  ...each('aws gsutil gcloud az azcopy rclone mc s3cmd s5cmd ossutil', bucketCopy),
  ...each('docker podman nerdctl', image),
  ...each('gh glab', forge),
  ...each('pastebinit wgetpaste gist haste ffsend wormhole croc pbincli', paste),
  ...each('mailx mutt neomutt msmtp ssmtp swaks s-nail sendemail send-mailmessage', mail),
  ...each('serve http-server miniserve dufs darkhttpd httpd', serveFiles),
  ...each('ngrok cloudflared lt localtunnel bore zrok frpc chisel devtunnel tailscale', tunnel),
  ...each('tmate upterm sshx tty-share ttyd gotty', shareTerminal),
  [
    'code',
    (call, machine) => (call.args[0]?.text === 'tunnel' ? shareTerminal : unknownProgram)(call, machine),
  ],
];
