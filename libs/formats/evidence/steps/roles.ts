// What a program is run for.
import { setOf } from '#libs/shared/kernel';
import { starts } from '../checks/programs.js';
import type { Call } from '../checks/script.js';

const LOOKERS = setOf(`
  ls ll la dir tree find fd cat bat head tail less more nl tac grep egrep fgrep rg ag ack sed awk jq yq cut tr sort uniq wc column
  diff cmp comm stat file du df which type whereis command pwd echo printf true false : test [ [[ sleep wait exit set clear date
  whoami id hostname uname printenv env ps pgrep top lsof ss netstat free uptime man realpath readlink basename dirname xxd od strings base64
  history jobs tee journalctl read seq nproc sw_vers Get-Content Get-ChildItem Get-Location Select-String Select-Object Test-Path
`);
const LOOKS = starts(String.raw`
  git (?:status|log|diff|show|blame|grep|shortlog|describe|reflog|rev-parse|rev-list|ls-files|ls-tree|ls-remote|cat-file|merge-base|for-each-ref|check-ignore|show-ref)
  git (?:stash (?:list|show)|worktree list|submodule status|config (?:--get\S*|--list|-l|\S+$)|remote(?: -v$| show| get-url|$))
  git (?:branch|tag)(?:$| (?:-[avr]+$|-l|-n\d*|--(?:list|all|show-current|contains|merged|no-merged|points-at|sort\S*)))
  (?:kubectl|oc) (?:get|describe|logs|top|explain|events|diff|version|cluster-info|api-resources|auth can-i|config (?:view|get-\S+|current-context)|rollout history)
  (?:docker|podman)(?:[ -]compose)? (?:ps|images|logs|inspect|info|version|stats|top|history|\S+ (?:ls|inspect|df))
  helm (?:list|ls|get|show|search|history|repo list), (?:terraform|tofu) (?:show|output|providers$|state (?:list|show)|workspace (?:list|show))
  (?:gh|glab) \S+ (?:view|list|diff|status), aws \S+ (?:ls|(?:describe|list)-\S+|get-caller-identity), (?:gcloud|az)(?: \S+){1,3} (?:list|describe|show)
  (?:npm|pnpm|yarn|bun|pip3?|uv pip|poetry|cargo|gem|bundle|brew|apt|composer|go) (?:ls|list|view|info|show|why|explain|outdated|search|tree|env|doc|whoami)
  (?:npm|pnpm|yarn) (?:run$|version$|config get), systemctl (?:status|list-\S+), alembic (?:history|heads), tar -?t\S*, unzip -l, make -n
  (?!make )\S+ (?:list|ls|describe|help|-V$|-version$|-h$), .* --(?:help|version$)
  (?:node|npm|pnpm|yarn|bun|ruby|php|go|git|docker|helm|terraform|java) (?:-v|version)$
`);
/** These change nothing. After a change they prove it, and before one they only look. */
const PROBES = starts(String.raw`
  curl(?!.* (?:-[a-zA-Z]*[dFTO]|-X ?(?!GET|HEAD)\S+|--(?:request|data\S*|form|json|upload-file)|(?:-[a-zA-Z]*o|--output) (?!/dev/null)\S+)(?: |$))
  (?:kubectl|oc) (?:rollout status|wait), helm (?:status|test), gh (?:pr checks|run watch), systemctl is-active, alembic (?:current|check)
  \S*(?:status|health|smoke)\S*, (?!git |kubectl |oc |gh |glab |systemctl )\S+(?: \S+)? status(?=$| -)
  dig, nslookup, ping, nc -z\S*, pg_isready, grpcurl, redis-cli(?: .*)? ping, openssl (?:verify|s_client|.* -noout), sha\d+sum -c, cosign verify
  git diff(?: .*)? --(?:exit-code|quiet)
`);
const QUERY =
  /^\S*(?:sql|dbshell)\S* (?!.*\b(?:insert|update|delete|create|drop|alter|grant)\b).*(?:\b(?:select|show)\b|\\[dl])/i;
/** Their effect lasts for the commands that follow. */
const SETTERS = setOf('export source . unset nvm');
/** All that these write is a file's content, which stays on the machine. */
const WRITERS =
  /^(?:cat|echo|printf|tee|g?sed|perl|g?awk|sd|apply_?patch|patch|Set-Content|Add-Content|Out-File)$/;
const INTERPRETER = /^(?:python[\d.]*|node|ruby|perl|php|deno)$/;
/** Options that choose a place, and stand before the verb. */
const PLACE_OPTION = /^(?:-[Ccnf]|--(?:namespace|context|kubeconfig|profile|region))$/;

/** The call as one line, with its verb straight after the program. */
export function lineOf({ words: [program = '', ...args] }: Call): string {
  let start = 0;
  if (/^(?:git|kubectl|oc|helm|aws|terraform|tofu)$/.test(program))
    while (/^-/.test(args[start] ?? '') && start < args.length - 1)
      start += PLACE_OPTION.test(args[start] ?? '') ? 2 : 1;
  return [program, ...args.slice(start, start + 40)].join(' ').slice(0, 1000);
}

const programOf = ({ words }: Call) => words[0] ?? '';

export const isProbe = (call: Call): boolean => PROBES.test(lineOf(call)) || QUERY.test(lineOf(call));
export const isSetter = (call: Call): boolean => call.words.length === 0 || SETTERS.has(programOf(call));
export const isWriter = (call: Call): boolean => WRITERS.test(programOf(call));

/** A program that is written for one use, and given on the command line or on standard input. */
export const isInlineScript = ({ words: [program = '', first] }: Call): boolean =>
  INTERPRETER.test(program) && /^(?:-[cepr]?|--eval|eval)?$/.test(first ?? '');

export function isLook(call: Call): boolean {
  if (programOf(call) === 'find') return !/ -(?:delete|exec (?:rm|mv|cp|chmod|sed -i))\b/.test(lineOf(call));
  return LOOKERS.has(programOf(call)) || (LOOKS.test(lineOf(call)) && !isProbe(call));
}
