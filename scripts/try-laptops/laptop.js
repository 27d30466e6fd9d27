// One person's machine, with the real agents and a scripted model for each.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { call, inOrder, shell, startCodexModel } from '../try-clients/codex-model.js';
import { startModel } from '../try-clients/model.js';
import { QUIET, run } from '../try-clients/sandbox.js';
import { SERVER_ADDRESS } from './network.js';

export const REPOSITORY = 'git.example.test/acme/shop';

/** What the person had before. */
export const OWN_FILES = {
  '.claude/settings.json':
    '{\n    "env": { "OWN": "1" },\n    "permissions": { "allow": ["Bash(ls:*)"] }\n}\n',
  '.claude/skills/own-notes/SKILL.md': '---\nname: own-notes\ndescription: My own notes.\n---\nMine.\n',
  '.codex/config.toml':
    '# Mine.\ncheck_for_update_on_startup = false\n\n[analytics]\nenabled = false\n\n[feedback]\nenabled = false\n',
};

/** By default, a headless Codex starts without an MCP server that takes over a second. */
const AWAIT_MCP = ['-c', 'mcp_optional_startup_grace_ms=0'];

/** One headless turn, in which the model makes these calls and then says "Done.". */
async function askClaude(laptop, calls, prompt, ...options) {
  const model = await startModel(({ messages }) => {
    const step = calls.findIndex((_, index) => !JSON.stringify(messages).includes(`toolu_step${index}`));
    if (step < 0) return { type: 'text', text: 'Done.' };
    return { type: 'tool_use', id: `toolu_step${step}`, name: calls[step][0], input: calls[step][1] };
  }, SERVER_ADDRESS);
  const env = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'not-a-key' };
  await laptop.runWith(env, 'claude', '-p', prompt, ...options).finally(model.stop);
  return model;
}

/** Each loads the skill and searches the library. It gives all that it sent its model, and what the search found. */
const SESSIONS = {
  async 'claude-code'(laptop, key) {
    const calls = [
      ['Skill', { skill: key }],
      ['mcp__hive__search_skills', { query: 'release checklist' }],
    ];
    const model = await askClaude(laptop, calls, 'Ship the shop.');
    return {
      sent: model.requests.join('\n'),
      found: JSON.stringify(
        JSON.parse(model.requests.at(-1))
          .messages.flatMap(({ content }) => content)
          .find((block) => block.tool_use_id === 'toolu_step1'),
      ),
    };
  },

  async codex(laptop, key) {
    const read = shell(`cat "$HOME/.agents/skills/${key}/SKILL.md"`);
    const search = call('search_skills', { query: 'release checklist' }, 'mcp__hive');
    const model = await startCodexModel(inOrder(read, search), SERVER_ADDRESS);
    // Codex's own sandbox cannot be nested in this one.
    const args = ['exec', ...model.args, ...AWAIT_MCP, '--sandbox', 'danger-full-access', 'Ship the shop.'];
    await laptop.run('codex', ...args).finally(model.stop);
    return {
      sent: model.requests.join('\n'),
      found: JSON.stringify(JSON.parse(model.requests.at(-1)).input.at(-1)),
    };
  },
};

export const AGENTS = Object.keys(SESSIONS);

export async function newLaptop(folder, { enter, path, caFile }) {
  const [home, project] = [join(folder, "Ada's home"), join(folder, 'shop')];
  for (const [name, text] of Object.entries(OWN_FILES)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  }
  mkdirSync(project);
  const env = { ...QUIET, HOME: home, PATH: path };
  /** Only the person's shell knows the company's certificate authority. An agent does not. */
  const inShell = { NODE_EXTRA_CA_CERTS: caFile, CURL_CA_BUNDLE: caFile };
  const [program, ...prefix] = enter;

  const laptop = {
    home,
    project,
    askClaude: (...args) => askClaude(laptop, ...args),
    runWith: (more, ...words) =>
      run(program, [...prefix, ...words], { cwd: project, env: { ...env, ...more } }),
    run: (...words) => laptop.runWith({}, ...words),
    skillhive: (...args) => laptop.runWith(inShell, 'node', join(home, 'skillhive.mjs'), ...args),
    session: (agent, key) => SESSIONS[agent](laptop, key),

    /** Pastes lines into a shell, and has `confirm(url, code)` answer the sign-in that they ask for. */
    async paste(lines, confirm) {
      const child = spawn(program, [...prefix, 'sh', '-c', lines], {
        cwd: home,
        env: { ...env, ...inShell },
      });
      child.stdin.end();
      let [printed, confirming] = ['', undefined];
      for (const stream of [child.stdout, child.stderr])
        stream.on('data', (chunk) => {
          const [, url, code] = /Open (\S+)[^]*?(\w{4}-\w{4})\n/.exec((printed += chunk)) ?? [];
          if (code) confirming ??= confirm(url, code).catch((error) => child.emit('error', error));
        });
      const [status] = await once(child, 'close');
      await confirming;
      if (status !== 0) throw new Error(`The pasted lines ended with ${status}:\n${printed}`);
      return printed;
    },
  };
  await laptop.run('git', 'init', '--quiet');
  await laptop.run('git', 'remote', 'add', 'origin', `https://ada:a-password@${REPOSITORY}.git`);
  return laptop;
}
