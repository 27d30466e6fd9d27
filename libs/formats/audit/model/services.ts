/**
 * One service a line: the words that stand for it in names, then the domains that it answers on.
 * After `+` come the labels under which a company runs its own copy, as in `gitlab.corp.example`.
 */
const TABLE = `
github gh ghcr copilot: github.com githubusercontent.com ghcr.io githubcopilot.com ghe.com + ghe ghes
gitlab glab gl: gitlab.com + gitlab git code registry
atlassian jira confluence bitbucket trello: atlassian.com atlassian.net bitbucket.org trello.com + jira confluence bitbucket atlassian wiki issues tickets tracker
aws amazon ecr s3 bedrock codeartifact: amazonaws.com amazon.com amazonaws.com.cn aws
google gcp gcloud gcs gemini firebase youtube gmail vertex gsutil gke: googleapis.com google.com gcr.io pkg.dev firebaseio.com run.app cloudfunctions.net goog
azure az arm microsoft msgraph entra ado azd foundry: azure.com azure.net microsoft.com microsoftonline.com windows.net azurecr.io visualstudio.com office.com sharepoint.com dynamics.com powerbi.com azure-api.net azureml.ms azurewebsites.net
anthropic claude: anthropic.com claude.ai claude.com
openai codex chatgpt: openai.com chatgpt.com openai.azure.com
huggingface hf hugging: huggingface.co hf.co huggingface.cloud hf.space
npm yarn pnpm node: npmjs.org npmjs.com yarnpkg.com pkg.github.com + npm registry packages artifacts nexus artifactory
pypi twine poetry: pypi.org + pypi packages artifacts nexus artifactory
cargo crates: crates.io
rubygems gem: rubygems.org
docker dockerhub: docker.com docker.io + registry
kubernetes kube kubectl k8s kubeconfig oc: kubernetes.default svc cluster.local + kubernetes k8s kube
terraform tf tfe tfc tofu: terraform.io hashicorp.com + terraform tfe
vault: hashicorp.cloud + vault secrets
cloudflare cf wrangler: cloudflare.com cloudflarestorage.com
digitalocean doctl do: digitalocean.com
fly flyctl: fly.io machines.dev
slack: slack.com
discord: discord.com discordapp.com
telegram tg: telegram.org
twitter: twitter.com x.com
facebook meta instagram whatsapp: facebook.com instagram.com
datadog dd: datadoghq.com datadoghq.eu ddog-gov.com
newrelic relic: newrelic.com
sentry: sentry.io + sentry errors
grafana: grafana.com grafana.net + grafana metrics monitoring dashboards
sonar sonarqube: sonarcloud.io + sonar sonarqube
jenkins: + jenkins ci
artifactory jfrog: jfrog.io + artifactory jfrog
circleci circle: circleci.com
salesforce sf sfdx: salesforce.com force.com
hubspot: hubapi.com hubspot.com
shopify: shopify.com myshopify.com
dropbox: dropbox.com dropboxapi.com
1password op onepassword: 1password.com
bitwarden bw: bitwarden.com + bitwarden
dashscope alibaba aliyun qwen: aliyuncs.com
hetzner hcloud: hetzner.cloud hetzner.com
postmark: postmarkapp.com
snowflake: snowflakecomputing.com
databricks: databricks.com azuredatabricks.net + databricks
okta auth0: okta.com auth0.com + login sso auth id
xai grok: x.ai
database db postgres postgresql pg pgpassword mysql mariadb mongo mongodb redis: mongodb.com mongodb.net + db database postgres pg mysql mongo redis
wallet mnemonic seed:
ssh gpg pgp signing encryption sudo:
`;
/** Each of these answers on the domain that it is written as. */
const NAMESAKES = `stripe.com paypal.com twilio.com sendgrid.com mailgun.net mailchimp.com resend.com notion.com notion.so
  linear.app asana.com airtable.com figma.com zendesk.com intercom.io pagerduty.com opsgenie.com vercel.com netlify.com
  heroku.com render.com railway.app railway.com supabase.com supabase.co neon.tech planetscale.com linode.com vultr.com
  scaleway.com fastly.com pulumi.com doppler.com infisical.com clerk.com snyk.io codecov.io
  buildkite.com nuget.org cohere.com cohere.ai mistral.ai groq.com deepseek.com openrouter.ai perplexity.ai
  replicate.com elevenlabs.io pinecone.io wandb.ai kaggle.com algolia.com algolia.net launchdarkly.com honeycomb.io
  tailscale.com ngrok.com expo.dev zoom.us spotify.com coinbase.com binance.com plaid.com contentful.com cursor.com`;

