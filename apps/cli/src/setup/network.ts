import { resolve } from 'node:path';
import { variable } from '../host.js';

const PROXY_VARIABLES = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'].flatMap((name) => [
  name,
  name.toLowerCase(),
]);

/** The variables that this shell needs to reach the server. */
export function networkOf(env: NodeJS.ProcessEnv): Record<string, string> {
  const certificates = variable(env, 'NODE_EXTRA_CA_CERTS');
  return {
    ...Object.fromEntries(PROXY_VARIABLES.flatMap((name) => (env[name]?.trim() ? [[name, env[name]]] : []))),
    ...(certificates && { NODE_EXTRA_CA_CERTS: resolve(certificates) }),
  };
}

export function plainHttpWarning(url: string): string | undefined {
  const { protocol, hostname } = new URL(url);
  if (protocol === 'https:' || /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname)) return undefined;
  return `${url} is plain HTTP. Anyone on the network can read your credential and prompts, and replace the client that your agents run.`;
}
