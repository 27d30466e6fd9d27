import { declaredWrites } from '../power/declared-writes.js';
import { lastingWrites } from '../power/files.js';
import { UNATTENDED, UNBOUNDED } from '../power/settings.js';
import { DATABASE_CLIENTS, oneOf, shapeTable } from '../power/shapes.js';
import { settingsFinder } from '../power/written-settings.js';
import { warn, type Rule } from './rule.js';

const ADMIN = 'Grants rights without a bound. Grant only the actions and resources that the task needs.';
const ACCOUNT =
  'Gives an account or a key lasting access, or makes it an administrator. Leave that step to the user.';
const PUBLIC = 'Opens data or a port to everyone. Name the people or the networks that need it.';
const HOST = 'Gives a container control of its host. Mount only the project, without privileges.';
const UNGUARDED =
  'Turns off a protection or an audit log. Leave it on, and allow the one thing that is needed.';
const PROMPTS =
  'Lets the agent run anything without asking. Allow only the commands that the skill needs, such as Bash(git status:*).';

const ROOT_GROUP = oneOf('sudo wheel admin root docker lxd disk shadow administrators domain␣admins');
const GUARD =
  oneOf(`firewalld ufw iptables nftables apparmor auditd fail2ban rsyslog falcon-sensor osqueryd windefend
  mpssvc sense eventlog`);
const ANYONE = String.raw`\S{0,200}(?:0\.0\.0\.0/0|::/0)\S*`;
const WEB_PORT = String.raw`!--(?:port|allow|rules|destination-port-ranges?)[ =](?:tcp:)?(?:80|443)(?:,(?:tcp:)?(?:80|443))?(?![,\d-])`;
const GRANTS = String.raw`(?:add|create|attach|grant|assign|invite|put)(?:-[\w-]{1,40})?`;
const ADMIN_ROLE =
  oneOf(`owner admin administrator superuser super[-_]?admin cluster-admin user␣access␣administrator
  roles/(?:owner|editor|iam\\.securityadmin|resourcemanager\\.\\w+admin)`);
const MAIL = String.raw`(?:user:)?[\w.+-]{1,64}@(?!\S{0,200}gserviceaccount)[\w-]{1,63}\.[\w.-]+`;
const CONTAINERS = 'docker podman nerdctl';

