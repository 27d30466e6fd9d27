/** A driver's message holds no password, unlike its other members. It is empty if several addresses were tried. */
export function causeOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return (message || String(code)).replace(/\.$/, '');
}
