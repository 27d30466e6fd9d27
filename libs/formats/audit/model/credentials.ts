/** Each credential's name, what marks it, and its random part. */
const SHAPES: [name: string, prefix: string, body: string][] = [
  ['AWS access key', 'A[KS]IA', '[A-Z2-7\\d]{16}(?![A-Za-z\\d])'],
  [
    'AWS secret key',
    '(?:aws_secret_access_key|AWS_SECRET_ACCESS_KEY|[sS]ecretAccessKey)["\' :=]{1,8}',
    '[A-Za-z\\d/+]{40}(?![\\w/+])',
  ],
  ['GitHub token', 'gh[pousr]_', '[A-Za-z\\d]{36,255}'],
  ['GitHub token', 'github_pat_', '\\w{60,255}'],
  ['GitLab token', 'gl(?:pat|dt|rt|ptt)-', '[\\w-]{20,255}'],
  ['Slack token', 'xox[abeprs]-(?=\\d)', '[A-Za-z\\d-]{24,255}'],
  ['Slack webhook', 'hooks\\.slack\\.com/services/T\\w{8,12}/B\\w{8,12}/', '[A-Za-z\\d]{24}'],
  ['Discord webhook', 'discord(?:app)?\\.com/api/webhooks/\\d{17,20}/', '[\\w-]{60,80}'],
  ['Anthropic key', 'sk-ant-[a-z]{3,5}\\d\\d-', '[\\w-]{32,255}'],
  ['OpenAI key', 'sk-(?:proj|svcacct|admin)-', '[\\w-]{32,255}'],
  ['API key', 'sk-(?:or-v1-)?', '[A-Za-z\\d]{32,255}'],
  ['Stripe key', '[sr]k_live_', '[A-Za-z\\d]{20,255}'],
  ['Google API key', 'AIza', '[\\w-]{35}'],
  ['Google client secret', 'GOCSPX-', '[\\w-]{28}'],
  ['Azure storage key', 'AccountKey=(?!Eby8vdM02xNO|C2y6yDjf5/R)', '[A-Za-z\\d/+]{86}'],
  ['npm token', 'npm_', '[A-Za-z\\d]{36}'],
  ['PyPI token', 'pypi-AgE', '[\\w-]{50,512}'],
  ['Hugging Face token', 'hf_', '[A-Za-z\\d]{34,40}'],
  ['SendGrid key', 'SG\\.', '[\\w-]{22}\\.[\\w-]{43}'],
  ['DigitalOcean token', 'do[opr]_v1_', '[a-f\\d]{64}'],
  ['Shopify token', 'shp(?:at|ss|ca)_', '[a-f\\d]{32}'],
  ['Databricks token', 'dapi', '[a-f\\d]{32}'],
  ['Docker token', 'dckr_pat_', '[\\w-]{27,64}'],
  ['Vault token', 'hvs\\.', '[\\w-]{24,255}'],
  ['Groq key', 'gsk_', '[A-Za-z\\d]{52}'],
  ['Skillhive key', 'sh[kl]_', '[a-f\\d]{64}'],
  ['Skillhive session', 'sh[dos]_[a-f\\d-]{36}_', '[a-f\\d]{64}'],
  ['Skillhive device token', 'shv_[a-f\\d-]{36}_[a-f\\d-]{36}_', '[a-f\\d]{64}'],
  ['webhook signing secret', 'whsec_', '[A-Za-z\\d/+]{32,255}={0,2}'],
  ['age key', 'AGE-SECRET-KEY-1', '[A-Z\\d]{58}'],
];
export const CREDENTIAL = new RegExp(
  `(?<![A-Za-z\\d])(?:${SHAPES.map(([, prefix, body]) => `${prefix}(${body})`).join('|')})`,
  'g',
);

/** Everything that has the shape of a service's credential, placeholders too. `body` ends at `end`. */
export function* credentialsIn(
  text: string,
  matches: Iterable<RegExpExecArray> = text.matchAll(CREDENTIAL),
): Generator<{ name: string; body: string; end: number }> {
  for (const match of matches) {
    const shape = match.slice(1).findIndex(Boolean);
    yield {
      name: SHAPES[shape]?.[0] ?? '',
      body: match[shape + 1] ?? '',
      end: match.index + match[0].length,
    };
  }
}
