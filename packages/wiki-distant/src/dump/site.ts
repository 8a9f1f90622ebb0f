import { InputError } from '@coref/core';
import { parseXml, getElementText, type XmlElement } from './xml.js';

/** The wiki's settings, from the export's header. */
export interface Site {
  lang?: string;
  /** False where titles may begin in lower case, as in Wiktionary. */
  capitalizesTitles: boolean;
  /** Namespace numbers by lower-case name or alias. */
  namespaces: Map<string, number>;
}

export const FILE_NAMESPACE = 6;
export const CATEGORY_NAMESPACE = 14;
const PROJECT_NAMESPACE = 4;

/** Headers omit aliases, and the English names that work on every wiki. Only files and categories need their number. */
const ALIASES: [number, string][] = [
  [
    FILE_NAMESPACE,
    'file,image,imagen,afbeelding,bild,immagine,imagem,ملف,صورة,画像,图像,圖像,图片,圖片,文件,档案,檔案,изображение',
  ],
  [CATEGORY_NAMESPACE, 'category,تصنيف,カテゴリ,分类,分類'],
  [
    PROJECT_NAMESPACE,
    'media,special,talk,user,user talk,project,wikipedia,wikipedia talk,wp,wt,mediawiki,template,template talk,' +
      'help,portal,module,draft,usuaria,usuaria discusión,مستخدمة,وب,ويكيبيديا',
  ],
];

/** Creates a site with only the namespace names that need no header. */
export function createDefaultSite(lang?: string): Site {
  const namespaces = new Map(ALIASES.flatMap(([id, names]) => names.split(',').map((name) => [name, id])));
  return { lang, capitalizesTitles: true, namespaces };
}

interface Header {
  mediawiki?: XmlElement & { siteinfo?: { case?: XmlElement; namespaces?: { namespace?: XmlElement[] } } };
}

/** Parses the XML before the first page. */
export function readSite(header: Buffer): Site {
  if (header.includes('<\0m\0e\0d\0') || header.includes('\0<\0m\0e\0d')) {
    throw new InputError('the dump is in UTF-16; MediaWiki exports are UTF-8');
  }
  const xml = header.toString();
  const start = xml.search(/<mediawiki[\s>]/);
  if (start < 0) throw new InputError('not a MediaWiki XML export, plain or compressed with gzip or bzip2');
  let root: Header['mediawiki'];
  try {
    root = (parseXml(xml.slice(start)) as Header).mediawiki;
  } catch (error) {
    throw new InputError("the dump's header is corrupt or truncated", { cause: error });
  }
  const { namespaces } = createDefaultSite();
  for (const namespace of root?.siteinfo?.namespaces?.namespace ?? []) {
    const name = getElementText(namespace).trim().toLowerCase();
    if (name) namespaces.set(name, Number(namespace['@key']));
  }
  return {
    lang: root?.['@xml:lang'],
    capitalizesTitles: getElementText(root?.siteinfo?.case).trim() !== 'case-sensitive',
    namespaces,
  };
}
