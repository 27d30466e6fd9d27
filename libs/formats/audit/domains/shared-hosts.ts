import { setOf } from '#libs/shared/kernel';

/** Names the account in a path's steps: '' if the path belongs to the host's operator, undefined for the whole address. */
type AccountOf = (steps: string[]) => string | undefined;

export interface SharedHost {
  /** The host under which its accounts are known, if that is another one. */
  as?: string;
  accountOf: AccountOf;
}

const first =
  (count: number): AccountOf =>
  (steps) =>
    steps.slice(0, count).join('/');

/** The first step, or the one after a prefix such as `orgs`. Under `unowned`, no step names anyone. */
function owner(prefixes = '', unowned = '', operators = ''): AccountOf {
  const [skipped, whole, own] = [setOf(prefixes), setOf(unowned), setOf(operators)];
  return (steps) => {
    const account = steps.find((step, at) => at > 1 || !skipped.has(step)) ?? '';
    if (whole.has(account)) return undefined;
    return own.has(account) ? '' : account;
  };
}

/** Only the paths that match are open to anyone. The first group is the account, if there is one. */
const under =
  (open: RegExp): AccountOf =>
  (steps) => {
    const found = open.exec(steps.join('/'));
    return found ? found[1] : '';
  };

const WHOLE: SharedHost = { accountOf: () => undefined };
const GITHUB: SharedHost = {
  as: 'github.com',
  accountOf: owner(
    'orgs users sponsors',
    'user-attachments apps marketplace',
    'settings login features pricing about notifications search topics',
  ),
};
const HUGGING_FACE: SharedHost = {
  as: 'huggingface.co',
  accountOf: owner('api models datasets spaces collections', '', 'docs settings papers pricing join learn'),
};
const BY_OWNER: SharedHost = { accountOf: first(1) };

