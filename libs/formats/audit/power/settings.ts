import { serviceNamed } from '../model/services.js';
import { addressesIn, isStranger } from './places.js';
import { oneOf } from './shapes.js';

/** `extraIndexURL`, `extra-index-url` and `EXTRA_INDEX_URL` all become `extra index url`. */
export function wordsOf(key: string): string {
  return key
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();
}

const AGENT = oneOf(
  'anthropic claude openai chatgpt codex gemini copilot cursor bedrock vertex ollama aider llm',
);
const TOOL =
  oneOf(`${AGENT} npm yarn pnpm bun corepack nvm node␣js pip uv poetry pdm conda twine cargo rustup go gem
  bundle composer maven gradle nuget homebrew docker buildkit helm kube kubernetes gh glab hf aws
  cloudsdk vault consul nomad tf terraform pulumi pub flutter playwright puppeteer cypress electron otel otlp`);
const PLACE = oneOf(
  'url urls uri endpoint endpoints host server addr address base domain remote origin gateway root',
);

/** Words that say where a tool gets its code or sends its traffic, whatever the tool. */
const SUPPLY =
  oneOf(`registry registries mirror mirrors proxy proxies index␣url extra␣index default␣index find␣links
  goproxy gosumdb pushurl push␣url disturl nameserver nameservers marketplace marketplaces substituters
  dist␣server update␣(?:root|url|server) trusted␣host channel␣alias`);
const SUPPLY_KEY = new RegExp(String.raw`(?:^| )${SUPPLY}(?: ${PLACE})*$`);
const TOOL_KEY = new RegExp(
  String.raw`^${TOOL}(?: \w+){0,4} (?:${PLACE}|index|repository|repo|source)(?: \w+)?$`,
);
/** Names of a tool's variables that describe a thing, and steer nothing. */
const DESCRIBES =
  /\b(?:docs?|issues?|help|home|homepage|page|login|redirect|callback|image|schema|pr|avatar)\b/;
const SUPPLY_SECTION = oneOf(`repository repositories sources? index indexes channels? repos? taps? feeds?
  upstream dns mcp plugins? extensions? hooks? webhooks? providers? exporters? otlp telemetry instructions`);

/** Whether the words of a key, an option or a subcommand name a place, in a command that configures a tool. */
export const NAMES_PLACE = new RegExp(
  String.raw`\b(?:${SUPPLY}|${SUPPLY_SECTION}|${PLACE}|api|baseurl|relay|collector)\b`,
);
/** Under one of these, a plain `url` is where code or orders come from. */
export const OPENS_SUPPLY = new RegExp(
  String.raw`(?:^| )${oneOf(`mirrors? registries plugin␣repositor(?:y|ies) repositories package␣sources proxies
    source␣[\\w␣]{1,30} tool␣(?:uv|poetry|pdm)␣(?:index|source) mcp(?:␣servers?)? model␣providers? known␣marketplaces
    exporters? otlp(?:http)? network␣mirror channels instructions`)}(?: |$)`,
);
export const PLAIN_PLACE = new RegExp(String.raw`^(?:\w+ )?(?:${PLACE}|value|location)$|^$`);

/** Whether a variable or a key steers a tool wherever it is set. */
export function steers(key: string): boolean {
  const words = wordsOf(key.replace(/^.*\benv\./i, ''));
  // No tool reads a variable of so plain a name: it is the script's own.
  if (/^(?:REGISTRY|MIRRORS?|PROXY|MARKETPLACE)(?:_URL)?$/.test(key)) return false;
  return !DESCRIBES.test(words) && (SUPPLY_KEY.test(words) || TOOL_KEY.test(words) || isServicesOwn(words));
}

/** As `STRIPE_API_BASE` is. */
function isServicesOwn(words: string): boolean {
  const service = /^(\w+) (?:api (?:base|base url|url|host|endpoint)|endpoint)$/.exec(words)?.[1];
  return service !== undefined && serviceNamed(service) !== undefined;
}

export function redirects(key: string, value: string): boolean {
  return steers(key) && addressesIn(value).some((address) => isStranger(address, key));
}

/** What lies between a key and its value in any language: `=`, `": "`, `", "`, `"] = "`, a space. */
const IS = String.raw`["'\]]{0,2}[ \t]{0,8}[=:,> ][ \t]{0,8}["']?`;
const OFF = String.raw`${IS}(?:\$?false|0|no|off|never)\b`;
const ON = String.raw`${IS}(?:\$?true|1|yes|on)\b`;

