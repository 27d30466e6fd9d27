import { streamName, type Aggregate } from '#libs/infra/event-store';
import type { SkillAddress } from '#libs/shared/contracts';
import { skillStreamId } from '../aggregates.js';
import {
  describeBreakage,
  describeSetup,
  replayResults,
  resultRules,
  type OpenBreakage,
  type ResultCommand,
  type ResultEvent,
  type Results,
} from '../domain/evals/results.js';

const ENDED = { passed: 'passed', failed: 'failed', ungraded: 'were left ungraded' };

/** Its stream has the same id as the skill's, and may start before that one does. */
export const evalsAggregate: Aggregate<
  Results,
  ResultCommand,
  ResultEvent,
  { open: readonly OpenBreakage[] }
> = {
  ...resultRules,
  kind: 'evals',
  section: 'catalog',
  events: {
    SkillEvalRecorded(event) {
      const { key, version, digest, status } = event;
      const subject = version === null ? `the files ${digest.slice(0, 12)} of ${key}` : `${key} v${version}`;
      return `The evals of ${subject} ${ENDED[status]} with ${describeSetup(event)}`;
    },
    SkillEvalsRegressed: describeBreakage,
    SkillEvalsRecovered: ({ key, version }) => `${key} v${version} passes its evals again`,
    SkillEvalsRegressionDismissed: ({ key, version }) =>
      `The failing evals of ${key} v${version} were dismissed`,
  },
  subjectOf: ({ key }) => key,
  subjectKind: 'skill',
  scopeOf: ({ scope }) => scope,
  reasonOf: (event) => ('reason' in event ? event.reason : null),
  entry: ({ open }) => (open.length > 0 ? { open } : null),
  replay: replayResults,
};

export const evalsId = ({ scope, key }: SkillAddress): string => skillStreamId(scope, key);

export const evalsStream = (address: SkillAddress): string => streamName(evalsAggregate, evalsId(address));

/** Holds the text of the results for one digest, which a purge of those files erases. */
export const resultsHolder = (address: SkillAddress, digest: string): string =>
  `${evalsStream(address)}@${digest}`;
