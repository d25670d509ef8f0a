export function SoldOut() {
  return null;
}
