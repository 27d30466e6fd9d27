import { useQuery } from '@tanstack/react-query';
import { useClient } from '../api/session.js';
import { Section } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { ProjectionTable, STATUS_REFRESH_MS } from './projection-table.js';

/** One org's, for its owner or for the operator. */
export function ReadModels({ slug }: { slug: string }) {
  const client = useClient();
  const query = useQuery({
    queryKey: ['read models', slug],
    queryFn: ({ signal }) => client.org(slug).listProjections({ signal }),
    refetchInterval: STATUS_REFRESH_MS,
  });
  return (
    <Section
      title="Read models"
      description="They follow from the event log, so one that looks wrong can be rebuilt with no loss."
    >
      <Loaded query={query}>
        {({ items }) => <ProjectionTable rows={items.map((item) => ({ ...item, slug }))} />}
      </Loaded>
    </Section>
  );
}
