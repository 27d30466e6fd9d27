import type { UsedSkill } from '#libs/shared/contracts';
import { quote } from '#libs/shared/kernel';
import type { Action, InputOf } from '../commands/action.js';
import { Failure, UsageError } from '../failure.js';
import { defaultFolders, findTranscripts } from '../transcripts/files.js';
import { destinationOf, TranscriptImport } from '../transcripts/import.js';
import { noteImported } from '../transcripts/imported.js';
import { sendableText } from '../transcripts/withhold.js';
import { importView, receiptView } from '../views/runs.js';

const ownerOf = ({ agent, person, shared }: InputOf<'runs import' | 'runs report'>) =>
  ({ agentId: agent, person, visibility: shared ? 'shared' : 'private' }) as const;

export { runsShare } from './runs-share.js';

export const runsImport: Action<'runs import'> = async (session, input) => {
  const { paths, dryRun } = input;
  const { terminal } = session;
  const places = paths.length > 0 ? paths : defaultFolders(session.env);
  const files = await findTranscripts(places);
  if (files.length === 0)
    throw new Failure(
      'not_found',
      `There is no .jsonl file in ${places.join(', ')}. Name a folder of transcripts.`,
    );

  const destination = dryRun ? undefined : await destinationOf(session);
  const transcripts = new TranscriptImport(ownerOf(input), destination, input.workspaceIs);
  const summary = await terminal.progress('Importing', files.length, async (advance) => {
    for (const file of files) {
      await transcripts.add(file);
      advance();
    }
    return transcripts.finish();
  });
  if (destination && paths.length > 0) noteImported(session.dataDir, files);
  terminal.result(summary, importView);
  if (destination?.versions.mayRead === false)
    terminal.note(
      'No run counts for a skill: finding the version of that time needs the permission history.read.',
    );
  if (summary.problems.some(({ failed }) => failed)) session.exitCode = 1;
};

function usedSkill(text: string): UsedSkill {
  const [, key, version] = /^([^@]+)(?:@([1-9]\d{0,8}))?$/.exec(text) ?? [];
  if (!key) throw new UsageError(`--skills takes <key> or <key>@<version number>, and not ${quote(text)}.`);
  return { key, version: version ? Number(version) : undefined };
}

export const runsReport: Action<'runs report'> = async (session, input) => {
  const { id, outcome, provider, model, workspace, durationMs, tools } = input;
  const skills = input.skills?.map(usedSkill);
  const answer = input.answer === '-' ? await session.terminal.pipedInput() : input.answer;
  const run = {
    ...{ id, outcome, provider, model, workspace, durationMs, tools, skills },
    ...sendableText(input.prompt, answer),
    ...ownerOf(input),
    sessionKey: input.session,
  };
  session.terminal.result(await (await session.org()).runs.report([run]), receiptView);
};