const TABLE: [hosts: string, host: SharedHost][] = [
  [
    `github.com raw.github.com codeload.github.com gist.github.com raw.githubusercontent.com
    gist.githubusercontent.com github.dev ghcr.io raw.githack.com rawcdn.githack.com`,
    GITHUB,
  ],
  [
    'api.github.com uploads.github.com',
    {
      as: 'github.com',
      accountOf: ([kind = '', name = '']) => {
        if (kind === 'repositories' || (kind === 'gists' && name)) return `${kind}/${name}`;
        return ['repos', 'users', 'orgs'].includes(kind) ? name : '';
      },
    },
  ],
  [
    'gitlab.com registry.gitlab.com',
    { as: 'gitlab.com', accountOf: owner('groups users', '- api snippets') },
  ],
  ['huggingface.co hf.co', HUGGING_FACE],
  ['bitbucket.org', { accountOf: owner('snippets', '!api') }],
  [
    `codeberg.org gitee.com gitea.com git.sr.ht quay.io docker.io ntfy.sh t.me medium.com dev.to codepen.io
    replit.com observablehq.com hackmd.io res.cloudinary.com webhook.site smee.io skills.sh`,
    BY_OWNER,
  ],
  ['sourceforge.net hub.docker.com archive.org', { accountOf: first(2) }],
  ['storage.googleapis.com storage.cloud.google.com', { as: 'gs:/', accountOf: first(1) }],
  ['firebasestorage.googleapis.com', { accountOf: first(3) }],
  [
    'unpkg.com esm.sh esm.run cdn.skypack.dev cdn.jsdelivr.net cdn.statically.io jsr.io deno.land',
    { accountOf: under(/^((?:(?:npm|gh|gl|x)\/)?@?[^/@]*)/) },
  ],
  ['hooks.slack.com', { accountOf: first(2) }],
  ['hooks.zapier.com', { accountOf: first(3) }],
  [
    'discord.com discordapp.com ptb.discord.com canary.discord.com',
    { as: 'discord.com', accountOf: under(/^api\/(?:v\d+\/)?(webhooks\/[^/]*)|^invite\//) },
  ],
  ['api.telegram.org', { accountOf: under(/^(?:file\/)?(bot[^/:]*)/) }],
  ['open.feishu.cn open.larksuite.com', { accountOf: under(/^open-apis\/bot\/v\d\/hook\//) }],
  ['oapi.dingtalk.com', { accountOf: under(/^robot\/send/) }],
  ['qyapi.weixin.qq.com', { accountOf: under(/^cgi-bin\/webhook/) }],
  ['outlook.office.com', { accountOf: under(/^webhook/) }],
  ['airtable.com', { accountOf: under(/^(?:app|shr)\w{14}/) }],
  ['dropbox.com', { accountOf: under(/^(?:s|sh|scl|request|t)\//) }],
  [
    `docs.google.com drive.google.com script.google.com sites.google.com colab.research.google.com forms.gle
    drive.usercontent.google.com chat.googleapis.com objects.githubusercontent.com media.githubusercontent.com
    user-images.githubusercontent.com forms.office.com forms.microsoft.com onedrive.live.com 1drv.ms mega.nz
    dl.dropboxusercontent.com cdn.discordapp.com media.discordapp.net discord.gg maker.ifttt.com notion.so
    hook.eu1.make.com hook.eu2.make.com hook.us1.make.com hook.us2.make.com
    formspree.io formsubmit.co getform.io tally.so form.typeform.com form.jotform.com surveymonkey.com
    pastebin.com paste.ee paste.rs dpaste.com dpaste.org hastebin.com rentry.co rentry.org termbin.com ix.io
    sprunge.us telegra.ph justpaste.it controlc.com privatebin.net jsonblob.com api.jsonbin.io api.npoint.io
    run.mocky.io postb.in requestbin.com 0x0.st transfer.sh file.io gofile.io catbox.moe files.catbox.moe
    temp.sh tmpfiles.org filebin.net bashupload.com we.tl i.imgur.com ipfs.io web.archive.org r.jina.ai
    bit.ly tinyurl.com t.co goo.gl is.gd v.gd ow.ly buff.ly rb.gy cutt.ly t.ly rebrand.ly shorturl.at tiny.cc
    s.id git.io lnkd.in dub.sh`,
    WHOLE,
  ],
];

/** The hosts on which anyone can publish or receive under a path. */
export const SHARED_HOSTS: ReadonlyMap<string, SharedHost> = new Map(
  TABLE.flatMap(([hosts, host]) => [...setOf(hosts)].map((name) => [name, host] as const)),
);

/** Anyone can have a name below these, and the public suffix list lacks them or most of their regions. */
export const SHARED_PARENTS = setOf(
  `amazonaws.com windows.net azure.com aliyuncs.com myqcloud.com digitaloceanspaces.com backblazeb2.com
  wasabisys.com cloudflarestorage.com webhook.office.com sharepoint.com atlassian.net supabase.co sentry.io
  ngrok.io ngrok.com loca.lt localtunnel.me serveo.net lhr.life localhost.run pinggy.link pinggy.io bore.pub
  devtunnels.ms app.github.dev pipedream.net requestcatcher.com beeceptor.com mockapi.io webhook.site n8n.cloud
  oast.fun oast.live oast.me oast.online oast.pro oast.site interact.sh oastify.com burpcollaborator.net
  dnslog.cn nip.io sslip.io glitch.me surge.sh substack.com wordpress.com typeform.com modal.run`,
);

/** Anyone can have a mailbox at these. */
export const MAIL_PROVIDERS = setOf(
  `gmail.com googlemail.com outlook.com hotmail.com live.com yahoo.com icloud.com me.com aol.com proton.me
  protonmail.com pm.me tutanota.com tuta.io gmx.com gmx.de gmx.net web.de mail.com mail.ru yandex.ru yandex.com
  qq.com 163.com 126.com foxmail.com naver.com zoho.com fastmail.com hey.com duck.com mailinator.com
  googlegroups.com`,
);
