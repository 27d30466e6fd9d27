import { useState } from 'react';
import type { InstallReceipt, SkillUpload } from '#libs/shared/contracts';
import { useAction } from '../../../api/action.js';
import { hasCode, ifGone } from '../../../api/errors.js';
import { hasConflicts, takeSide, type Side } from '../../../merge/merge-text.js';
import { repeatWhileStale } from '../../../merge/use-merged-save.js';
import { describeReceipt } from '../../../skill/describe-receipt.js';
import { useRolloutChoice } from '../../../skill/rollout-choice.js';
import { commonAncestor, readBase, type Base, type Stored, type Target } from './base-version.js';
import { asTyped, changedPaths, fileAt, toUpload, withFile, withText, type Files } from './edited-files.js';
import { mergeFiles, type FileConflict } from './merge-files.js';

interface State {
  base: Base;
  files: Files;
  /** Set while `files` hold a merge that is not saved yet. */
  merge?: { from: Stored; conflicts: FileConflict[] };
  /** The last save. If the user typed while it ran, the edit goes on from it. */
  saved?: { receipt: InstallReceipt; isAll: boolean };
}

type Outcome = { receipt: InstallReceipt; sent: Files; over: Base } | { from: Stored; now: Base };

function describe(outcome: Outcome): string | undefined {
  if (!('receipt' in outcome)) return undefined;
  const { receipt } = outcome;
  return `${describeReceipt(receipt)} The audit ${receipt.audit.verdict === 'pass' ? 'passed' : 'has warnings'}.`;
}

/** Saves under If-Match. If others have changed the files, nothing is saved, and the outcome is what to merge. */
function send(target: Target, { base, files }: State, rollout: SkillUpload['rollout']): Promise<Outcome> {
  let over = base;
  return repeatWhileStale(async (): Promise<Outcome> => {
    const precondition = over.etag === null ? { ifNoneMatch: '*' } : { ifMatch: over.etag };
    // The page says whose held version a save replaces. If another has come, it says so before it sends again.
    const upload = { files: toUpload(files), supersede: over.otherHeld ? true : undefined, rollout };
    try {
      return { receipt: await target.org.skills.upload(target.key, upload, precondition), sent: files, over };
    } catch (error) {
      if (!hasCode(error, 'precondition_failed')) throw error;
      const now = await readBase(target).catch(ifGone({ ...base, etag: null }));
      const from = await commonAncestor(target, base, now);
      const isNews =
        now.etag === null || (now.otherHeld && now.otherHeld.version !== base.otherHeld?.version);
      if (isNews || changedPaths(from.files, now.files).length > 0) return { from, now };
      over = now;
      throw error;
    }
  });
}

/** `state` is as of the response, so it has what was typed during the request. */
function after(outcome: Outcome, state: State): State {
  if ('now' in outcome) {
    const { from, now } = outcome;
    const { files, conflicts } = mergeFiles(from.files, state.files, now.files);
    return { base: now, files, merge: { from, conflicts } };
  }
  const { receipt, sent, over } = outcome;
  const { scope, version } = receipt;
  const heldOver = receipt.state === 'pending' ? (over.heldOver ?? over) : undefined;
  return {
    // The ETag is stale now. The next save reads the new one, and with it whatever came after this save.
    base: { scope, version, files: sent, etag: over.etag, heldOver },
    files: state.files,
    saved: { receipt, isAll: changedPaths(sent, state.files).length === 0 },
  };
}

export type Editing = ReturnType<typeof useEditing>;

export function useEditing(target: Target, opened: Base) {
  const [state, setState] = useState<State>({ base: opened, files: opened.files });
  const { base, files, merge } = state;
  const typedAt = (path: string) => asTyped(fileAt(files, path)?.text ?? '');
  const rollout = useRolloutChoice();
  const saving = useAction(() => send(target, state, rollout.wish), {
    showsError: true,
    done: describe,
    onSuccess: (outcome) => setState((now) => after(outcome, now)),
  });

  /** Null leaves the file out. */
  function edit(path: string, text: string | null) {
    const original = fileAt(base.files, path) ?? fileAt(files, path);
    const file = text === null ? undefined : withText(path, original, text);
    setState((now) => ({ ...now, files: withFile(now.files, path, file) }));
  }

  function settle({ path, kind }: FileConflict, side: Side) {
    if (kind === 'lines') {
      edit(path, takeSide(typedAt(path), side));
      return;
    }
    setState((now) => ({
      ...now,
      files: side === 'mine' ? now.files : withFile(now.files, path, fileAt(now.base.files, path)),
      merge: now.merge && { ...now.merge, conflicts: now.merge.conflicts.filter((one) => one.path !== path) },
    }));
  }

  return {
    ...state,
    changed: changedPaths(merge && base.etag === null ? [] : base.files, files),
    conflicts: (merge?.conflicts ?? []).filter(
      ({ path, kind }) => kind !== 'lines' || hasConflicts(typedAt(path)),
    ),
    rollout,
    saving,
    edit,
    settle,
  };
}
