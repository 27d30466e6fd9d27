import { allPages } from '#libs/shared/client';
import { OUTCOMES, percentOf, type Feedback, type OutcomeCounts } from '#libs/shared/contracts';
import type { Action } from '../commands/action.js';
import type { Style } from '../terminal/style.js';
import { repositoryAt } from '../transcripts/repository.js';
import { sendableLabel } from '../transcripts/withhold.js';
import { shortTime } from '../views/words.js';

const rate = ({ rated, successRate }: Feedback) => (rated > 0 ? percentOf(successRate, 1) : 'unknown');

function duration(ms: number | null): string {
  if (ms === null) return '';
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;
}

const outcomeLines = (outcomes: OutcomeCounts, style: Style) =>
  style.section('Outcomes', style.fields(OUTCOMES.map((outcome) => [outcome, String(outcomes[outcome])])));

export const feedbackStats: Action<'feedback stats'> = async (session) => {
  const { runs } = await session.org();
  session.terminal.result(await runs.feedbackStats(), (totals, style) => [
    ...style.fields([
      ['Samples', `${totals.samples} in the last ${totals.windowDays} days`],
      ['Fingerprints', String(totals.fingerprints)],
      ['Oldest', shortTime(totals.oldestSampleAt)],
      ['Newest', shortTime(totals.newestSampleAt)],
      ['Sample minimum', String(totals.minSampleSize)],
    ]),
    ...(totals.samples > 0
      ? outcomeLines(totals.outcomes, style)
      : ['', 'No runs yet. Bring in your Claude Code history with: skillhive runs import']),
  ]);
};

export const feedbackList: Action<'feedback list'> = async (session, { family, workspace, since }) => {
  const { runs } = await session.org();
  const all = await allPages((page) => runs.listFeedback({ ...page, family, workspace, since }));
  session.terminal.result(all, ({ items }, style) =>
    style.tableOr(
      'No runs match.',
      items.toSorted((a, b) => b.samples - a.samples),
      [
        { title: 'fingerprint', cell: ({ fingerprint }) => fingerprint },
        { title: 'samples', cell: ({ samples }) => String(samples) },
        { title: 'rated', cell: ({ rated }) => String(rated) },
        { title: 'rate', cell: rate },
        { title: 'mean', cell: ({ meanDurationMs }) => duration(meanDurationMs) },
        { title: 'last', cell: ({ lastSampleAt }) => shortTime(lastSampleAt) },
        { title: 'confidence', cell: ({ confidence }) => confidence },
      ],
    ),
  );
};

export const feedbackInspect: Action<'feedback inspect'> = async (session, { fingerprint, verbose }) => {
  const { runs } = await session.org();
  session.terminal.result(await runs.inspectFeedback(fingerprint), (record, style) => [
    ...style.fields([
      ['Fingerprint', record.fingerprint],
      ['Samples', String(record.samples)],
      ['Rated', String(record.rated)],
      ['Success rate', rate(record)],
      ['Mean duration', duration(record.meanDurationMs)],
      ['Last sample', shortTime(record.lastSampleAt)],
      ['Confidence', record.confidence],
    ]),
    ...(verbose ? outcomeLines(record.outcomes, style) : []),
  ]);
};

export const route: Action<'route'> = async (session, { prompt, workspace, defaultModel }) => {
  const { runs } = await session.org();
  const routeIn = async (workspace: string | undefined) => ({
    ...(await runs.route({ prompt, workspace, defaultModel })),
    workspace: workspace || null,
  });
  // Hooks name the repository as a run's workspace. One without a history gets that of the runs which name none.
  const repository = workspace === undefined ? sendableLabel(repositoryAt(process.cwd())) : undefined;
  const here = repository ? await routeIn(repository) : undefined;
  session.terminal.result(here?.candidates.length ? here : await routeIn(workspace), (chosen, style) => [
    ...style.fields([
      ['Model', chosen.model ?? 'none'],
      ['Source', chosen.source],
      ['Family', chosen.family],
      ['Workspace', repository && chosen.workspace],
    ]),
    '',
    ...style.prose(chosen.reason),
  ]);
};
