export function PrinterSetup() {
  return null;
}
