import { Box, Grid, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { describeEmbeddingModel, type OperatorStatus, type ProjectionBacklog } from '#libs/shared/contracts';
import { useClient } from '../../api/session.js';
import { DataTable } from '../../ui/data-table.js';
import { counted, formatNumber } from '../../ui/format.js';
import { Page, Section } from '../../ui/page.js';
import { Loaded, Loading } from '../../ui/states.js';
import { Hint } from '../../ui/text.js';
import { Notice } from '../../ui/tones.js';
import { Orgs } from './orgs.js';
import { ProjectionTable, STATUS_REFRESH_MS } from '../../read-models/projection-table.js';

function Backlog({
  backlog: { items, lagging, parked, rebuilding, maxLag },
}: {
  backlog: ProjectionBacklog;
}) {
  if (items.length === 0) return <Notice tone="good">Every read model of every org is current.</Notice>;
  const counts = Object.entries({ parked, lagging, rebuilding }).map(
    ([state, count]) => `${formatNumber(count)} ${state}`,
  );
  return (
    <>
      <Hint>
        {counts.join(', ')}. The largest lag is {counted(maxLag, 'event')}. The worst come first.
      </Hint>
      <Box mah="26rem" style={{ overflowY: 'auto' }}>
        <ProjectionTable showsOrg rows={items.map((item) => ({ ...item, slug: item.org.slug }))} />
      </Box>
    </>
  );
}

function Count({ of }: { of: number | null }) {
  return (
    <Text span inherit c={of ? undefined : 'dimmed'} fw={of ? 600 : undefined}>
      {of === null ? 'unknown' : formatNumber(of)}
    </Text>
  );
}

function Queues({ queues, stalledQueues }: OperatorStatus) {
  return (
    <>
      {queues.some(({ waiting }) => waiting === null) && (
        <Notice tone="warn">
          The queues do not answer. Background work waits until they do, and none is lost.
        </Notice>
      )}
      {stalledQueues.length > 0 && (
        <Notice tone="warn">
          Jobs have waited for over a minute in {stalledQueues.map(({ name }) => name).join(', ')}. Start or
          add workers.
        </Notice>
      )}
      <DataTable
        label="Queues"
        rows={queues}
        keyOf={({ name }) => name}
        columns={{
          Queue: ({ name }) => name,
          Waiting: { numeric: ({ waiting }) => <Count of={waiting} /> },
          Active: { numeric: ({ active }) => <Count of={active} /> },
        }}
      />
    </>
  );
}

function EmbeddingModel({ embeddingModel }: OperatorStatus) {
  const text = describeEmbeddingModel(embeddingModel);
  if (!embeddingModel.fix) return <Hint>{text}</Hint>;
  return (
    <Notice tone="warn">
      {text} {embeddingModel.fix}
    </Notice>
  );
}

export function Component() {
  const client = useClient();
  const status = useQuery({
    queryKey: ['operator status'],
    queryFn: ({ signal }) => client.operator.status({ signal }),
    refetchInterval: STATUS_REFRESH_MS,
  });
  return (
    <Page title="Operator" description="The whole installation. No org's content is shown here.">
      <Section title="Read models">
        <Loaded query={status}>{({ projections }) => <Backlog backlog={projections} />}</Loaded>
      </Section>
      <Section title="Embedding model">{status.data && <EmbeddingModel {...status.data} />}</Section>
      <Grid gap="lg">
        <Grid.Col span={{ base: 12, lg: 8 }}>
          <Orgs />
        </Grid.Col>
        <Grid.Col span={{ base: 12, lg: 4 }}>
          <Section title="Queues" description="A job is one org's turn.">
            {status.data ? <Queues {...status.data} /> : status.isPending && <Loading />}
          </Section>
        </Grid.Col>
      </Grid>
    </Page>
  );
}
