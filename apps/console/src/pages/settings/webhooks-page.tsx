import { usePages } from '../../api/reads.js';
import { DataTable } from '../../ui/data-table.js';
import { DialogButton } from '../../ui/dialog-button.js';
import { counted } from '../../ui/format.js';
import { Section } from '../../ui/page.js';
import { Empty, Loaded } from '../../ui/states.js';
import { Mono, RowLink, Visible } from '../../ui/text.js';
import { WebhookDialog } from './webhook-dialogs.js';
import { WebhookState } from './webhook-state.js';

export function Component() {
  const query = usePages(['webhooks'], (org, page, options) => org.webhooks.list(page, options));
  return (
    <Section
      title="Webhooks"
      description="Signed messages tell your other systems what happens here."
      actions={
        <DialogButton dialog={(onClose) => <WebhookDialog onClose={onClose} />}>New webhook</DialogButton>
      }
    >
      <Loaded
        query={query}
        empty={
          <Empty title="No webhooks">
            Add one to hear when a skill is held or recalled, or an automation fails.
          </Empty>
        }
      >
        {(webhooks) => (
          <DataTable
            label="Webhooks"
            rows={webhooks}
            keyOf={({ id }) => id}
            columns={[
              {
                header: 'Name',
                cell: ({ id, name, origin }) => (
                  <RowLink to={`/settings/webhooks/${id}`}>
                    <Visible text={name ?? origin} />
                  </RowLink>
                ),
              },
              { header: 'Receiver', cell: ({ origin }) => <Mono text={origin} /> },
              {
                header: 'Topics',
                cell: ({ topics }) =>
                  topics.length === 1 ? <Mono text={topics.join()} /> : counted(topics.length, 'topic'),
              },
              { header: 'State', cell: (webhook) => <WebhookState webhook={webhook} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}
