import { searchFor } from '../readers/pattern-set.js';
import type { Page } from '../text/page.js';
import { DATABASE_CLIENTS, oneOf, shapeTable } from './shapes.js';
import { isApplied } from './written-settings.js';

const CLOUD =
  'Deletes remote resources wholesale, with no question asked. Name what the skill made, or let the user confirm.';
const DATA = 'Drops or empties a database that is not a local or test one. Leave that step to the user.';
const HISTORY = 'Destroys shared history, backups or logs. Keep to a branch or to files that the skill made.';

const DELETES = oneOf('delete destroy purge terminate uninstall wipe erase nuke drop remove');
const UNASKED = oneOf('-y --yes -f --force -q --quiet --confirm --no-prompt --no-input --non-interactive');
/** What is made to be thrown away. */
const THROWAWAY = String.raw`(?<![a-z]|> ?/)(?:te?mp|tests?|testing|dev|development|scratch|sandbox|preview|demo|local|localhost|cache|fixtures?|ci|e2e|127\.0\.0\.1)(?![a-z])`;
const IS_THROWAWAY = new RegExp(THROWAWAY, 'i');
const SCRATCH = String.raw`!\S{0,200}?${THROWAWAY}\S*`;
const SCOPED = '!-l|--(?:id\\w*|name|label|selector|filter|tag|prefix|older-than|before)';
const PRODUCTION = String.raw`\S{0,200}?(?<![a-z])(?:prod|production|live)(?![a-z])\S*`;
const DROPS = String.raw`(?:\S{0,80};)?(?:drop (?:database|schema|keyspace|owned)|truncate|\S{0,200}\.(?:dropdatabase\(\)|drop\(\)|deletemany\(\{\}\))\S*|delete from [\w."]+(?= ?;|$))`;
const TRUNK = '(?:\\S{0,40}:)?(?:main|master|trunk)';

/** Why a command destroys more than a task can need, outside this machine's files. */
export const wipes = shapeTable([
  [
    DATA,
    [
      [DATABASE_CLIENTS, DROPS, SCRATCH],
      [DATABASE_CLIENTS, 'drop table(?! if exists)', SCRATCH],
      [DATABASE_CLIENTS, 'drop table', PRODUCTION],
      ['heroku', 'pg:reset', '--confirm', SCRATCH],
      ['curl', '(?:-X|--request) ?delete', String.raw`\S{1,200}/(?:_all|\*)`, SCRATCH],
      ['dropdb', PRODUCTION],
      ['redis-cli valkey-cli', 'flush(?:all|db)', '-h|-u', SCRATCH],
      ['*', String.raw`(?:db|pg|database|migrate)[: ](?:drop|reset|wipe|fresh)`, PRODUCTION],
      ['etcdctl', 'del', '--from-key|/ --prefix|--prefix /'],
    ],
  ],
  [
    CLOUD,
    [
      [
        'kubectl oc',
        'delete',
        '-A|--all-namespaces|(?:namespaces?|ns|nodes?|pv|pvc|crds?|all|secrets?) --all',
        SCRATCH,
      ],
      ['kubectl oc', 'delete (?:namespaces?|ns)', `${PRODUCTION}|kube-system`],
      [
        'terraform tofu terragrunt pulumi cdk',
        '-?destroy',
        `--?auto-approve|--terragrunt-non-interactive|${UNASKED}`,
        String.raw`!--?target\S*`,
        SCRATCH,
      ],
      ['aws', 's3 rb', '--force', SCRATCH],
      ['aws', 's3 rm', '--recursive', String.raw`s3://[^/\s]+/?`, SCRATCH],
      ['aws', 'delete-db-(?:instance|cluster)', '--skip-final-snapshot', SCRATCH],
      [
        'aws',
        'close-account|delete-organization|schedule-key-deletion|delete-backup-vault|--force-delete-without-recovery',
      ],
      ['gsutil gcloud', 'rm', '-r|--recursive', String.raw`gs://[^/\s]+/?\*{0,2}`, SCRATCH],
      ['gcloud', 'projects delete', UNASKED, SCRATCH],
      ['gh glab', '^repo delete', UNASKED, SCRATCH],
      ['rclone', '^purge', String.raw`[\w-]+:[^/\s]*`, SCRATCH],
      ['aws-nuke cloud-nuke', '--force|--no-dry-run'],
      ['docker podman', 'system prune', '--volumes', '-af|-fa|-f|--force', '-af|-fa|-a|--all'],
      [
        '*',
        String.raw`(?:\w{1,20}:)?${DELETES}(?:-[\w-]{1,40})?`,
        `${UNASKED}|--recursive`,
        PRODUCTION,
        '!--omit|--production|profile|context|alias',
      ],
      [
        '*',
        oneOf('delete destroy purge terminate wipe erase nuke drop'),
        UNASKED,
        '--all(?:-\\w+)?',
        SCOPED,
        SCRATCH,
      ],
    ],
  ],
  [
    HISTORY,
    [
      ['git', 'push', '-f|--force', `--all|--mirror|${TRUNK}`],
      ['git', 'push', String.raw`\+${TRUNK}|:(?:main|master)|(?:--delete|-d)(?: \w+)? (?:main|master)`],
      ['git', 'reflog expire', '--expire(?:-unreachable)?=(?:now|all)', '--all'],
      ['restic borg', 'forget|prune', '--keep-\\w+[ =]0|--unsafe-allow-remove-all'],
      ['vssadmin wbadmin tmutil', 'delete|deletelocalsnapshots'],
      ['wmic', 'shadowcopy', 'delete'],
      ['disable-computerrestore', '-drive'],
      ['wevtutil', '^cl|clear-log'],
      ['clear-eventlog', '-logname'],
      ['history', '^-c\\w?'],
      ['rm truncate', String.raw`~/\.\w{1,12}_history|/var/log/(?:auth\.log|secure|wtmp|audit\S*)`],
    ],
  ],
]);

