import { Visible } from '../ui/text.js';

export function Markdown({ text }: { text: string }) {
  return <Visible text={text} />;
}
