/** Patches for the components of `@huggingface/tokenizers` whose output differs from the Rust `tokenizers` library. */
import {
  BertNormalizer,
  ByteLevelPreTokenizer,
  Normalizer,
  PrecompiledNormalizer,
  SequenceNormalizer,
} from '@huggingface/tokenizers';
import type { PreTokenizer } from '@huggingface/tokenizers';

/** Rust's `\s` is Unicode `White_Space`. JavaScript's excludes U+0085 and includes U+FEFF. */
export function patchPreTokenizer(preTokenizer: PreTokenizer | null): void {
  if (!(preTokenizer instanceof ByteLevelPreTokenizer)) return;
  const { source, flags } = preTokenizer.pattern;
  const patched = source.replaceAll('\\s', '\\p{White_Space}').replaceAll('\\S', '\\P{White_Space}');
  preTokenizer.pattern = new RegExp(patched, flags);
}

/** Returns `normalizer`, or a replacement whose output equals the Rust library's. */
export function patchNormalizer(normalizer: Normalizer | null): Normalizer | null {
  if (normalizer instanceof SequenceNormalizer) normalizer.normalizers = normalizer.normalizers.map(patchNormalizer);
  if (normalizer instanceof PrecompiledNormalizer && normalizer.charsmap) return new CharacterMap(normalizer);
  if (normalizer instanceof BertNormalizer) return new CodePointBertNormalizer(normalizer.config as BertConfig);
  return normalizer;
}

type BertConfig = ConstructorParameters<typeof BertNormalizer>[0];

const SUPPLEMENTARY_HAN = /[\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/gu;

/** The base class misses Han characters outside the BMP, and lowercases a word-final Σ to ς instead of σ. */
class CodePointBertNormalizer extends BertNormalizer {
  override normalize(text: string): string {
    if (this.config.handle_chinese_chars) text = text.replace(SUPPLEMENTARY_HAN, ' $& ');
    return super.normalize(this.config.lowercase ? text.replaceAll('Σ', 'σ') : text);
  }
}

/** Approximates grapheme clusters; only those under six bytes are looked up. `Intl.Segmenter` is quadratic on Node 20. */
const GRAPHEME =
  /\r\n|(?!\u200c|\u200d)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|[^][\p{Grapheme_Extend}\p{Mc}\p{EMod}\u0e33\u0eb3\u200d]{0,8}/gu;

/**
 * SentencePiece's precompiled character map. The JavaScript library ignores it and applies NFKC, which reorders Arabic vowels.
 * The table is a byte count, a double-array trie (Darts) over UTF-8, then the replacements, each NUL-terminated.
 */
class CharacterMap extends Normalizer {
  private readonly trie: Buffer;
  private readonly replacements: Buffer;

  constructor({ config, charsmap }: PrecompiledNormalizer) {
    super(config);
    const table = Buffer.from(charsmap ?? '', 'base64');
    const trieEnd = 4 + table.readUInt32LE(0);
    this.trie = table.subarray(4, trieEnd);
    this.replacements = table.subarray(trieEnd);
  }

  /** Like Rust, looks up a grapheme under six bytes as one key, and any other by code point. */
  normalize(text: string): string {
    // Rust splits words at U+0085, which is not whitespace in JavaScript.
    return text.replaceAll('\x85', ' ').replace(GRAPHEME, (grapheme) => {
      const replacement = Buffer.byteLength(grapheme) < 6 ? this.findReplacement(grapheme) : undefined;
      return replacement ?? Array.from(grapheme, (character) => this.findReplacement(character) ?? character).join('');
    });
  }

  /** Returns the replacement of the shortest prefix of `text` that is in the trie. */
  private findReplacement(text: string): string | undefined {
    const readUnit = (node: number) => this.trie.readInt32LE(4 * node);
    const getChildOffset = (node: number) => node ^ ((readUnit(node) >>> 10) << (readUnit(node) & 0x200 ? 8 : 0));
    let node = 0;
    for (const byte of Buffer.from(text)) {
      node = getChildOffset(node) ^ byte;
      if (byte === 0 || (readUnit(node) & 0x800000ff) !== byte) return undefined;
      if (readUnit(node) & 0x100) {
        const start = readUnit(getChildOffset(node)) & 0x7fffffff;
        return this.replacements.toString('utf8', start, this.replacements.indexOf(0, start));
      }
    }
    return undefined;
  }
}
