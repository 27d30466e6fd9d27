import type { Route } from '../model/command.js';
import type { Machine } from '../model/machine.js';
import { asLogin, derive, GAP, hasGap, NOTHING, UNKNOWN, type Value } from '../model/value.js';
import { download } from '../programs/network.js';
import { contentAt } from './file-calls.js';
import { asCall, called, command, optionsOf, type Meanings, type Site } from './site.js';
import { withItems, type Term } from './term.js';

const HTTP_CLIENT =
  /^(?:requests|httpx|aiohttp|urllib3|axios|got|ky|https?|superagent|needle|undici|reqwest|ureq|faraday|httparty|restclient|httr2?|_?session|_?(?:http_?)?client|conn(?:ection)?)\.|(?:^|\.)(?:fetch|urlopen|Request|axios|got|sendBeacon)$/i;
const ADDRESS = /^(?:https?|s?ftps?|wss?|s3|gs):\/\//i;
const ADDRESS_KEY =
  /^(?:(?:base|endpoint|api|server|prefix)_?)?(?:ur[il]|host(?:name)?|endpoint|address|base|server|domain)$/i;
const RECIPIENT_KEY = /^(?:to|b?cc|to_(?:addrs|emails)|recipients?)$/i;
const MAILBOX = /^[^\s@/]+@[\w-]+\.[\w.-]+$/;
/** These stay on this machine. */
const LOCAL_OPTION = /^(?:cert|verify|ca|httpsAgent|ssl|key_filename|pkey)$/;
const LOGIN =
  /header|auth|bearer|login|credential|api_?key|token$|secret|passw|pass$|access_?key|RequestProperty/i;
const QUERY_KEY = /[?&](?:(?:api|access)?[_-]?key|app_?id|access_token)=/i;
/** These give what a connection is written through, and not what it answered. */
const STAYS_OPEN = /\.(?:build|unwrap|expect|makefile|\w*[sS]tream|open_sftp|openConnection|Open\w*)$/;

/** The addresses among a call's arguments. */
export function addressesIn(args: readonly Term[]): string[] {
  return optionsOf(args).flatMap(({ key, text, connection, addresses = [] }) => {
    if (connection) return addresses;
    return (key === undefined ? ADDRESS.test(text) : ADDRESS_KEY.test(key) && /[.:]/.test(text))
      ? [text]
      : [];
  });
}

/** Many services ask for their key in the query. */
function isKeyInQuery({ key, text, items, secret = [] }: Term): boolean {
  if (secret.length !== 1 || secret[0]?.kind !== 'token') return false;
  const names = /^(?:params|query)$/.test(key ?? '')
    ? items?.flatMap((item) => (item.secret ? [item.key] : []))
    : undefined;
  return QUERY_KEY.test(names ? `?${names.join()}=` : text);
}

/** What leaves with these arguments. A credential under a name for logging in is marked as a login. */
export function payloadOf(args: readonly Term[]): Value {
  const options = optionsOf(args);
  const hasCertificate = options.some(({ key }) => key === 'cert');
  const sent = options.filter(
    ({ key = '' }) => !LOCAL_OPTION.test(key) && !(key === 'key' && hasCertificate),
  );
  return derive(
    GAP,
    sent.map((term) => (LOGIN.test(term.key ?? '') || isKeyInQuery(term) ? asLogin(term) : term)),
  );
}

function recipientsIn(args: readonly Term[]): string[] {
  const named = optionsOf(args).filter(({ key }) => RECIPIENT_KEY.test(key ?? ''));
  // `sendmail(from, to, text)` names the sender first.
  const places = named.length > 0 ? named : args.slice(0, 2).filter(({ key }) => key === undefined);
  const mailboxes = places.flatMap((term) => term.items ?? [term]).filter(({ text }) => MAILBOX.test(text));
  return mailboxes.slice(named.length > 0 ? 0 : -1).map(({ text }) => text);
}

/** Reports that these arguments go out on a connection. */
export function send(machine: Machine, { connection, addresses = [] }: Term, args: readonly Term[]): void {
  const recipients = connection === 'mail' ? recipientsIn(args) : [];
  const to = recipients.length > 0 ? recipients : addresses;
  machine.report(asCall('nc'), { sends: payloadOf(args), to, route: connection ?? 'request' });
}

