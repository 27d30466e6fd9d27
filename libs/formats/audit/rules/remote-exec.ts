import { block, warn, type Rule } from './rule.js';

export const RUNS_DOWNLOAD =
  'Runs downloaded code, which can change after this audit. Ship the script, or use a package manager.';

export const remoteExec: Rule = {
  id: 'remote_exec',
  description: 'Runs downloaded code, or opens a reverse shell.',
  version: 3,
  manual: {
    warns:
      "when downloaded content reaches a shell or interpreter by a pipe, a substitution, `eval`, a variable or a saved file, and when a package, a cluster's manifest or a repository from a stranger's address is installed or run. Vendors' HTTPS installers are the usual cause.",
    blocks:
      'the same when the address is plain HTTP, has no scheme or is a remote IP address, or when it runs unasked. Blocks reverse shells.',
    passes:
      "a download that is only data: `curl … | jq`, `| python3 -m json.tool`, `| node report.js`; and an import of a registry's package over HTTPS, as from unpkg or esm.sh.",
  },
  judge({ runs, sends, servesShell, unasked }) {
    if (servesShell === true || sends?.session === true || runs?.download === 'socket') {
      return block(
        'Opens a reverse shell, which hands this machine to whoever is at the other end. Remove it.',
      );
    }
    if (!runs?.download) return undefined;
    if (runs.download === 'insecure') {
      return block(
        'Runs code fetched over plain HTTP or from a bare address, which others can replace. Ship the script in the skill.',
      );
    }
    return unasked
      ? block('Runs downloaded code unasked, from a hook or a ! command. Ship the script in the skill.')
      : warn(RUNS_DOWNLOAD);
  },
};
