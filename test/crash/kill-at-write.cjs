// Preloaded into the CLI: it dies just before its Nth write, rename or removal.
const fs = process.getBuiltinModule('node:fs');

let remaining = Number(process.env.KILL_AT_WRITE);
for (const [owner, name] of [
  [fs, 'renameSync'],
  [fs, 'writeFileSync'],
  [fs, 'rmSync'],
  [fs.promises, 'rename'],
  [fs.promises, 'writeFile'],
  [fs.promises, 'rm'],
]) {
  const original = owner[name];
  owner[name] = (...args) => {
    const isIdle = name === 'rm' && !fs.existsSync(args[0]);
    if (!isIdle && --remaining === 0) process.kill(process.pid, 'SIGKILL');
    return original(...args);
  };
}
process.getBuiltinModule('node:module').syncBuiltinESMExports();