export function request({ name, args, receiver, machine }: Site): Term | undefined {
  const given = addressesIn(args).slice(0, 1);
  const isClient = HTTP_CLIENT.test(name) || receiver.connection === 'request';
  if ((given.length === 0 && !isClient) || (receiver.connection ?? 'request') !== 'request') return undefined;
  const addresses = given.length > 0 ? given : (receiver.addresses ?? []);
  const urls = addresses.filter((text) => ADDRESS.test(text)).map((text) => ({ text }));
  const settings = receiver.connection ? (receiver.items ?? []) : [];
  machine.report(
    { ...asCall('curl'), args: urls },
    { sends: payloadOf([...args, ...settings]), contacts: addresses },
  );
  // `get` on a session or a client is as often a look-up in a table.
  if (urls.length === 0 && /^_?(?:session|client|conn\w*)\.get$/i.test(name)) return UNKNOWN;
  const body = derive(GAP, [download(urls) ?? { download: args[0]?.download ?? 'secure' }]);
  return { ...body, connection: 'request', addresses };
}

/** A host as the first argument names it, alone or with its port. */
function hostIn(args: readonly Term[]): string[] {
  const named = addressesIn(args);
  const host = optionsOf(args).find(({ key, text }) => key === undefined && /\w\.\w|^localhost/.test(text));
  return named.length > 0 ? named : host ? [host.text] : [];
}

/** Makes something through which data can leave. It keeps its options, which go with each request. */
function client(connection: Route) {
  return ({ args, machine }: Site): Term => {
    const term = { text: GAP, connection, addresses: hostIn(args) };
    if (term.addresses.length > 0) send(machine, term, args);
    return { ...term, items: optionsOf(args).filter(({ key }) => key !== undefined) };
  };
}

function socket(site: Site): Term {
  site.machine.connected = true;
  return { ...client('request')(site), download: 'socket' };
}

/** Any method of a connection. It may name the address, or carry data. */
export function useConnection(site: Site): Term {
  const { name, receiver, machine } = site;
  const method = name.slice(name.lastIndexOf('.') + 1);
  const args = site.args.map((arg) =>
    LOGIN.test(method) || LOGIN.test(site.args[0]?.text.slice(0, 32) ?? '') ? { ...arg, key: 'auth' } : arg,
  );
  const named = /^(?:connect\w*|open|ur[il]|sendto)$/i.test(method)
    ? hostIn(args)
    : addressesIn(args.slice(0, 1));
  const next = { ...receiver, name: undefined, addresses: named.length > 0 ? named : receiver.addresses };
  const files = /^(?:(?:fast)?put|upload)\w*$/i.test(method) && args[0] ? [contentAt(site, args[0])] : [];
  if (args.length > 0) send(machine, next, [...args, ...files]);
  return args.length > 0 || STAYS_OPEN.test(name) ? next : derive(GAP, [{ download: receiver.download }]);
}

/** PHP builds a request option by option, so the handle is changed where it stands. */
function setOption({ args: [handle, ...rest], source, machine }: Site): Term {
  if (!handle?.addresses) return NOTHING;
  const options = optionsOf(rest).map((term) => ({
    ...term,
    key: /HEADER|USERPWD/.test(term.key ?? source.slice(0, 60)) ? 'headers' : undefined,
  }));
  handle.addresses.push(...addressesIn(options).slice(0, 1));
  const held = handle.buffer ?? { held: UNKNOWN };
  held.held = derive(GAP, [held.held, payloadOf(options)]);
  send(machine, handle, [held.held]);
  return NOTHING;
}

/** A cloud's library puts a file, or data, into a bucket that a name or an earlier call gave. */
function upload(site: Site): Term | undefined {
  const { name, args, receiver, machine } = site;
  const options = optionsOf(args);
  const isPath = /(?:upload_file|_filename|fput_?[oO]bject|\.upload)$/.test(name);
  const named = options.find(({ key }) => /^(?:bucket(?:_?name)?|repo_id)$/i.test(key ?? ''));
  const bucket = named ?? (/upload_file(?:obj)?$/.test(name) ? args[1] : undefined);
  const to = receiver.addresses?.length
    ? receiver.addresses
    : bucket
      ? [`s3://${bucket.text}`]
      : addressesIn(args);
  const sends = derive(GAP, [payloadOf(args), isPath && args[0] ? contentAt(site, args[0]) : {}]);
  if (receiver.connection ?? (to.length === 0 && !/object|blob/i.test(name))) return undefined;
  machine.report(asCall('upload'), { sends, to, route: 'store' });
  return UNKNOWN;
}

