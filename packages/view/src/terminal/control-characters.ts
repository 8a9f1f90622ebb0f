const CONTROL_PICTURES = 0x2400;

/** Replaces control characters other than line feed and tab with visible symbols: ESC becomes ␛. */
export function escapeControlCharacters(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(/[^\P{Cc}\n\t]/gu, (control) => {
    const code = control.charCodeAt(0);
    return code < 0x20 ? String.fromCharCode(CONTROL_PICTURES + code) : '\ufffd';
  });
}

/** Escapes control characters other than line feed and tab, and removes bidirectional formatting characters. */
export function terminalSafe(text: string): string {
  return escapeControlCharacters(text).replace(/[\u202a-\u202e\u2066-\u2069]/g, '');
}
