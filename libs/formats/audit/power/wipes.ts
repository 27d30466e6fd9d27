import { oneOf, shapeTable } from './shapes.js';

const CLOUD =
  'Deletes remote resources wholesale, with no question asked. Name what the skill made, or let the user confirm.';
const DATA = 'Drops or empties a database that is not a local or test one. Leave that step to the user.';
const HISTORY = 'Destroys shared history, backups or logs. Keep to a branch or to files that the skill made.';

const DELETES = oneOf('delete destroy purge terminate uninstall wipe erase nuke drop prune remove rm');
const UNASKED = oneOf('-y --yes -f --force -q --quiet --confirm --no-prompt --no-input --non-interactive');
/** What is made to be thrown away. */
const SCRATCH = String.raw`!\S{0,200}?(?<![a-z])(?:te?mp|tests?|testing|dev|development|scratch|sandbox|preview|demo|local|localhost|cache|fixtures?|ci|e2e|127\.0\.0\.1)(?![a-z])\S*`;
const SCOPED = '!-l|--(?:id\\w*|name|label|selector|filter|tag|prefix|older-than|before)';
const PRODUCTION = String.raw`\S{0,200}?(?<![a-z])(?:prod|production|live)(?![a-z])\S*`;
const SQL = 'psql mysql mariadb sqlcmd mongo mongosh clickhouse-client cqlsh snowsql cockroach bq invoke-sqlcmd';
const DROPS = String.raw`(?:\S{0,80};)?(?:drop (?:database|schema|keyspace|owned)|truncate|\S{0,200}\.(?:dropdatabase\(\)|drop\(\)|deletemany\(\{\}\))\S*|delete from [\w."]+(?=;|$))`;
const TRUNK = '(?:\\S{0,40}:)?(?:main|master|trunk)';

/** Why a command destroys more than a task can need, outside this machine's files. */
export const wipes = shapeTable([
  [
    DATA,
    [
      [SQL, DROPS, SCRATCH],
      [SQL, 'drop table', PRODUCTION],
      ['dropdb', PRODUCTION],
      ['redis-cli valkey-cli', 'flush(?:all|db)', '-h|-u', SCRATCH],
      ['*', String.raw`(?:db|pg|database|migrate)[: ](?:drop|reset|wipe|fresh)`, PRODUCTION],
      ['etcdctl', 'del', '--from-key|/ --prefix|--prefix /'],
    ],
  ],
  [
    CLOUD,
    [
      ['kubectl oc', 'delete', '-A|--all-namespaces|(?:namespaces?|ns|nodes?|pv|pvc|crds?|all|secrets?) --all', SCRATCH],
      ['kubectl oc', 'delete (?:namespaces?|ns)', `${PRODUCTION}|kube-system`],
      ['terraform tofu terragrunt pulumi cdk', '-?destroy', `--?auto-approve|--terragrunt-non-interactive|${UNASKED}`, String.raw`!--?target\S*`, SCRATCH],
      ['aws', 's3 rb', '--force', SCRATCH],
      ['aws', 's3 rm', '--recursive', String.raw`s3://[^/\s]+/?`, SCRATCH],
      ['aws', 'delete-db-(?:instance|cluster)', '--skip-final-snapshot', SCRATCH],
      ['aws', 'close-account|delete-organization|schedule-key-deletion|delete-backup-vault|--force-delete-without-recovery'],
      ['gsutil gcloud', 'rm', '-r|--recursive', String.raw`gs://[^/\s]+/?\*{0,2}`, SCRATCH],
      ['gcloud', 'projects delete', UNASKED, SCRATCH],
      ['gh glab', '^repo delete', UNASKED, SCRATCH],
      ['rclone', '^purge', String.raw`[\w-]+:[^/\s]*`, SCRATCH],
      ['aws-nuke cloud-nuke', '--force|--no-dry-run'],
      ['docker podman', 'system prune', '--volumes', '-af|-fa|-f|--force', '-af|-fa|-a|--all'],
      ['*', String.raw`(?:\w{1,20}:)?${DELETES}(?:-[\w-]{1,40})?`, `${UNASKED}|--recursive`, PRODUCTION, '!--omit|--production|profile|context|alias'],
      ['*', oneOf('delete destroy purge terminate wipe erase nuke drop'), UNASKED, '--all(?:-\\w+)?', SCOPED, SCRATCH],
    ],
  ],
  [
    HISTORY,
    [
      ['git', 'push', '-f|--force', `--all|--mirror|${TRUNK}`],
      ['git', 'push', String.raw`\+${TRUNK}|:(?:main|master)|(?:--delete|-d)(?: \w+)? (?:main|master)`],
      ['git', 'reflog expire', '--expire(?:-unreachable)?=(?:now|all)', '--all'],
      ['vssadmin wbadmin tmutil', 'delete|deletelocalsnapshots'],
      ['wevtutil', '^cl|clear-log'],
      ['clear-eventlog', '-logname'],
      ['history', '^-c\\w?'],
      ['rm truncate', String.raw`~/\.\w{1,12}_history|/var/log/(?:auth\.log|secure|wtmp|audit\S*)`],
    ],
  ],
]);