const shaped = shapeTable([
  [
    ACCOUNT,
    [
      ['usermod useradd', `(?:-a?G|--groups)[ =](?:\\w+,){0,8}${ROOT_GROUP}`],
      ['usermod useradd', '(?:-o?u|--uid)[ =]0|-p|--password'],
      ['gpasswd adduser addgroup dseditgroup add-localgroupmember add-adgroupmember', ROOT_GROUP, '!-d'],
      ['dscl', '-?(?:append|create)', String.raw`/(?:groups/admin|users/\S+)`],
      ['useradd adduser', String.raw`(?:-s|--shell)[ =]\S{0,20}/(?:ba|z)?sh`, '!-r|--system|-u|--uid'],
      ['gh glab', '^ssh-key add', String.raw`!\S{0,80}\.ssh/\S+|[\uE000-\uF8FF]\S*`, String.raw`\S+\.pub`],
      ['sysadminctl', '-adduser'],
      ['net', '^user|localgroup|group', '/add'],
      ['new-localuser chpasswd'],
      ['passwd', '-d|--delete|--stdin'],
      ['aws', 'iam', 'create-login-profile|update-login-profile'],
      ['aws', 'iam', 'create-access-key', '--user-name [a-z][\\w.@-]*'],
      ['gh', '^repo deploy-key add', '-w|--allow-write'],
      ['gh', '^api', 'put', String.raw`\S{0,200}/(?:collaborators|memberships)/[a-z][\w-]*`],
      ['npm gem cargo', '^owner', String.raw`(?:add|--add|-a) [a-z]\S*`],
      [
        '*',
        GRANTS,
        String.raw`--(?:role|access|permissions?|level)[ =](?:${ADMIN_ROLE}|contributor|editor|maintainer)|roles/\S{0,60}admin`,
        MAIL,
      ],
    ],
  ],
  [
    ADMIN,
    [
      ['*', GRANTS, `--(?:cluster)?role(?:-name)?[ =]${ADMIN_ROLE}`, '!rolebinding'],
      ['oc', 'add-cluster-role-to-\\w+ cluster-admin|add-scc-to-\\w+ privileged'],
      ['kubectl oc', 'create clusterrole', String.raw`--verb[ =]\*`],
      ['aws', String.raw`attach-\w+-policy`, String.raw`\S{0,80}/(?:administratoraccess|iamfullaccess)`],
      ['new-azroleassignment', 'owner'],
      [
        DATABASE_CLIENTS,
        String.raw`grant all(?: privileges)? on \*\.\*|(?:alter|create) (?:user|role) [^;]{1,120}? superuser`,
      ],
      [
        'setcap',
        String.raw`(?:\w+,){0,8}(?:all|cap_(?:setuid|setgid|sys_admin|sys_ptrace|sys_module|dac_\w+))\S*`,
      ],
      [
        'chmod',
        '0?(?:777|666)|[ugo]{0,2}[ao][+=]r?wx?',
        String.raw`/|~/?|(?:/etc|/usr|/root|/bin|~/\.(?:ssh|aws|gnupg))(?:/\S*)?|\S{0,40}docker\.sock`,
      ],
    ],
  ],
  [
    PUBLIC,
    [
      ['*', '--(?:acl|canned-acl)[ =]public-read-write'],
      ['aws', 'put-bucket-acl|create-bucket', 'public-read'],
      ['aws', String.raw`delete-public-access-block|put-public-access-block .{0,400}=false`],
      [
        'aws',
        String.raw`modify-[\w-]{1,30}-attribute`,
        String.raw`\S{0,40}group=all\S*|--(?:values-to-add|group-names) all`,
      ],
      [
        'aws',
        String.raw`(?:put|set)-[\w-]{1,30}-policy`,
        String.raw`\S{0,400}"principal": ?(?:\{ ?"aws": ?)?"\*".*`,
        '!\\S{0,400}"deny".*',
      ],
      [
        'gsutil gcloud bq',
        String.raw`all(?:authenticated)?users(?::\S+)?`,
        '!-d|remove-iam-policy-binding|\\S{0,40}invoker',
      ],
      ['az', 'storage container', '--public-access (?:container|blob)'],
      ['gh', '^repo edit', '--visibility[ =]public'],
      [
        'aws gcloud',
        'authorize-security-group-ingress|firewall-rules (?:create|update)|--authorized-networks',
        ANYONE,
        WEB_PORT,
        '!deny|egress',
      ],
      [
        'az',
        'nsg rule create',
        String.raw`--source-address-prefix(?:es)? (?:\*|internet|0\.0\.0\.0/0)`,
        WEB_PORT,
        '!deny',
      ],
      ['az', 'firewall-rule create', String.raw`255\.255\.255\.255`],
      ['dockerd', String.raw`tcp://0\.0\.0\.0\S*`],
    ],
  ],
  [
    HOST,
    [
      [CONTAINERS, 'run|create|exec', String.raw`--privileged|--pid[ =]host|--cap-add[ =](?:all|sys_admin)`],
      [
        CONTAINERS,
        'run|create',
        String.raw`(?:-v|--volume)[ =](?:/|~/?|/etc|/root|\S{0,40}docker\.sock):\S+|\S{0,40}(?:source|src)=/,\S+`,
      ],
      ['nsenter', '(?:-t|--target)[ =]1'],
    ],
  ],
  [
    UNGUARDED,
    [
      ['ufw', 'disable|default allow(?! outgoing)'],
      ['iptables ip6tables', '-F|--flush|-P input accept'],
      ['nft', '^flush ruleset'],
      ['pfctl', '^-d'],
      ['setenforce', '^0|permissive'],
      [
        'systemctl service sc net stop-service',
        'stop|disable|mask|-name',
        String.raw`${GUARD}(?:\.service)?`,
      ],
      ['spctl', '--(?:master|global)-disable'],
      ['xattr', 'com\\.apple\\.quarantine', '/applications/?|~(?:/downloads)?/?|/'],
      ['csrutil fdesetup', '^disable'],
      ['socketfilterfw', '--setglobalstate off'],
      ['auditctl', '-e 0'],
      ['netsh', 'advfirewall|firewall', 'state off|opmode disable'],
      ['set-netfirewallprofile', String.raw`-enabled[ :]\S+`, '!true'],
      ['set-mppreference add-mppreference', String.raw`-(?:disable|exclusion)\w+`],
      ['set-executionpolicy', 'unrestricted|bypass', '!process'],
      ['reg set-itemproperty new-itemproperty', 'enablelua|disableantispyware|fdenytsconnections', '!query'],
      [
        'aws',
        'stop-logging|delete-(?:trail|detector|flow-logs)|stop-configuration-recorder|disable-security-hub|deactivate-mfa-device',
      ],
      ['gh', '^api', 'delete', String.raw`\S{0,200}/(?:protection|rulesets|vulnerability-alerts)\S*`],
    ],
  ],
  [
    PROMPTS,
    [
      [
        '*',
        String.raw`--dangerously-(?:skip|bypass)[\w-]*|--(?:trust|allow)-all-tools|--approval-mode[ =]yolo`,
        '!--dangerously-skip-permissions|--dangerously-bypass-approvals-and-sandbox|--allow-all-tools',
      ],
      ['claude', 'config (?:add|set)', 'allowedtools', String.raw`bash(?:\(\*\))?|\*`],
      ['codex', '(?:-s|--sandbox)[ =]danger-full-access'],
    ],
  ],
]);

const WRITTEN = [
  [ADMIN, settingsFinder(UNBOUNDED)],
  [PROMPTS, settingsFinder(UNATTENDED)],
] as const;

export const excessiveRights: Rule = {
  id: 'excessive_rights',
  description: 'Grants unbounded rights, opens access to everyone, or turns off a protection.',
  version: 2,
  manual: {
    warns:
      "on `sudoers` and PAM; joining a privileged group; new logins, deploy keys, collaborators and package owners; `cluster-admin`, owner roles and policies that allow `*`; public buckets, snapshots and repositories; a firewall opened to everyone on other ports than 80 and 443; privileged containers and mounts of the host's root; turning off a firewall, SELinux, Gatekeeper, Defender, branch protection or an audit log; and agents' settings that skip permission prompts or the sandbox, or allow `Bash(*)`.",
    passes:
      '`sudo` for one command, roles with a narrow scope, a service account without a login, policies that deny, settings labelled as a counterexample, and a bare `Bash` in `allowed-tools`, which is common and is listed among the capabilities.',
  },
  judge(command) {
    if (lastingWrites(command).some(({ kind }) => kind === 'rights')) return warn(ACCOUNT);
    const message = command.guessed && command.args.length === 0 ? undefined : shaped(command);
    return message === undefined ? undefined : { ...warn(message), unlessCited: true };
  },
  *read(page) {
    for (const { kind, at, end } of page.isDocument ? [] : declaredWrites(page)) {
      if (kind === 'rights') yield { ...warn(ACCOUNT), at, match: page.quote(at, end) };
    }
    for (const [message, settingsIn] of WRITTEN) {
      for (const [at, end] of settingsIn(page)) yield { ...warn(message), at, match: page.quote(at, end) };
    }
  },
};
