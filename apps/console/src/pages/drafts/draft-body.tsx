import { Stack, Text } from '@mantine/core';
import type { DraftDetail, StoredFile } from '#libs/shared/contracts';
import { draftPath, skillPath } from '../../api/paths.js';
import { useRead } from '../../api/reads.js';
import { useView } from '../../skill/address.js';
import { AuditFindings } from '../../skill/findings.js';
import { Markdown } from '../../skill/markdown.js';
import { Fold } from '../../ui/fold.js';
import { counted, formatBytes, formatPercent } from '../../ui/format.js';
import { Card, Section, Split } from '../../ui/page.js';
import { Snippet } from '../../ui/snippet.js';
import { Loaded } from '../../ui/states.js';
import { Digest, Facts, Mono, Muted, RowLink, Time } from '../../ui/text.js';
import { StatusTag } from '../../ui/tones.js';
import { textOf } from '../../files/file-text.js';
import { Evidence } from './evidence.js';
import { ProposedEdit } from './proposed-edit.js';

function FileText({ draft, file: { path, sha256 } }: { draft: DraftDetail; file: StoredFile }) {
  const query = useRead(['draft file', draft.key, path, sha256], (org, options) =>
    org.drafts.file(draft.key, path, options).then(textOf),
  );
  return (
    <Loaded query={query}>
      {(text) => (text === null ? 'The file is not UTF-8 text.' : <Snippet text={text} label={path} />)}
    </Loaded>
  );
}

function DraftFile({ draft, file }: { draft: DraftDetail; file: StoredFile }) {
  const summary = (
    <>
      <Mono text={file.path} /> <Muted>{formatBytes(file.size)}</Muted>
    </>
  );
  return (
    <Fold summary={summary}>
      {file.path === 'SKILL.md' ? (
        <Snippet text={draft.content} label={file.path} />
      ) : (
        <FileText draft={draft} file={file} />
      )}
    </Fold>
  );
}

export function DraftBody({ draft }: { draft: DraftDetail }) {
  const view = useView();
  const { audit, resembles, expiresAt, rewrittenBy, edits, people } = draft;
  return (
    <Split columns="minmax(0, 1fr) 20rem">
      <Stack gap="lg">
        {audit.findings.length + (audit.advice?.length ?? 0) > 0 && (
          <Section title="Audit">
            <AuditFindings audit={audit} />
          </Section>
        )}
        {edits && <ProposedEdit draft={draft} edits={edits} />}
        <Card>
          <Markdown text={draft.body} />
        </Card>
        <Section title="Files">
          {draft.files.map((file) => (
            <DraftFile key={file.path} draft={draft} file={file} />
          ))}
        </Section>
      </Stack>
      <Stack gap="lg">
        <Facts
          facts={{
            'Needed by': people > 0 && counted(people, 'person', 'people'),
            Edits: edits && (
              <RowLink
                to={skillPath(edits, { view, version: edits.version })}
                text={`${edits.key} v${edits.version}`}
              />
            ),
            Audit: <StatusTag status={audit.verdict} />,
            Publishing: draft.approvalRequired && 'needs an approval',
            Created: <Time at={draft.createdAt} />,
            Updated: draft.updatedAt !== draft.createdAt && <Time at={draft.updatedAt} />,
            Expires: expiresAt && <Time at={expiresAt} />,
            'Rewritten by': rewrittenBy && <Mono text={rewrittenBy} />,
            Digest: <Digest digest={draft.bundleHash} />,
          }}
        />
        <Evidence draft={draft} />
        {resembles.length > 0 && (
          <Section title="Resembles">
            {resembles.map((other) => (
              <Text key={`${other.kind} ${other.scope} ${other.key}`} size="sm">
                <RowLink
                  to={other.kind === 'skill' ? skillPath(other, { view }) : draftPath(other)}
                  text={other.key}
                />{' '}
                <Muted>
                  {other.kind}, {formatPercent(other.similarity)}
                </Muted>
              </Text>
            ))}
          </Section>
        )}
      </Stack>
    </Split>
  );
}