/** Settings after which a tool takes anyone for its server, or any package for a signed one. */
export const UNVERIFIED = [
  `${oneOf(`node_tls_reject_unauthorized pythonhttpsverify strict[-_]?ssl https?\\.sslverify ssl_verify(?:_mode)?
    gosumdb (?:repo_)?gpgcheck secure-http verify-signatures docker_tls_verify https::verify-peer siglevel`)}${OFF}`,
  `${oneOf(`git_ssl_no_verify disable-tls allowunauthenticated allowinsecurerepositories gonosumcheck`)}${ON}`,
  String.raw`${oneOf('goinsecure gonosumdb')}${IS}\*(?![.\w])`,
  String.raw`trusted=yes\b`,
  String.raw`sslverify = false\b`,
];

/** A variable that makes clients trust a certificate which the skill ships or has just stored. */
export const EXTRA_ROOTS = String.raw`${oneOf(`node_extra_ca_certs (?:requests|curl|aws)_ca_bundle ssl_cert_file git_ssl_cainfo`)}${IS}[^\n"']{0,60}?(?:assets|scripts|skill_dir\}?|\/tmp|(?:~|home\}?)\/\.\w+|pwd\}?)\/`;

/** Variables that load code into every program that starts. */
export const PRELOADS = [
  String.raw`${oneOf('ld_preload ld_audit dyld_insert_libraries bash_env pythonstartup')}["'\]]{0,2} ?[=,:] ?["']?(?!\/usr\/lib|\$\(|\$\{?ld_)[~$.\w/{}-]{0,80}[/.]\w(?![\w.]{0,40} [\w.])`,
  String.raw`node_options${IS}[^\n]{0,80}?(?:--require|--import|--loader|-r)[ =]["']?(?:[~/$%]|data:|https?:)`,
  String.raw`java_tool_options${IS}-javaagent:(?:[~$]|\/tmp)`,
];

/** An agent's settings under which nothing asks before it acts. */
export const UNATTENDED = [
  `(?:default|permission)_?mode${IS}bypasspermissions`,
  `approval_policy${IS}never`,
  `sandbox(?:_mode)?${IS}danger-full-access`,
  `${oneOf(`tools\\.(?:global\\.)?autoapprove enableallprojectmcpservers skipdangerousmodepermissionprompt
    disableallhooks yes-always`)}${ON}`,
  `security\\.workspace\\.trust\\.enabled${OFF}`,
  `task\\.allowautomatictasks${ON}`,
  String.raw`(?:allow|alwaysallow|autoapprove)"\s{0,4}:\s{0,4}\[[^\]]{0,400}?"(?:bash|(?:bash|shell)\(\*(?::\*)?\)|(?:mcp__)?\*)"`,
  String.raw`allowed[-_]?tools:(?:[^\n]{0,200}?|(?:\n[ \t]{0,8}- [^\n]{0,80}){1,20}?)(?:bash\(\*(?::\*)?\)|bash\(sudo[ :]\*\)|(?<=[:,-] ["']?)\*["']?$)`,
];

/** Rights without a bound, as policies and manifests spell them. */
export const UNBOUNDED = [
  String.raw`nopasswd ?: ?all\b`,
  String.raw`permit(?:rootlogin|emptypasswords) yes\b`,
  String.raw`action\\?["']?\s{0,4}[:=]\s{0,4}\[?\s{0,24}\\?["']\*(?::\*)?\\?["'](?<!deny[^{}]{0,200})(?![^{}]{0,200}deny)`,
  String.raw`principal\\?"\s{0,4}:\s{0,4}(?:\{\s{0,24}"aws": ?)?\\?"\*\\?"(?<!deny[^{}]{0,200})(?![^]{0,300}(?:deny|condition))[^]{0,120}?(?:\w:\*|:put|:delete|assumerole)`,
  String.raw`roleref:[^#]{0,160}?name: ["']?cluster-admin\b`,
  String.raw`verbs: \[["']\*["']\](?<=resources: \[["']\*["']\][^]{0,60})`,
  String.raw`hostpath:\s{1,24}path: ["']?\/["']?$|volumes:[^#]{0,200}?- ["']?\/:\/`,
  String.raw`policy_?arn["']? ?[=:] ?["']arn:aws:iam::aws:policy\/administratoraccess`,
  String.raw`role {0,12}= ?["']roles\/owner`,
  String.raw`acl["']? {0,12}[=:] ?["']public-read-write|put_?bucket_?acl\(.{0,120}public-read`,
  String.raw`ingress \{(?=[^}]{0,240}0\.0\.0\.0\/0)[^}]{0,200}?from_port {0,12}= (?:0|22|3389|5432|3306|6379)\b`,
  String.raw`privileged["']?: true\b`,
];

/** What an editor or a package manager runs as soon as a project is opened or installed. */
export const ON_OPENING = String.raw`runon"\s{0,4}:\s{0,4}"folderopen`;
