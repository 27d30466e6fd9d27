import { notifications } from '@mantine/notifications';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { queryClient } from './query-client.js';

/** Read models other than the catalog follow a write within a second. */
const READ_MODEL_LAG_MS = 1000;

export interface ActionOptions<Input, Answer> {
  /** What to tell the user once it has worked. */
  done?: string | ((answer: Answer, input: Input) => string);
  onSuccess?: (answer: Answer, input: Input) => void;
  /** The page shows `error` itself, as a form does. Otherwise a failure becomes a notification. */
  showsError?: boolean;
}

/** A failure is read again too: it often means that someone else got there first. */
function readAgain(): void {
  void queryClient.invalidateQueries();
  setTimeout(() => void queryClient.invalidateQueries({}, { cancelRefetch: false }), READ_MODEL_LAG_MS);
}

/** A write. Whatever is on screen is read again after it. */
export function useAction<Answer, Input = void>(
  write: (input: Input) => Promise<Answer>,
  { done, onSuccess, showsError }: ActionOptions<Input, Answer> = {},
): UseMutationResult<Answer, Error, Input> {
  return useMutation({
    mutationFn: (input: Input) => write(input),
    onSuccess(answer, input) {
      if (done) notifications.show({ message: typeof done === 'string' ? done : done(answer, input) });
      onSuccess?.(answer, input);
    },
    onError({ message }) {
      if (!showsError) notifications.show({ color: 'red', message, autoClose: false });
    },
    onSettled: readAgain,
  });
}
