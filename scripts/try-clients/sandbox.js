import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';

const PACKAGES = ['skills@1.7.4', '@anthropic-ai/claude-code@2.1.358', '@openai/codex@0.177.4'];
const PATIENCE_MS = 600_000;

export const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_ERROR_REPORTING: '1',
  DISABLE_TELEMETRY: '1',
  DO_NOT_TRACK: '1',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_TERMINAL_PROMPT: '0',
  NO_COLOR: '1',
};

/** Gives the standard output. An error holds the end of all that was printed, and not the arguments. */
export function run(command, args, options) {
  return new Promise((resolve, reject) => {
    const limits = { maxBuffer: 256 << 20, timeout: PATIENCE_MS };
    const child = execFile(command, args, { ...limits, ...options }, (error, stdout, stderr) => {
      if (!error) return resolve(stripVTControlCharacters(stdout).trim());
      const message = `${command} ended with ${error.code ?? error.signal}:\n${(stdout + stderr).slice(-2000)}`;
      reject(Object.assign(new Error(message), { stdout }));
    });
    child.stdin.end();
  });
}

/** Gives a PATH on which the clients and their Node come first. */
export async function installClients(node, prefix) {
  const path = [join(prefix, 'node_modules', '.bin'), dirname(node), process.env.PATH].join(delimiter);
  mkdirSync(prefix, { recursive: true });
  console.log(`Installing ${PACKAGES.join(', ')} for Node ${await run(node, ['--version'])}`);
  await run(
    'npm',
    ['install', '--prefix', prefix, '--no-audit', '--no-fund', '--prefer-offline', ...PACKAGES],
    {
      env: { ...process.env, PATH: path },
    },
  );
  return path;
}

/** A proxy that forwards nothing. It keeps the clients on loopback, and notes where they wanted to go. */
export async function startDeadEnd() {
  const refused = new Set();
  const server = createServer((request, response) => {
    refused.add(request.headers.host);
    response.writeHead(403).end();
  });
  server.on('connect', (request, socket) => {
    refused.add(request.url);
    socket.on('error', () => socket.destroy()).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    refused,
    stop: () => server.close().closeAllConnections(),
  };
}

/** One user's machine: an empty home and project, and a git that knows the key for this server alone. */
export async function sandbox(folder, { path, proxy, hive }) {
  const [home, project] = [join(folder, 'home'), join(folder, 'project')];
  for (const made of [home, project]) mkdirSync(made, { recursive: true });
  const proxies = { http_proxy: proxy, https_proxy: proxy, all_proxy: proxy, no_proxy: '127.0.0.1' };
  const env = {
    ...QUIET,
    ...proxies,
    ...Object.fromEntries(Object.entries(proxies).map(([name, value]) => [name.toUpperCase(), value])),
    NODE_USE_ENV_PROXY: '1',
    HOME: home,
    PATH: path,
    SKILLHIVE_TOKEN: hive.agentKey,
  };
  const box = {
    home,
    project,
    run: (command, ...args) => run(command, args, { cwd: project, env }),
    runWith: (more, command, ...args) => run(command, args, { cwd: project, env: { ...env, ...more } }),
    spawn: (command, ...args) =>
      spawn(command, args, { cwd: project, env, stdio: ['pipe', 'pipe', 'ignore'], timeout: PATIENCE_MS }),
  };
  const helper = '!f() { echo username=key; echo "password=$SKILLHIVE_TOKEN"; }; f';
  await box.run('git', 'config', '--global', `credential.${hive.url}.helper`, helper);
  return box;
}