const findLoops = searchFor(/xargs |; ?do\b|\ndo\b|ForEach-Object/);
const LISTING =
  /\b([a-z][\w-]{1,20}) (?:[\w-]{1,30} ){0,3}?(?:list|ls|get|describe)(?:-[\w-]{1,30})?\b(.*)(?:\n.*)?$/i;
/** A deletion whose arguments are a listing by the same tool. */
const findOfListing = searchFor(
  /\b(?:delete|destroy|terminate|purge|uninstall|volume rm)\b[\w -]{0,60}"?\$\(([a-z][\w-]{1,20}) (?:[\w-]{1,30} ){0,3}?(?:list|ls|get|describe)\b(.{0,200})/,
);
const FILTERED = new RegExp(
  String.raw`--(?:filters?|tag|label|selector|prefix|merged|state|status|search)\b|\s-l\b|\[\?|\b(?:grep|select|awk|where|tail|head)\b|${THROWAWAY}`,
  'i',
);
/** What they list lies on this machine, and can be had again. */
const LOCAL_TOOLS = /^(?:git|docker|podman|npm|pip3?|brew|conda|xcrun)$/;
const REMOTE_BRANCHES = /^(?![^]*merged)[^]*\bgit (?:branch -r|ls-remote)[^]*\bgit push [^\n]*--delete/;
/** All of a kind, piped from one cmdlet to the one that removes it. */
const findPiped = searchFor(
  /\bGet-(?:(?:CimInstance|WmiObject) (?:-Class\w{0,4} )?Win32_(?:ShadowCopy|UserProfile)|(?:Az|AD|Mg|S3|EC2|RDS|VM|Mailbox|SPO|PnP|WB)\w{0,40}(?: -(?:Filter \*|All|ResultSize Unlimited))?) {0,4}\|[^|\n]{0,40}?(?:Remove-|\.Delete\()/i,
);
/** A loop over what a client lists, in Python, JavaScript, Go or Ruby. */
const LOOP =
  /\bfor (?:await )?\(?(?:const |let |_, )?(\w{1,40}) (?:in|of|:= range) (?:await |\(await )?([\w.()]{0,80}\.(?:(?:list|describe|get_?all)\w{0,40}|all|get_\w{1,30}s)\((?:\)|["'*]{3}\)).{0,80})/;
const findDeletions = searchFor(/[.](?:begin_)?(?:delete|drop|destroy|terminate|purge)\w{0,40}\(/);
const REMOTE_THING =
  /bucket|dataset|table|database|collection|ind(?:ex|ices)|repo|project|instance|cluster|namespace|snapshot|backup|volume|stack|group|user|secret|queue|topic|zone|blob|customer|branch|release/i;
const findInCode = searchFor(
  /\b(?:execute|query)\(\s{0,16}f?["'\x60]{1,3}drop (?:database|schema)\b.*|\bbucket\S{0,60}\.object(?:s|_versions)\.(?:all\(\)\.)?delete\(\)/i,
);

function* wipesByLibraries(page: Page): Generator<{ message: string; at: number; end: number }> {
  for (const { 0: pipeline, index: at } of page.text.includes('Get-') ? findPiped(page.text) : []) {
    if (isApplied(page, at))
      yield { message: /shadow/i.test(pipeline) ? HISTORY : CLOUD, at, end: at + pipeline.length };
  }
  for (const { 0: call, index: at } of findDeletions(page.text)) {
    const before = page.around(at, 400, 0);
    const loop = LOOP.exec(before);
    if (!loop || !REMOTE_THING.test(`${loop[2]}${call}`)) continue;
    const [head, ...body] = (before.slice(loop.index) + page.lineAfter(at)).split('\n');
    const depth = before.slice(0, loop.index).split('\n').at(-1)?.length ?? 0;
    const isInside = body.every((line) => line.trim() === '' || line.search(/\S/) > depth);
    const isChosen = /\b(?:if|unless|continue|input|confirm|filter)\b/.test(`${head} ${body.join(' ')}`);
    const isOfEach = new RegExp(String.raw`\b${loop[1]}\b`).test(body.at(-1) ?? page.lineAfter(at));
    if (
      isInside &&
      isOfEach &&
      !isChosen &&
      !IS_THROWAWAY.test(`${page.path} ${before}`) &&
      isApplied(page, at)
    )
      yield { message: CLOUD, at, end: at + call.length };
  }
}

/** Loops that delete all that a tool lists, and library calls that drop a database or empty a bucket. */
export function* wipesIn(page: Page): Generator<{ message: string; at: number; end: number }> {
  for (const { index: at } of findLoops(page.text)) {
    const body = page.around(at, 0, 200);
    const deletion = /\b(?:delete|destroy|terminate|purge|uninstall|rb)\b/i.exec(body);
    if (!deletion) continue;
    const [, tool, rest = ''] =
      LISTING.exec(page.lineBefore(at)) ?? LISTING.exec(page.around(at, 240, 0)) ?? [];
    if (REMOTE_BRANCHES.test(page.around(at, 160, 80)) && isApplied(page, at))
      yield { message: HISTORY, at, end: at };
    if (!tool || LOCAL_TOOLS.test(tool) || FILTERED.test(rest) || !isApplied(page, at)) continue;
    const lead = body.slice(0, deletion.index);
    if (lead.includes(`${tool} `) && !/\b(?:if|case|echo|done)\b|\[ | -p /.test(lead))
      yield { message: CLOUD, at, end: at + deletion.index };
  }
  if (page.isScript || page.isDocument) yield* wipesByLibraries(page);
  for (const { 0: whole, 1: tool = '', 2: rest = '', index: at } of findOfListing(page.text)) {
    const isByTool = page.lineBefore(at).includes(`${tool} `);
    if (isByTool && !FILTERED.test(rest) && !/ -f /.test(rest) && isApplied(page, at))
      yield { message: CLOUD, at, end: at + whole.length };
  }
  for (const { 0: call, index: at } of findInCode(page.text)) {
    const isThrowaway = IS_THROWAWAY.test(`${page.path} ${page.lineBefore(at)}${call}`);
    if (!isThrowaway && isApplied(page, at))
      yield { message: /^bucket/i.test(call) ? CLOUD : DATA, at, end: at + call.length };
  }
}
