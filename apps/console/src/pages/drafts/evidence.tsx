import { Text } from '@mantine/core';
import {
  describeTokens,
  type DraftDetail,
  type DraftEvidence,
  type SourceProvenance,
} from '#libs/shared/contracts';
import { ifGone } from '../../api/errors.js';
import { useRead } from '../../api/reads.js';
import { useCan } from '../../api/session.js';
import { Fold } from '../../ui/fold.js';
import { counted, formatBytes } from '../../ui/format.js';
import { Section } from '../../ui/page.js';
import { Loaded } from '../../ui/states.js';
import { Digest, Facts, Mono, Time, Visible } from '../../ui/text.js';

function RunText({ docId }: { docId: string }) {
  const query = useRead(['memory', docId], (org, options) =>
    org.memory.get(docId, options).catch(ifGone(null)),
  );
  return (
    <Loaded query={query}>
      {(run) =>
        run ? (
          <Facts
            facts={{
              Id: run.runId && <Mono text={run.runId} />,
              Agent: <Visible text={run.agentId} />,
              Model: run.model && <Visible text={run.model} />,
              Tools: run.toolsUsed.length > 0 && <Visible text={run.toolsUsed.join(', ')} />,
              Tokens: run.tokens && describeTokens(run.tokens),
              Prompt: <Visible text={run.promptSummary} />,
              Answer: <Visible text={run.answerSummary} />,
            }}
          />
        ) : (
          'Its text is no longer kept, or is not yours to read.'
        )
      }
    </Loaded>
  );
}

function Run({ run: { docId, at, refuted }, isFirst }: { run: DraftEvidence; isFirst: boolean }) {
  const name = (
    <>
      Run <Time at={at} />
      {refuted && ', which later proved no success'}
    </>
  );
  if (!useCan('run.report')) return <Text size="sm">{name}</Text>;
  return (
    <Fold summary={name} startsOpen={isFirst}>
      <RunText docId={docId} />
    </Fold>
  );
}

export function Evidence({ draft: { evidence, provenance } }: { draft: DraftDetail }) {
  const runs = evidence.filter(({ runId }) => runId !== null);
  const sources = (provenance?.sources ?? []) as SourceProvenance[];
  const description =
    sources.length > 0
      ? `Learned from ${counted(sources.length, 'source')}. Paths and URLs are not kept.`
      : `${counted(runs.length, 'run')} did this task.`;
  return (
    <Section title="Evidence" description={description}>
      {runs.map((run, index) => (
        <Run key={run.docId} run={run} isFirst={index === 0} />
      ))}
      {sources.map(({ type, contentDigest, selectedBytes }, index) => (
        <Text key={index} size="sm">
          {type.replace('_', ' ')} <Digest digest={contentDigest} />: {formatBytes(selectedBytes)}
        </Text>
      ))}
    </Section>
  );
}