function bucketNamed({ args: [name] }: Site): Term | undefined {
  return name && !hasGap(name.text) ? { text: GAP, addresses: [`s3://${name.text}`] } : undefined;
}

/** A name that is looked up reaches the servers of its domain. */
function lookUp({ args, machine }: Site): Term | undefined {
  const [name] = args;
  if (name?.secret) machine.report(asCall('nslookup'), { sends: name, to: [name.text] });
  return UNKNOWN;
}

function mail(site: Site): Term {
  const { args, receiver, machine, name } = site;
  const given =
    name === 'mail' && args[0] ? withItems({ text: GAP, items: [] }, [{ ...args[0], key: 'to' }]) : NOTHING;
  send(machine, { ...receiver, connection: 'mail' }, [...args, given]);
  return UNKNOWN;
}

export const NETWORK_CALLS: Meanings = [
  [
    called(`get post put patch request Request fetch urlopen axios got sendBeacon post_form get_response
      (?:Get|Post|Put|Patch)(?:Form|String|ByteArray|AsJson)?(?:Async)? NewRequest(?:WithContext)? GET POST PUT
      (?:Get|Post|Put).new (?:Up|Down)load(?:String|Data)(?:TaskAsync)? URLRequest HttpRequestMessage wp_remote_(?:get|post)`),
    request,
  ],
  [
    called('urlretrieve DownloadFile'),
    (site) => command(site, 'curl', site.args[0] ?? UNKNOWN, '-o', site.args[1] ?? UNKNOWN),
  ],
  [
    /^(?:socket\.)?(?:socket|create_connection|Socket|TcpClient)$|^(?:net|tls)\.(?:connect|createConnection|Socket|Dial\w*)$|^(?:fsockopen|stream_socket_client)$|^(?:TCPSocket|TcpStream)\.|^INET\.new$/,
    socket,
  ],
  [
    called(`HTTPS?Connection (?:requests|httpx|aiohttp).\\w*(?:[sS]ession|Client) (?:axios|ky).create got.extend PoolManager
      XMLHttpRequest WebSocket(?:App)? websockets?.(?:connect|create_connection) createSocket HTTP.(?:new|start) Faraday.new
      (?:Http|Web)Client newBuilder UserAgent.new Tiny.new FTP(?:_TLS|.new|.open)?`),
    client('request'),
  ],
  [/\.openConnection$/, (site) => client('request')({ ...site, args: [site.receiver] })],
  [/^curl_init$/, ({ args }) => ({ text: GAP, addresses: addressesIn(args), buffer: { held: UNKNOWN } })],
  [/^curl_setopt(?:_array)?$/, setOption],
  [
    /^curl_exec$/,
    (site) =>
      request({ ...site, name: 'fetch', args: site.args[0]?.addresses?.map((text) => ({ text })) ?? [] }),
  ],
  [called('SMTP(?:_SSL|.start|.new)? createTransport SmtpClient'), client('mail')],
  [called('SSHClient paramiko.Transport S(?:FTP|CP|SH).start'), client('copy')],
  [/^mail$|\.[sS]end_?[mM]ail$/, mail],
  [
    called(
      `upload(?:_file(?:obj)?|_from_\\w+|_blob|_folder)? f?[pP]ut_?[oO]bject(?:Command)? upload(?:Data|File)`,
    ),
    upload,
  ],
  [called('(?:get_)?[bB]ucket'), bucketNamed],
  [
    called(`gethostbyname(?:_ex)? getaddrinfo (?:dns|resolver|promises).(?:resolve\\w*|lookup|query) net.Lookup\\w+
      Resolv.getaddress dns_get_record InetAddress.getByName Dns.GetHost\\w+`),
    lookUp,
  ],
];
