export function Actor({ id }: { id: string }) {
  return id;
}