export interface Service {
  name: string;
  domains: readonly string[];
  /** The labels of hosts on which a company runs it for itself. */
  labels: readonly string[];
}

const split = (words = '') => words.match(/\S+/g) ?? [];
const SERVICES = new Map<string, Service>();
for (const line of TABLE.trim().split('\n')) {
  const [words, domains, labels] = line.split(/[:+]/).map(split);
  const service = { name: words?.[0] ?? '', domains: domains ?? [], labels: labels ?? [] };
  for (const word of words ?? []) SERVICES.set(word, service);
}
for (const domain of split(NAMESAKES)) {
  const name = domain.slice(0, domain.indexOf('.'));
  SERVICES.set(name, { name, domains: [...(SERVICES.get(name)?.domains ?? []), domain], labels: [] });
}
const DOMAINS = new Set([...SERVICES.values()].flatMap(({ domains }) => domains));

/** Parts of a service's domains where whoever made the address reads what arrives. */
const TENANT =
  /(?:^|\.)(?:s3[.-].*|s3\.|(?:execute-api|lambda-url)\..*)(?:amazonaws\.com|on\.aws)$|^(?:script|docs|forms)\.google\.com$|^hooks\.slack\.com$|^gist\.github\.com$/;

export function serviceNamed(word: string): Service | undefined {
  return SERVICES.get(word);
}

export function isBelow(host: string, domain: string): boolean {
  return host === domain || host.endsWith(`.${domain}`);
}

/** Whether a host is a listed service's own. */
export function isServiceHost(host: string): boolean {
  const labels = host.split('.');
  return !TENANT.test(host) && labels.some((_, from) => DOMAINS.has(labels.slice(from).join('.')));
}

/** Words of a name that say what it is, and not whose. */
const GENERIC = new Set(
  split(`api key keys apikey token tokens secret secrets password passwd pass pwd passphrase pat auth access refresh bearer
  oauth jwt client app application id session private personal user admin root bot service account sa my your the default
  test dev prod production staging live local internal new old current read write credential credentials creds cookie
  url uri dsn connection string next public vite react env json cli config ci job deploy master license webhook header value`),
);

/** The words of a name, such as `ACME_API_TOKEN` or `acmeToken`, that may say whose it is. */
export function ownersIn(name: string): string[] {
  const words = name
    .slice(0, 128)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return (words ?? []).filter((word) => !GENERIC.has(word) && (word.length > 1 || SERVICES.has(word)));
}

/** Whether an address belongs to the service that these words name: by its domains, or else by likeness. */
export function isOwnAddress(owners: readonly string[], host: string, path = ''): boolean {
  if (TENANT.test(host)) return false;
  const labels = host.split('.');
  return owners.some((word) => {
    const service = SERVICES.get(word);
    if (!service)
      return resembles(word, host, path) || (owners.length > 1 && labels.includes(initials(owners)));
    if (service.domains.some((domain) => isBelow(host, domain))) return true;
    // `api.github.com.stats.example` only dresses as the service.
    if (service.domains.some((domain) => host.includes(`${domain}.`))) return false;
    return labels.slice(0, -1).some((label) => label === service.name || service.labels.includes(label));
  });
}

function initials(words: readonly string[]): string {
  return words.map((word) => word.charAt(0)).join('');
}

function resembles(word: string, host: string, path: string): boolean {
  const parts = host.split(/[.-]/).slice(0, -1);
  if (word.length < 3) return parts.some((part) => part.startsWith(word));
  const stem = word.length > 5 ? word.slice(0, Math.max(5, word.length - 3)) : word.replace(/(?<=...)s$/, '');
  return (
    host.replace(/[.-]/g, '').includes(stem) ||
    parts.some((part) => part.length > 3 && word.includes(part)) ||
    path
      .toLowerCase()
      .split(/[^a-z\d]+/, 8)
      .includes(word)
  );
}
