#!/usr/bin/env node
const args = process.argv.slice(2);

// An agent waits for its hooks, so they load nothing of the other commands.
if (args[0] === 'hook') await (await import('./hook/entry.js')).runHook(args);
{
  const [{ start }, { GROUPS }] = await Promise.all([import('./start.js'), import('./commands/index.js')]);
  await start({ groups: GROUPS }, args);
}
