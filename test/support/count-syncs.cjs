// Preloaded into a server and its threads: notes each fsync that reaches the operating system.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const { fsyncSync } = fs;
fs.fsyncSync = (descriptor) => {
  fsyncSync(descriptor);
  fs.appendFileSync(process.env.SYNCED_INODES, `${fs.fstatSync(descriptor).ino}\n`);
};
syncBuiltinESMExports();
